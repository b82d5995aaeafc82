"""The comments of a snapshot's entries: gathered from all that shows them, each once, and given pseudonyms."""
