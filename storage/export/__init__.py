"""Turning crawls into corpora: a snapshot, the choice of its records, and the formats they are written in."""
