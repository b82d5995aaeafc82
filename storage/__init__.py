"""What lasts: the crawl folder, its stores, import and export."""
