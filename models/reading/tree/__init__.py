"""From bytes to lines: the parse and the one pass over the tree."""
