"""Files as such: locks, scratch space and compression."""
