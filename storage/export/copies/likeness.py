"""How alike two texts are: roughly by MinHash, and exactly by their shingles.

A shingle is the 24 bytes of letters from the start of a word on, which is about five words of English. Case, spaces
and punctuation do not count, since engines set them differently.
"""

import re
import string
from collections.abc import Callable
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from rensa import RMinHash

from blogtrawl.storage.export.choosing.repeats import plain_title
from blogtrawl.storage.ids import name_id
from blogtrawl.storage.records import Content, Entry

FEWEST_WORDS = 4  # of an exact copy under the same title
FEWEST_SHARED, FEWEST_SHARED_NAMESAKE = 20, 8  # words. Namesakes have the same title.
TELLING_WORDS = 50  # a shorter text may be anyone's
SHORT_WORDS = 100  # an intro changes most bands of such a text, so it gets looser ones too
SEAM = 5  # shingles, that one cut or addition spoils
SHARE_OF_SHORTER = 0.8
SHARE_OF_LONGER, SHARE_OF_LONGER_NAMESAKE = 0.7, 0.5
INTRO_WORDS, INTRO_WORDS_NAMESAKE = 30, 50  # of the longer text, which do not count against it
CONTAINED = 0.95
# Texts that share half of all their shingles have a band in common 94 times in 100, and at two thirds nearly always.
MINIMA, ROWS = 64, 3

_FOLD = bytes.maketrans(string.ascii_uppercase.encode() + b"\t\n\r", string.ascii_lowercase.encode() + b"   ")
_PUNCTUATION = string.punctuation.encode()
_TYPOGRAPHY = re.compile(rb"\xe2\x80.")  # dashes and curly quotation marks
_SPACE, _FIRST_OF_THREE, _FIRST_CJK, _LAST_CJK = 0x20, 0xE0, 0xE3, 0xE9  # bytes that open a character in UTF-8
_LONGEST_WORD = 40  # bytes, on average; Thai and its neighbours have fewer spaces
_SHINGLE = 24  # bytes
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9], np.uint64)

Shingles = NDArray[np.uint64]


class Wording(NamedTuple):
    title: str
    day: str
    shingles: Shingles  # sorted, each once


def signature(entry: Content | Entry) -> tuple[int, list[int]] | None:
    """A digest that only sure copies share, and the bands. None for a text that is too short to be a copy."""
    letters, shingles = _shingled(entry.text)
    title = plain_title(entry.title)
    if len(shingles) < (FEWEST_WORDS if title else FEWEST_SHARED):
        return None
    minima = _minima(shingles)
    bands = _loose_bands(minima, {title}) if len(shingles) < SHORT_WORDS else []
    bands += _bands(minima, ROWS)
    return name_id(f"{crc32(letters)} {bands[-1]} {title}"), bands


def loose_bands(entry: Content | Entry) -> list[int]:
    """Copies have one of these in common even while their blogs' templates are still on them."""
    shingles = _shingled(entry.text)[1]
    if len(shingles) < FEWEST_WORDS:
        return []
    is_short = len(shingles) < 3 * SHORT_WORDS  # the template may take most of it off, and choose another title
    clues = entry.clues if isinstance(entry, Content) else []
    titles = [entry.title, *(title for clue in clues if clue.kind == "title" for title in clue.values)]
    return _loose_bands(_minima(shingles), set(map(plain_title, titles if is_short else ())))


def wording(entry: Content | Entry) -> Wording:
    shingles = np.sort(_shingled(entry.text)[1])
    repeats = np.flatnonzero(shingles[1:] == shingles[:-1])
    return Wording(plain_title(entry.title), (entry.published or "")[:10], np.delete(shingles, repeats))


def are_copies(
    one: Wording, other: Wording, is_declared: Callable[[], bool], similar: Callable[[bool], list[Wording]]
) -> bool:
    """`is_declared` tells whether one names the other as its source. That is slow to learn, so it is asked last."""
    shared, fewer, more = overlap = _overlap(one.shingles, other.shingles)
    if _is_enough(one.title, other.title, *overlap) and _is_no_formula(one, other, shared, fewer, similar):
        return True
    return shared >= max(1, _needed_by_namesakes(fewer, more)) and is_declared()


