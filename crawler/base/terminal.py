"""Writing to a terminal so that text from the web stays text."""

import json
import logging
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress

# C0 and C1 controls but tab and line feed, and the marks that reorder what is shown.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text with control characters spelled out. The spelling is JSON's, so JSON keeps its meaning."""
    return _CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def show(text: str = "") -> None:
    """Print a result."""
    print(printable(text))


def show_json(record: object) -> None:
    show(json.dumps(record, ensure_ascii=False))


def show_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print columns under their names: those that begin with a digit to the right, the others to the left."""
    body = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(header, *body, strict=True)]
    numeric = [any(row[column][:1].isdigit() for row in body) for column in range(len(header))]
    for row in (header, *body):
        cells = zip(row, widths, numeric, strict=True)
        show("  ".join(cell.rjust(width) if right else cell.ljust(width) for cell, width, right in cells).rstrip())


def say(text: str = "") -> None:
    """Print progress or a message."""
    print(printable(text), file=sys.stderr, flush=True)


class SayHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):  # a terminal that has gone away must not end a crawl
            say(self.format(record))
