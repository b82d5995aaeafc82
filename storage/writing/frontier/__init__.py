"""The frontier's rows: URLs, hosts, and the ways to ask for a URL again."""
