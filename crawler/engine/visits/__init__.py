"""One turn of one host: a look-up, robots.txt, a page or a probe, and what follows from the answer."""
