"""The patterns of words.toml. Each is compiled when a page first needs it."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path

from blogtrawl.models.reading.records import Box

_TABLES = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
_TEXT, _NAMES = (
    {name: f"(?:{words.replace(chr(10), '')})" for name, words in _TABLES[table].items()} for table in ("text", "names")
)


@cache
def in_text(template: str) -> re.Pattern[str]:
    """A pattern in which `<says>` stands for that row of the table."""
    return re.compile(_filled(template), re.IGNORECASE)


def _filled(template: str) -> str:
    return re.sub(r"(?<!\?P)<(\w+)>", lambda row: _filled(_TEXT[row[1]]), template)


@cache
def in_names(row: str, template: str = "{}") -> re.Pattern[str]:
    return re.compile(template.format(_NAMES[row]), re.IGNORECASE)


def is_named(box: Box, row: str) -> bool:
    return bool(box.names) and _is_named(box.names, row)


@lru_cache(maxsize=4096)
def _is_named(names: str, row: str) -> bool:
    return in_names(row).search(names) is not None
