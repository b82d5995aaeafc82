"""Predicting the words of a page from a link to it, after Mladenic and Grobelnik (1999)."""
