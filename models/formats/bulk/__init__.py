"""The interfaces through which platforms give a blog's posts in bulk."""
