"""Reading a page: one parse and one pass, then its text, metadata, entries and links."""
