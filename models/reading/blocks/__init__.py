"""A body as blocks: building them from lines, and writing them out."""
