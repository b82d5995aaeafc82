"""Writing to a terminal so that text from the web stays text."""

import json
import logging
import re
import sys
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


def say(text: str = "") -> None:
    """Print progress or a message."""
    print(printable(text), file=sys.stderr, flush=True)


class SayHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):  # a terminal that has gone away must not end a crawl
            say(self.format(record))
