"""Choosing the lines that make a page's main text."""

from itertools import accumulate

from blogtrawl.models.reading.records import Box, Reading
from blogtrawl.models.reading.roles import BODY


def find_main_text(reading: Reading) -> None:
    lines, places = reading.lines, reading.places
    if not lines:
        return
    weights = [
        max(0, len(line.text) - 2 * line.link_chars - 20) if place == "main" else 0
        for line, place in zip(lines, places)
    ]
    total = [0, *accumulate(weights)]
    main = next(box for box in reading.boxes if total[box.end] - total[box.start] >= 0.8 * total[-1])
    reading.main = main
    reading.main_lines = [i for i in range(main.start, main.end) if places[i] == "main" and i != reading.title_line]
