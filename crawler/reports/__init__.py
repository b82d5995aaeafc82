"""Telling the user how a crawl stands, in words."""
