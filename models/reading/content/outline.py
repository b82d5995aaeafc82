"""What is kept of a page for its site's template to judge: the body, the text near it, and the boxes that hold them."""

from blogtrawl.models.reading.blocks.building import Builder
from blogtrawl.models.reading.content.furniture import Furniture
from blogtrawl.models.reading.paths import path_of
from blogtrawl.models.reading.records import Box, Figure, Reading
from blogtrawl.storage.records import Block, Region

_NEAR = 25  # lines
_NO_REGIONS = frozenset({"p", "li", "ul", "ol", "pre", "tr", "tbody", "h1", "h2", "h3", "h4", "h5", "h6", "html"})


def outline_of(reading: Reading) -> tuple[list[Block], list[Region]]:
    """The blocks, and the regions with the body's first."""
    main, body = reading.main, reading.main_lines
    if main is None:
        return [], []
    furniture = Furniture(reading, main)
    title = -1 if reading.title_line is None else reading.title_line
    start, end = (body[0], body[-1] + 1) if body else (main.start, main.start)

    def is_inside(figure: Figure) -> bool:
        is_amid = start < figure.line < end
        return figure.line > title and (is_amid or main in figure.box.outwards()) and not furniture.covers(figure.box)

    def near(first: int, last: int) -> list[int]:
        return [index for index in range(first, last) if reading.places[index] == "main" and index != title][:_NEAR]

    builder = Builder(reading, main)
    builder.add(near(title + 1 if 0 <= title < start else max(0, start - _NEAR), start), _none, is_body=False)
    builder.add(body, is_inside)
    builder.add(near(max(end, title + 1), len(reading.lines)), _none, is_body=False)
    for block, box in zip(builder.blocks, builder.boxes, strict=True):
        block.path = path_of(box)
    return builder.finish(), _regions(builder.boxes, main)


def _none(figure: Figure) -> bool:
    return False


def _regions(boxes: list[Box], main: Box) -> list[Region]:
    """Each box is met once from either end."""
    regions = {main: Region(path_of(main), len(boxes), 0)}
    for step, field in ((1, "start"), (-1, "end")):
        seen = set()
        for index in range(len(boxes))[::step]:
            box: Box | None = boxes[index]
            while box is not None and box not in seen:
                seen.add(box)
                if box.tag not in _NO_REGIONS or box is main:
                    setattr(regions.setdefault(box, Region(path_of(box), 0, 0)), field, index + (step < 0))
                box = box.parent
    return list(regions.values())