def _is_no_formula(
    one: Wording, other: Wording, shared: int, fewer: int, similar: Callable[[bool], list[Wording]]
) -> bool:
    """What recurs in other posts is no evidence.

    `similar` gives a few such posts, of any site or only of these two. Those of other sites may be copies themselves,
    so they count only if the two differ in their titles and each has words that the other lacks.
    """
    is_doubtful = (shared < CONTAINED * fewer or fewer < TELLING_WORDS) and not _are_namesakes(one.title, other.title)
    posts = {(each.title, each.day): each.shingles for each in similar(is_doubtful)}
    others = [shingles for name, shingles in posts.items() if name not in (one[:2], other[:2])]
    if len(others) < 2:
        return True
    values, counts = np.unique(np.concatenate(others), return_counts=True)
    own = (np.setdiff1d(each.shingles, values[counts > 1], assume_unique=True) for each in (one, other))
    return _is_enough(one.title, other.title, *_overlap(*own))


def _overlap(one: Shingles, other: Shingles) -> tuple[int, int, int]:
    shared = len(np.intersect1d(one, other, assume_unique=True))
    return shared, min(len(one), len(other)), max(len(one), len(other))


def _is_enough(title: str, other_title: str, shared: int, fewer: int, more: int) -> bool:
    if _are_namesakes(title, other_title) and (fewer >= TELLING_WORDS or title == other_title):
        return shared >= max(FEWEST_SHARED_NAMESAKE, _needed_by_namesakes(fewer, more))
    return shared >= max(FEWEST_SHARED, SHARE_OF_SHORTER * (fewer - SEAM), SHARE_OF_LONGER * (more - INTRO_WORDS))


def _needed_by_namesakes(fewer: int, more: int) -> float:
    return max(SHARE_OF_SHORTER * (fewer - 2 * SEAM), SHARE_OF_LONGER_NAMESAKE * (more - INTRO_WORDS_NAMESAKE))


def _are_namesakes(one: str, other: str) -> bool:
    """A copy may add its site's name to the title. An answer puts its "Re:" in front."""
    shorter, longer = sorted((one, other), key=len)
    return bool(shorter) and longer.startswith(shorter)


def _minima(shingles: Shingles) -> list[int]:
    matrix = RMinHash.digest_matrix_from_flat_token_hashes(shingles, [0, len(shingles)], MINIMA, 0)
    minima: list[int] = matrix.to_rows()[0]
    return minima


def _bands(minima: list[int], rows: int) -> list[int]:
    return list(map(hash, zip(*[iter(minima)] * rows, strict=False)))


def _loose_bands(minima: list[int], titles: set[str]) -> list[int]:
    return [*_bands(minima, ROWS - 1), *(name_id(title) for title in titles if title)]


def _shingled(text: str) -> tuple[bytes, Shingles]:
    spaced = text.encode(errors="replace").translate(_FOLD, _PUNCTUATION)
    if not (is_ascii := text.isascii()):
        spaced = _TYPOGRAPHY.sub(b"", spaced).replace(b"\xc2\xa0", b" ")
    codes = np.frombuffer(b" " + spaced, np.uint8)
    starts = (codes == _SPACE).nonzero()[0]
    starts -= np.arange(len(starts))  # places among the letters
    letters = spaced.translate(None, b" ")
    if not is_ascii:  # in a script without spaces, each character starts a word
        codes = np.frombuffer(letters, np.uint8)
        first = _FIRST_OF_THREE if len(letters) > _LONGEST_WORD * len(starts) else _FIRST_CJK
        starts = np.concatenate((starts, ((codes >= first) & (codes <= _LAST_CJK)).nonzero()[0]))
    windows = np.ndarray(len(letters) + 1, f"V{_SHINGLE}", letters + bytes(_SHINGLE), strides=(1,))
    return letters, windows[starts].view("<u8").reshape(-1, len(_MIXERS)) @ _MIXERS
