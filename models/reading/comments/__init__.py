"""The comments on a page: where they may be, what signs each, how far each reaches, and what it says."""
