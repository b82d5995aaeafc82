"""Learning from the links whose targets are known, and re-ranking those that wait."""
