"""Splitting an index page into its entries."""
