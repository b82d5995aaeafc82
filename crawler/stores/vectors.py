"""A page's vector as it is stored, in about a kilobyte, so that learning need not read the page again.

It is a mark, the bounds of the fields among the terms, the facts, and the terms without their fields' numbers.
The spam score and the traits are in the page's row.
"""

import numpy as np

from blogtrawl.models.detector.features.fields import FIELDS
from blogtrawl.models.detector.features.hashing import TERM_BITS
from blogtrawl.models.detector.features.vectors import FACTS, TRAITS_MARK, Vector
from blogtrawl.models.detector.layout import LAYOUT
from blogtrawl.storage.disk.zstd import zstd

_MARK = LAYOUT.to_bytes(4) + TRAITS_MARK
_FIELD_STARTS = np.arange(len(FIELDS) + 1, dtype=np.uint32) << TERM_BITS
_HEAD = np.dtype([("bounds", "<u4", len(_FIELD_STARTS)), ("facts", "<f4", len(FACTS))])
_TERM = np.dtype(f"<u{TERM_BITS // 8}")
_compressor = zstd.ZstdCompressor(1)


def pack_vector(vector: Vector) -> bytes:
    bounds = vector.terms.searchsorted(_FIELD_STARTS).astype("<u4")
    parts = (bounds, vector.facts.astype("<f4"), vector.terms.astype(_TERM))
    return _MARK + _compressor.compress(b"".join([part.tobytes() for part in parts]), _compressor.FLUSH_FRAME)


def unpack_vector(packed: bytes | None, spam: float, traits: bytes | None) -> Vector | None:
    """None if the page was stored without one, or by a release whose features differ."""
    if packed is None or not packed.startswith(_MARK):
        return None
    data = zstd.decompress(packed[len(_MARK) :])
    bounds, facts = np.frombuffer(data, _HEAD, 1)[0]
    terms = _FIELD_STARTS[:-1].repeat(bounds[1:] - bounds[:-1]) | np.frombuffer(data, _TERM, offset=_HEAD.itemsize)
    return Vector(terms, facts, spam, traits)
