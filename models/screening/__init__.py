"""What keeps a page out of a corpus: walls that stand in for it, and its author's wishes."""
