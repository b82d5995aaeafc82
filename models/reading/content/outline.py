"""What is kept of a page for its site's template to judge: the body and the text near it, with their paths."""

from blogtrawl.models.reading.blocks.building import Builder
from blogtrawl.models.reading.content.furniture import Furniture
from blogtrawl.models.reading.paths import path_of
from blogtrawl.models.reading.records import Figure, Reading
from blogtrawl.storage.records import Block

_NEAR = 25  # lines


def outline_of(reading: Reading) -> list[Block]:
    main, body = reading.main, reading.main_lines
    if main is None:
        return []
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
    return builder.finish()


def _none(figure: Figure) -> bool:
    return False
