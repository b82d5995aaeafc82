"""The baseline of Elgersma and de Rijke (2006): a sign of a blog, then a check for dated entries."""

from blogtrawl.models.heuristic.verdict import detect

__all__ = ["detect"]
