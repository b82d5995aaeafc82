"""The tables of `words.toml`."""

import re
import tomllib
from functools import lru_cache
from pathlib import Path

_TABLES = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
_NOT_LETTERS = re.compile(r"[^\w+#]+|_")


def listed(table: str, name: str) -> frozenset[str]:
    return frozenset(phrase.strip() for phrase in _TABLES[table][name].split("|"))


def any_of(table: str, name: str) -> str:
    """A pattern that prefers the longest phrase."""
    return f"(?:{'|'.join(map(re.escape, sorted(listed(table, name), key=lambda phrase: (-len(phrase), phrase))))})"


@lru_cache(maxsize=4096)  # a blog repeats its authors and tags
def folded(value: str) -> str:
    """One spelling for "Open Source" and "open-source", but two for "C" and "C++"."""
    return _NOT_LETTERS.sub("", value).casefold()


def distinct(values: list[str]) -> list[str]:
    """The first spelling of each."""
    firsts: dict[str, str] = {}
    for value in values:
        firsts.setdefault(folded(value), value)
    return list(firsts.values())
