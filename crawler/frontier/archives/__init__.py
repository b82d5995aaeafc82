"""Reading a blog's archive in bulk, and sparing the requests that this makes needless."""
