"""The files that users write or save: seed lists and label tables."""
