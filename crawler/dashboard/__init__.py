"""`blogtrawl serve`: a JSON API over a crawl folder, and the static pages that show it."""
