"""What the posts of one blog teach about each other."""
