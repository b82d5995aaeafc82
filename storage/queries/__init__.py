"""Named questions to the crawl's file. Each is short, so that none holds a running crawl's WAL back."""
