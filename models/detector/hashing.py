"""Words to numbers, with no Python loop over the words.

A word is known by its first eight bytes, read from the text as one integer. That is quick, the same in every
process, and a rough stemmer besides. All digits are alike, so /2020/05/ and /1999/12/ are the same two words.
"""

import re
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

Terms = NDArray[np.uint32]

# A token is its field's number followed by a hash long enough to tell words apart. A term keeps less of the hash,
# so that it can index a table of weights.
TOKEN_BITS = 27
TERM_BITS = 16
KEY_BYTES = 8

_MIX = np.uint64(0x9E3779B97F4A7C15)
_MIX_PAIR = np.uint64(0xC2B2AE3D27D4EB4F)
_DROPPED_BITS = np.uint64(64 - TOKEN_BITS)
_FIELD_MARKS = np.arange(1 << 32 - TOKEN_BITS, dtype=np.uint32) << TOKEN_BITS
_MASKS = np.array([(1 << 8 * length) - 1 for length in range(KEY_BYTES + 1)], dtype=np.uint64)
_BLANK = b"\0"
_WORD = re.compile(r"[0-9A-Za-z\x80-\U0010ffff]+")


def _folded(code: int) -> int:
    character = chr(code)
    if code >= 128:
        return code
    return ord("0") if character.isdigit() else ord(character.lower()) if character.isalpha() else 0


_FOLD = bytes(map(_folded, range(256)))


def split_words(text: str) -> list[str]:
    """The words that `tokens_of` sees."""
    return _WORD.findall(text)


def tokens_of(texts: Sequence[str], paired: int = 0) -> NDArray[np.uint32]:
    """A token for each word of each field's text, in order, then for each pair of words in the first fields."""
    parts = [text.encode(errors="replace") for text in texts]
    data = _BLANK.join([b"", *parts, _BLANK * KEY_BYTES]).translate(_FOLD)
    inside = np.frombuffer(data, np.uint8) != 0
    edges = (inside[1:] != inside[:-1]).nonzero()[0]
    starts = edges[::2]
    windows = np.ndarray(len(data) - KEY_BYTES, "<u8", data, offset=1, strides=(1,))
    keys = windows[starts] & _MASKS.take(edges[1::2] - starts, mode="clip")
    keys *= _MIX
    bounds = starts.searchsorted([0, *accumulate([len(part) + 1 for part in parts])])
    fields = _FIELD_MARKS[: len(parts)].repeat(bounds[1:] - bounds[:-1])
    last = max(1, bounds[paired])
    pairs = (keys[: last - 1] * _MIX_PAIR + keys[1:last]) * _MIX
    tokens = (np.concatenate((keys, pairs)) >> _DROPPED_BITS).astype(np.uint32)
    tokens |= np.concatenate((fields, fields[1:last]))
    return tokens


def tokens_in(field: int, words: Sequence[str]) -> NDArray[np.uint32]:
    """The tokens that words have in one field."""
    return tokens_of([""] * field + [" ".join(words)])


def terms_of(tokens: NDArray[np.uint32]) -> Terms:
    return tokens >> TOKEN_BITS - TERM_BITS


def distinct(ordered: Terms) -> Terms:
    is_new = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_new[1:])
    return ordered[is_new]
