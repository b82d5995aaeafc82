"""Keeping what is stored true where that needs both `models` and `storage`: rulings, removals, model files."""
