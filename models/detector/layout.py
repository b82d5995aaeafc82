"""A checksum of what gives a vector's numbers their meaning. Files of models and of examples record it."""

import zlib
from pathlib import Path

from blogtrawl.models.detector.features.concepts import CONCEPTS
from blogtrawl.models.detector.features.fields import FIELDS
from blogtrawl.models.detector.features.hashing import KEY_BYTES, TERM_BITS
from blogtrawl.models.detector.features.vectors import FACTS
from blogtrawl.models.numeric.arrays import Arrays
from blogtrawl.storage.records import UserError

_VIEWS_OF_FIELDS = [(name, field.view) for name, field in FIELDS.items()]
_COUNTED_WORDS = [word for words in CONCEPTS.words.values() for word in sorted(words)]
LAYOUT = zlib.crc32(ascii((KEY_BYTES, TERM_BITS, _VIEWS_OF_FIELDS, FACTS, _COUNTED_WORDS)).encode())

# The files of release 0.1.0 record another checksum of the same layout.
_SAME_LAYOUT = {2137480860: 1309203291}


def check_layout(arrays: Arrays, path: Path) -> None:
    recorded = int(arrays["layout"])
    if _SAME_LAYOUT.get(recorded, recorded) != LAYOUT:
        raise UserError(f"{path} was made by a version of blogtrawl that sees pages differently. Use another model.")
