"""A crawl's folder from outside: opening and upgrading it, reading its status, and having commands applied."""
