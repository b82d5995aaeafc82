"""What lies behind a link: its words, and whether it is worth a request."""
