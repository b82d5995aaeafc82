"""One request at a time: names, addresses, HTTP, and what can go wrong with them."""
