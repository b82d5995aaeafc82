"""Splitting text into words, in scripts with and without spaces."""

import re
import string
from collections.abc import Iterable
from functools import lru_cache
from math import ceil
from pathlib import Path

MAX_TEXT_CHARS = 20_000
_MAX_WORD_CHARS = 30

# Thai, Lao, Myanmar, Khmer, kana and Han
_UNSPACED = r"\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3\u3041-\u30fa\u30fc\u3400-\u9fff\uf900-\ufaff"
_FIRST_KANA = "\u3041"
_LETTERS_A_WORD = 4  # roughly, in Thai and its neighbours
# Accents, Hebrew and Arabic points and Indic vowel signs, at which \w would cut a word
MARKS = r"\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"

# Turns each byte of UTF-8 that parts two words, which is all of ASCII but letters and digits, into a space.
SEPARATORS_TO_SPACES = bytes(code if code >= 128 or chr(code).isalnum() else ord(" ") for code in range(256))
_WORD = re.compile(rf"[\w{MARKS}]+")
_UNSPACED_RUN = re.compile(rf"([{_UNSPACED}]+)")
# Deleting these from UTF-8 leaves white space, and one byte of each letter or digit.
# C2, E2, EF and F0 begin signs and emoji.
_SIGNS = string.punctuation.encode() + bytes(range(0x80, 0xC3)) + b"\xe2\xef\xf0"
_COUNTED = re.compile(r"[^\W_]\S*")
_MAY_BE_UNSPACED = 2  # among the shapes of bytes, where white space is 0 and all else 1
_SHAPES = bytes(
    _MAY_BE_UNSPACED if 0xE0 <= code <= 0xE9 and code != 0xE2 else not bytes([code]).isspace() for code in range(256)
)

_STOP_LISTS = Path(__file__).with_name("stop_words.txt").read_text(encoding="utf-8").splitlines()
STOP_WORDS = frozenset(word for line in _STOP_LISTS if not line.startswith("#") for word in line.split()[1:])


def words(text: str) -> list[str]:
    """The text's words in lower case. A run in a script without spaces gives its overlapping pairs of characters."""
    text = text.lower()
    if text.isascii():
        return _spaced(text).decode().split()
    found: list[str] = []
    for place, part in enumerate(_UNSPACED_RUN.split(text.replace("_", " "))):
        found += _pairs(part) if place % 2 else _WORD.findall(part)
    return found


def count_words(text: str) -> int:
    """What stands between spaces and holds a letter or a digit. Each Chinese or Japanese character is a word."""
    shapes = text.encode(errors="replace").translate(_SHAPES, _SIGNS)
    if _MAY_BE_UNSPACED not in shapes:
        letters = int.from_bytes(shapes)
        return (letters & ~(letters >> 8)).bit_count()  # those after a space, counted without making the words
    parts = _UNSPACED_RUN.split(text)
    unspaced = sum([len(run) if run >= _FIRST_KANA else ceil(len(run) / _LETTERS_A_WORD) for run in parts[1::2]])
    return unspaced + len(_COUNTED.findall(" ".join(parts[::2])))


def coarse_words(text: str) -> list[str]:
    """The text split at ASCII separators alone, which the detector can do on all of a page's bytes at once."""
    return [word.decode() for word in _spaced(text).split()]


def content_words(text: str) -> list[str]:
    """The words of the text's start, less stop words, numbers and single letters."""
    return list(filter(_has_content, words(text[:MAX_TEXT_CHARS])))


def rejoined(terms: Iterable[str]) -> list[str]:
    """The terms, with overlapping pairs of characters put together again as far as they go."""
    found: list[str] = []
    for term in terms:
        if term.isascii() or not _UNSPACED_RUN.fullmatch(term.replace(" ", "")):
            found.append(term)
            continue
        for pair in term.split():
            if any(pair in each for each in found):
                continue
            before = next((each for each in found if each[-1] == pair[0]), "")
            after = next((each for each in found if each[0] == pair[-1] and each != before), "")
            place = min((found.index(each) for each in (before, after) if each), default=len(found))
            found = [each for each in found if each not in (before, after)]
            found.insert(place, before[:-1] + pair + after[1:])
    return found


@lru_cache(maxsize=2**15)
def _has_content(word: str) -> bool:
    is_ideographic = word >= "\u3400"
    return word not in STOP_WORDS and not word.isdigit() and (1 < len(word) <= _MAX_WORD_CHARS or is_ideographic)


def _spaced(text: str) -> bytes:
    return text.encode(errors="replace").translate(SEPARATORS_TO_SPACES)


def _pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(max(1, len(run) - 1))]
