"""What is kept of each text in order to find its copies and its original. It is taken while the blocks are at hand."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from blogtrawl.storage.records import Block, Content, Entry

_LONGEST_CREDIT = 300  # characters
_OUTERMOST = 3  # a credit is among so many of the first or the last blocks that link to other sites


class Sketch(NamedTuple):
    key: int
    position: int
    digest: int | None = None  # None for a text that is too short to be a copy
    bands: str | None = None  # as JSON
    # Hosts, with spaces between them:
    canonical: str = ""
    credited: str = ""  # as in "Originally published at"
    linked: str = ""


def sketch(key: int, position: int, content: Content) -> Sketch:
    """Position 0 is the page itself."""
    from blogtrawl.storage.export.copies.likeness import signature  # an export of one site does without NumPy

    entry: Content | Entry = content.listed[position - 1] if position else content
    if not (signed := signature(entry)):
        return Sketch(key, position)
    digest, bands = signed
    linking = [block for block in entry.blocks if block.leads_outward]
    linking[_OUTERMOST:-_OUTERMOST] = []
    credits = [block for block in linking if len(block.text) < _LONGEST_CREDIT and _credit().search(block.text.lower())]
    canonical = _host(content.canonical) if content.canonical and not position else ""
    linked = _hosts([block for block in linking if block.is_body])
    return Sketch(key, position, digest, msgspec.json.encode(bands).decode(), canonical, _hosts(credits), linked)


@cache
def _credit() -> re.Pattern[str]:
    lines = Path(__file__).with_name("credits.txt").read_text(encoding="utf-8").splitlines()
    return re.compile("|".join(line for line in lines if not line.startswith("#")))


def _hosts(blocks: list[Block]) -> str:
    return " ".join({_host(inline.target) for block in blocks for inline in block.inlines if inline.kind == "link"})


def _host(url: str) -> str:
    return url.partition("//")[2].partition("/")[0]
