"""Choosing pages for a user to label, showing them, and keeping the answers."""
