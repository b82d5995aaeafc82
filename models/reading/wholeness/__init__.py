"""Whether a page shows all of its post, and where the rest is: behind a gate, on other pages or in a script."""
