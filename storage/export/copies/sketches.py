"""What is kept of each text in order to find its copies and its original. It is taken while the blocks are at hand."""

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from blogtrawl.storage.records import Block, Content, Entry

_LONGEST_CREDIT = 300  # characters
_OUTERMOST = 3  # a credit is among so many of the first or the last blocks that link to other sites


class Pointers(Struct, array_like=True, gc=False):
    """Where a text leads to other sites."""

    canonical: str | None
    blocks: list[Block]  # only the short ones have their texts


def sketch(key: int, position: int, content: Content) -> tuple[int, int, int | None, str | None, bytes | None]:
    """A row of the table `sketches`. Position 0 is the page itself."""
    from blogtrawl.storage.export.copies.likeness import signature  # an export of one site does without NumPy

    entry: Content | Entry = content.listed[position - 1] if position else content
    if not (signed := signature(entry)):
        return key, position, None, None, None
    digest, bands = signed
    linking = [block for block in entry.blocks if block.leads_outward]
    linking[_OUTERMOST:-_OUTERMOST] = []
    linking = [block if len(block.text) < _LONGEST_CREDIT else replace(block, text="") for block in linking]
    pointers = Pointers(None if position else content.canonical, linking)
    return key, position, digest, msgspec.json.encode(bands).decode(), msgspec.msgpack.encode(pointers)
