"""A crawl's folder as a whole: opening and upgrading it, reading its status, and applying commands to it."""
