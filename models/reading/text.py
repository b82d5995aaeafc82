"""A piece of markup with no page around it, such as a feed's item."""

from blogtrawl.models.reading.blocks.building import blocks_of
from blogtrawl.models.reading.blocks.plain import plain_text
from blogtrawl.models.reading.records import Reading
from blogtrawl.models.reading.roles import HIDDEN
from blogtrawl.models.reading.tree.bulk import collapse
from blogtrawl.models.reading.tree.parsing import parse
from blogtrawl.models.reading.tree.walk import walk
from blogtrawl.storage.records import Block, Document


def html_to_blocks(html: str, base: str = "") -> list[Block]:
    """All of it. Its links are relative to `base`. Raises `Refused` past the limits of a page."""
    if "<" not in html and "&" not in html:
        return [Block(collapse(html))]
    reading = Reading(base, Document(base, b""), base=base)
    walk(parse(html), reading)
    hidden = {index for box in reading.boxes if box.roles & HIDDEN for index in range(box.start, box.end)}
    return blocks_of(reading, [index for index in range(len(reading.lines)) if index not in hidden], None)


def html_to_text(html: str) -> str:
    return plain_text(html_to_blocks(html))
