"""What is kept of a page for its site's template to judge: the body and the text near it, with their paths."""

from itertools import islice

from blogtrawl.models.reading.blocks.building import Builder
from blogtrawl.models.reading.content.furniture import Furniture
from blogtrawl.models.reading.paths import path_of
from blogtrawl.models.reading.records import Figure, Reading
from blogtrawl.models.reading.roles import BODY
from blogtrawl.storage.records import Block

_NEAR = 20  # lines on either side
_NEAR_A_NAMED_BOX = 5  # which is seldom wrong


def outline_of(reading: Reading) -> list[Block]:
    main, body = reading.main, reading.main_lines
    if main is None:
        return []
    title = -1 if reading.title_line is None else reading.title_line
    start, end = (body[0], body[-1] + 1) if body else (main.start, main.start)
    reach = _NEAR_A_NAMED_BOX if main.roles & BODY and start - title < _NEAR else _NEAR

    def near(first: int, last: int) -> list[int]:
        return list(islice((at for at in range(first, last) if reading.places[at] == "main" and at != title), reach))

    def is_inside(figure: Figure) -> bool:
        is_amid = start < figure.line < end
        if figure.picture is None and not is_amid:  # a rule at an end parts the post from its theme
            return False
        return figure.line > title and (is_amid or main in figure.box.outwards()) and not furniture.covers(figure.box)

    furniture, builder = Furniture(reading, main), Builder(reading, main)
    builder.add(near(title + 1 if 0 <= title < start else max(0, start - reach), start))
    first = len(builder.blocks)
    builder.add(body, is_inside)
    own = range(first, len(builder.blocks))
    builder.add(near(max(end, title + 1), len(reading.lines)))
    for index, (block, box) in enumerate(zip(builder.blocks, builder.boxes, strict=True)):
        block.path, block.is_body = path_of(box), index in own
    return builder.finish() or [Block("", is_body=False)]  # only the first release stored none
