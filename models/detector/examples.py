"""Sets of labelled vectors on disk, and the starter set that the shipped model was trained on."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np

from blogtrawl.models.detector.features.vectors import FACTS, Example, Vector
from blogtrawl.models.detector.layout import LAYOUT, check_layout
from blogtrawl.models.numeric.arrays import Arrays, from_byte_planes, open_arrays, save_arrays, to_byte_planes

STARTER = Path(__file__).with_name("data") / "starter.npz"


def save_examples(path: Path, examples: Sequence[Example]) -> None:
    """Terms are stored as gaps between their ranks by frequency, byte by byte, which compresses best."""
    vectors = [example.vector for example in examples]
    terms, counts = np.unique(np.concatenate([np.zeros(0, np.uint32), *(v.terms for v in vectors)]), return_counts=True)
    by_frequency = np.argsort(-counts, kind="stable")
    ranks = by_frequency.argsort()
    gaps = [np.diff(np.sort(ranks[terms.searchsorted(vector.terms)]), prepend=0) for vector in vectors]
    notes = [(e.site, e.label, e.kind, e.author_type, e.weight, e.vector.spam) for e in examples]
    arrays: Arrays = {
        "layout": np.array(LAYOUT),
        "terms": terms[by_frequency],
        "sizes": np.array([len(vector.terms) for vector in vectors], np.uint32),
        "gaps": to_byte_planes(np.concatenate([np.zeros(0, int), *gaps])),
        "facts": np.array([vector.facts for vector in vectors], np.float32).reshape(-1, len(FACTS)).T.copy(),
        "notes": np.frombuffer(msgspec.json.encode(notes), np.uint8),
    }
    save_arrays(path, arrays)


def load_examples(path: Path = STARTER) -> list[Example]:
    with open_arrays(path, "a set of examples") as arrays:
        check_layout(arrays, path)
        return _examples_in(arrays)


def _examples_in(arrays: Arrays) -> list[Example]:
    examples = []
    start = 0
    notes = msgspec.json.decode(arrays["notes"].tobytes())
    for size, facts, note in zip(arrays["sizes"].tolist(), arrays["facts"].T.copy(), notes, strict=True):
        site, label, kind, author_type, weight, *_, spam = note  # release 0.1.0 noted one more thing
        ranks = from_byte_planes(arrays["gaps"][:, start : start + size]).cumsum()
        vector = Vector(np.sort(arrays["terms"][ranks]), facts, spam)
        examples.append(Example(vector, site, label, kind, author_type, weight))
        start += size
    return examples
