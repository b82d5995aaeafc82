"""Lines as plain text: blank lines between paragraphs, list items and table rows one a line, code as it was."""

from collections.abc import Iterable

from blogtrawl.models.reading.records import Box, Line, Reading
from blogtrawl.models.reading.tree.bulk import collapse
from blogtrawl.models.reading.tree.parsing import parse
from blogtrawl.models.reading.tree.walk import walk
from blogtrawl.storage.records import Document

_CELLS = ("td", "th")
_ROWS = ("li", "td", "th", "dt", "dd")


def render(lines: Iterable[Line]) -> str:
    parts = []
    previous = None
    for line in lines:
        box = line.box
        if box is previous:
            parts.append("\n")
        elif box.tag in _ROWS:
            parts.append(_row_separator(box, previous))
        elif box.parent is not None and box.parent.tag == "li" and box.start == box.parent.start:
            parts.append("\n\n- ")
        else:
            parts.append("\n\n")
        parts.append(line.text)
        previous = box
    return "".join(parts).lstrip("\n")


def _row_separator(box: Box, previous: Box | None) -> str:
    bullet = "- " if box.tag == "li" else ""
    if previous is None or previous.tag not in _ROWS:
        return "\n\n" + bullet
    if (box.tag in _CELLS) != (previous.tag in _CELLS):
        return "\n\n" + bullet
    if box.tag in _CELLS and box.parent is previous.parent:
        return " | "
    return "\n" + bullet


def html_to_text(html: str) -> str:
    """All the text of a piece of markup, such as a feed's item. Raises `Refused` past the limits of a page."""
    if "<" not in html and "&" not in html:
        return collapse(html)
    reading = Reading("", Document("", b""))
    walk(parse(html), reading)
    return render(reading.lines)
