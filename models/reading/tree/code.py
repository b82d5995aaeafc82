"""Code as its author typed it, without what a highlighter has added."""

import re

from selectolax.lexbor import LexborNode

from blogtrawl.models.reading.records import Anchor, Box, Line, Reading
from blogtrawl.models.reading.roles import TABLES
from blogtrawl.models.reading.tree.bulk import collapse

_NUMBERS = ", ".join(f".{name}" for name in TABLES["code"]["numbers"].split())
_ADDED = f"button, style, script, td:first-child:not(:last-child), [style*=user-select], {_NUMBERS}"
_ONLY_NUMBERS = re.compile(r"[\d\s:.|]*")
_ROWS = "br, div, li, tr, a[href]"
_HIGHLIGHTERS = frozenset(TABLES["code"]["highlighters"].split())
_NOT_LANGUAGES = _HIGHLIGHTERS | frozenset(TABLES["code"]["not_languages"].split())
_LANGUAGE = re.compile(r"(?:^|\s)(?:lang(?:uage)?[-:]|highlight-(?:source-)?|brush: ?|src-)([\w+#.-]{1,20})(?![^\s;])")
_BOXES_ASKED = 7  # line numbers put a table between the code and the box that names its language


def read_code(node: LexborNode, box: Box, heading: int, reading: Reading) -> None:
    """A <pre> is one line that keeps its white space, however many spans a highlighter has put in it."""
    lines = reading.lines
    if (code := node.css_first("code")) is not None:
        box.attributes = code.attributes | box.attributes | {"class": f"{code.attrs.get('class') or ''} {box.names}"}
    if node.css_first(f"{_ADDED}, {_ROWS}") is not None:
        _remove_added(node)
        for inner in node.css(_ROWS):
            if inner.tag == "a":
                href = inner.attrs.get("href") or ""
                reading.anchors.append(Anchor(href, collapse(inner.text()), "", box, len(lines), heading))
            elif inner.tag == "br" or _follows_an_open_row(inner):
                inner.insert_before("\n")
    text = node.text()
    if "\n" not in text.strip() and len(rows := node.css(".line, .code-line, .token-line")) > 1:
        text = "\n".join([row.text() for row in rows])  # a style sheet puts each on a line
    text = text.rstrip().lstrip("\n").replace("\xa0", " ")
    if text and not _is_gutter(text, box):
        lines.append(Line(text, 0, box))


def _remove_added(code: LexborNode) -> None:
    for inner in code.css(_ADDED):
        is_added = inner.tag in ("button", "style", "script") or _ONLY_NUMBERS.fullmatch(inner.text())
        if is_added and inner.mem_id != code.mem_id:
            inner.decompose(recursive=False)


def _follows_an_open_row(row: LexborNode) -> bool:
    """The breaks before it have been given their line feeds."""
    before = row.prev
    return before is not None and before.tag == row.tag and not before.text().endswith("\n")


def _is_gutter(text: str, box: Box) -> bool:
    """Whether it only numbers the lines of code in the next cell."""
    cell = next((outer for outer in box.outwards(4) if outer.tag == "td"), None)
    if cell is None or cell.parent is None or cell.parent.count or not text.lstrip()[0].isdecimal():
        return False
    numbers = text.split()
    first = int(numbers[0]) if numbers[0].isdecimal() and len(numbers[0]) < 7 else 0
    return numbers == [str(first + step) for step in range(len(numbers))]


def language_of(box: Box) -> str:
    """As the box names it, or one around it that ends at the same line."""
    for outer in box.outwards(_BOXES_ASKED):
        if outer.end > box.end or outer.start < box.start - 2:
            break
        attributes = outer.attributes
        classes = attributes.get("class") or ""
        names = [attributes.get("data-lang"), attributes.get("data-language"), *_LANGUAGE.findall(classes)]
        words = classes.split()
        if marks := [place for place, word in enumerate(words) if word in _HIGHLIGHTERS]:
            # A theme puts its own classes first.
            names += [word for word in words[marks[0] :] + words[: marks[0]] if word.isalnum()]
        if name := next((name for name in names if name and name not in _NOT_LANGUAGES and " " not in name), None):
            return name.lower()[:20]
    return ""
