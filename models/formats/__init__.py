"""The formats beside HTML that a crawl reads: robots.txt, feeds, sitemaps and OPML."""
