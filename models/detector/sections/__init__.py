"""Judging pages by their section: the pages of a site that share a template and a URL pattern."""
