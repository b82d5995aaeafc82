"""Blocks as vertical text: one token a line, within paragraphs and sentences."""

from collections.abc import Iterator, Sequence
from html import escape

from blogtrawl.models.reading.blocks.plain import body_blocks
from blogtrawl.models.reading.blocks.tei import UNWRITABLE
from blogtrawl.models.text.tokens import sentences
from blogtrawl.storage.records import Block


def vertical(blocks: Sequence[Block], text: str = "") -> str:
    """`<g/>` stands between two tokens that no space parts."""
    return "".join(line for block in body_blocks(blocks, text) for line in _paragraph(block))


def _paragraph(block: Block) -> Iterator[str]:
    found = [each for line in UNWRITABLE.sub(" ", block.text).split("\n") for each in sentences(line)]
    if not found:
        return
    yield f'<p type="{block.nests[-1].kind if block.nests and block.kind == "paragraph" else block.kind}">\n'
    for (_, first), *rest in found:
        # No token holds a tab, so one can stand for the glue while the sentence is escaped.
        tokens = "".join([first, *(f"\n{token}" if space else f"\t{token}" for space, token in rest)])
        yield "<s>\n" + escape(tokens, quote=False).replace("\t", "\n<g/>\n") + "\n</s>\n"
    yield "</p>\n"
