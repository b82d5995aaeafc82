"""Splitting text into words, in scripts with and without spaces."""

import re

# Thai, Lao, Myanmar, Khmer, kana and Han
_UNSPACED = r"\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3\u3041-\u30fa\u30fc\u3400-\u9fff\uf900-\ufaff"
# Accents, Hebrew and Arabic points and Indic vowel signs, at which \w would cut a word
_MARKS = r"\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"

_ASCII_SEPARATORS = bytes(code if chr(code).isalnum() else ord(" ") for code in range(256))
_WORD = re.compile(rf"[\w{_MARKS}]+")
_UNSPACED_RUN = re.compile(rf"([{_UNSPACED}]+)")


def words(text: str) -> list[str]:
    """The text's words in lower case. A run in a script without spaces gives its overlapping pairs of characters."""
    text = text.lower()
    if text.isascii():
        return text.encode().translate(_ASCII_SEPARATORS).decode().split()
    found: list[str] = []
    for place, part in enumerate(_UNSPACED_RUN.split(text.replace("_", " "))):
        found += _pairs(part) if place % 2 else _WORD.findall(part)
    return found


def _pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(max(1, len(run) - 1))]
