"""Saved responses enter a crawl folder by the crawl's own pipeline. Their links are stored, and not followed."""
