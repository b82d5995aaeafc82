"""What the lines mean: the title, the layout, the main text and the metadata."""
