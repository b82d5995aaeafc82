"""Splitting text into words, in scripts with and without spaces."""

import re
from pathlib import Path

MAX_TEXT_CHARS = 20_000
_MAX_WORD_CHARS = 30

# Thai, Lao, Myanmar, Khmer, kana and Han
_UNSPACED = r"\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3\u3041-\u30fa\u30fc\u3400-\u9fff\uf900-\ufaff"
# Accents, Hebrew and Arabic points and Indic vowel signs, at which \w would cut a word
_MARKS = r"\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"

# Turns each byte of UTF-8 that parts two words, which is all of ASCII but letters and digits, into a space.
SEPARATORS_TO_SPACES = bytes(code if code >= 128 or chr(code).isalnum() else ord(" ") for code in range(256))
_WORD = re.compile(rf"[\w{_MARKS}]+")
_UNSPACED_RUN = re.compile(rf"([{_UNSPACED}]+)")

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


def coarse_words(text: str) -> list[str]:
    """The text split at ASCII separators alone, which the detector can do on all of a page's bytes at once."""
    return [word.decode() for word in _spaced(text).split()]


def content_words(text: str) -> list[str]:
    """The words of the text's start, less stop words, numbers and single letters."""
    return [word for word in words(text[:MAX_TEXT_CHARS]) if word not in STOP_WORDS and _has_content(word)]


def _has_content(word: str) -> bool:
    is_ideographic = word >= "\u3400"
    return not word.isdigit() and (1 < len(word) <= _MAX_WORD_CHARS or is_ideographic)


def _spaced(text: str) -> bytes:
    return text.encode(errors="replace").translate(SEPARATORS_TO_SPACES)


def _pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(max(1, len(run) - 1))]
