"""Counting the words of `concepts.toml` among a page's tokens."""

import tomllib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from blogtrawl.models.detector.fields import FIELDS
from blogtrawl.models.detector.hashing import tokens_in

_TABLE = tomllib.loads(Path(__file__).with_name("concepts.toml").read_text(encoding="utf-8"))
_PLACED = [(concept, field) for concept in _TABLE.values() for field in concept["fields"].split()]

COUNTS = [f"{concept['says']} in {FIELDS[field].description}" for concept, field in _PLACED]
COUNTS_IN_URL = [FIELDS[field].view == "url" for _, field in _PLACED]


def _index() -> tuple[NDArray[np.uint32], NDArray[np.intp]]:
    """All the words' tokens in order, and the count that each adds to. A word adds to one count in a field."""
    counts: dict[int, int] = {}
    for number, (concept, field) in enumerate(_PLACED):
        for token in tokens_in(list(FIELDS).index(field), concept["words"].split()).tolist():
            counts.setdefault(token, number)
    tokens = sorted(counts)
    return np.array(tokens, np.uint32), np.array([counts[token] for token in tokens], np.intp)


_TOKENS, _COUNT_OF = _index()


def count_concepts(ordered: NDArray[np.uint32]) -> NDArray[np.intp]:
    """Each of `COUNTS`, from a page's sorted tokens."""
    places = _TOKENS.searchsorted(ordered)
    found = places[_TOKENS.take(places, mode="clip") == ordered]
    return np.bincount(_COUNT_OF[found], minlength=len(COUNTS))
