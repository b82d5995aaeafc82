"""A piece of markup with no page around it, such as a feed's item."""

from blogtrawl.models.reading.blocks.building import Builder, blocks_of
from blogtrawl.models.reading.blocks.plain import plain_text
from blogtrawl.models.reading.content.furniture import Furniture
from blogtrawl.models.reading.content.layout import place_lines
from blogtrawl.models.reading.records import Reading
from blogtrawl.models.reading.roles import BODY, HIDDEN
from blogtrawl.models.reading.tree.bulk import collapse
from blogtrawl.models.reading.tree.parsing import parse
from blogtrawl.models.reading.tree.walk import walk
from blogtrawl.storage.records import Block, Document


def html_to_blocks(html: str, base: str = "") -> list[Block]:
    """All of it. Its links are relative to `base`. Raises `Refused` past the limits of a page."""
    if "<" not in html and "&" not in html:
        return [Block(collapse(html))]
    reading = _walked(html, base)
    hidden = {index for box in reading.boxes if box.roles & HIDDEN for index in range(box.start, box.end)}
    return blocks_of(reading, [index for index in range(len(reading.lines)) if index not in hidden], None)


def html_to_body(html: str, base: str) -> list[Block]:
    """The same for a post's body, less the furniture that plug-ins add to it in feeds as on its page."""
    if "class" not in html:
        return html_to_blocks(html, base)
    reading = _walked(html, base)
    if not reading.boxes:
        return []
    body = reading.boxes[-1]
    body.roles |= BODY
    reading.places = place_lines(reading)
    furniture, builder = Furniture(reading, body), Builder(reading, body)
    builder.add(furniture.taken_off(body.start, body.end), lambda figure: not furniture.covers(figure.box))
    return builder.finish()


def html_to_text(html: str) -> str:
    return plain_text(html_to_blocks(html))


def _walked(html: str, base: str) -> Reading:
    reading = Reading(base, Document(base, b""), base=base)
    walk(parse(html), reading)
    return reading
