"""A post's title, date, authors and tags, and the places on its page that give them."""
