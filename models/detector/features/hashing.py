"""Words to numbers, with no Python loop over the words.

A word is known by its first eight bytes, read from the text as one integer. That is quick, the same in every
process, and a rough stemmer besides. All digits are alike, so /2020/05/ and /1999/12/ are the same two words.
"""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from blogtrawl.models.text.words import SEPARATORS_TO_SPACES

Terms = NDArray[np.uint32]

# A token is its field's number followed by a hash long enough to tell words apart. A term keeps less of the hash,
# so that it can index a table of weights.
TOKEN_BITS = 27
TERM_BITS = 16
KEY_BYTES = 8

_MIX = np.uint64(0x9E3779B97F4A7C15)
_DROPPED_BITS = np.uint64(64 - TOKEN_BITS)
_TOKEN_TO_TERM = np.uint32(TOKEN_BITS - TERM_BITS)
_FIELD_MARKS = np.arange(1 << 32 - TOKEN_BITS, dtype=np.uint32) << TOKEN_BITS
_MASKS = np.array([(1 << 8 * length) - 1 for length in range(KEY_BYTES + 1)], dtype=np.uint64)
_BLANK = b"\0"
# Letters go to lower case, digits to "0" and separators to `_BLANK`.
_FOLD = SEPARATORS_TO_SPACES.lower().translate(bytes.maketrans(b" 123456789", _BLANK + b"0" * 9))


def tokens_of(texts: Sequence[str]) -> NDArray[np.uint32]:
    """A token for each of the `coarse_words` of each field's text, in order."""
    parts = [text.encode("utf-8", "replace") for text in texts]
    data = _BLANK.join([b"", *parts, _BLANK * KEY_BYTES]).translate(_FOLD)
    inside = np.frombuffer(data, np.uint8).astype(bool)
    edges = (inside[1:] ^ inside[:-1]).nonzero()[0]
    starts = edges[::2]
    keys = np.ndarray(len(data) - KEY_BYTES, "<u8", data, 1, (1,))[starts]
    keys &= _MASKS.take(edges[1::2] - starts, mode="clip")
    keys *= _MIX
    keys >>= _DROPPED_BITS
    tokens: NDArray[np.uint32] = keys.astype(np.uint32)
    bounds = starts.searchsorted([0, *accumulate([len(part) + 1 for part in parts])])
    tokens |= _FIELD_MARKS[: len(parts)].repeat(bounds[1:] - bounds[:-1])
    return tokens


def tokens_in(field: int, words: Sequence[str]) -> NDArray[np.uint32]:
    """The tokens that words have in one field."""
    return tokens_of([""] * field + [" ".join(words)])


def terms_of(tokens: NDArray[np.uint32]) -> Terms:
    return tokens >> _TOKEN_TO_TERM


def distinct(terms: Terms) -> Terms:
    """As `np.unique`, in a quarter of the time. Sorts its argument."""
    terms.sort()
    is_new = np.empty(len(terms), bool)
    is_new[:1] = True
    np.not_equal(terms[1:], terms[:-1], is_new[1:])
    return terms.compress(is_new)
