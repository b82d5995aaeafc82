"""Estimating from a page's tags alone whether its nesting would cost the parser quadratic time."""

import re

import numpy as np
from numpy.typing import NDArray

from blogtrawl.models.reading.roles import TABLES

# A comment, a script or the like with its text, or a tag: group 2 is the slash of an end tag, group 3 the name.
TAG = re.compile(
    r"<(?:!--.*?(?:-->|\Z)"
    r"|(script|style|textarea|title)\b.*?(?:</\1|\Z)"
    r"""|(/?)([a-z][^\s/>]*+)(?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?)*+>?)""",
    re.DOTALL | re.IGNORECASE,
)
_ELEMENTS = {kind: frozenset(names.split()) for kind, names in TABLES["elements"].items()}
_INLINE = _ELEMENTS["inline"] | {"a", *" ".join(TABLES["marks"].values()).split()}
_CELLS = frozenset({"td", "th", "tr"})
# These are closed by the next of their kind, along with any of the listed elements that are open inside them.
_SELF_ENDING = {
    **dict.fromkeys(("a", "p"), _INLINE),
    **dict.fromkeys(("li", "dd", "dt"), _INLINE | {"div", "p"}),
}

# The parser may search all open elements at each tag. These are its steps: about a second's worth.
MOST_STEPS = 300_000_000
_STEPS_TO_COMPARE = 20  # two elements by name or attributes
_STEPS_TO_REOPEN = 400  # a formatting element, which the reader must then pass as well


def most_open_tags(codes: NDArray[np.uint8], starts: NDArray[np.intp]) -> int:
    """A quick count that includes void elements. `starts` is where "<" stands; a first letter stands for a name."""
    is_end = codes[starts + 1] == ord("/")
    steps = np.where(is_end, -1, 1)
    depths = steps.cumsum()
    never_closed = np.bincount(codes[starts + 1 + is_end], steps).clip(0).sum()
    return int(max(never_closed, (depths - np.minimum.accumulate(depths)).max()))


def is_slow_to_parse(html: str) -> bool:
    """Follow the tags much as the parser will, and stop as soon as its steps are too many."""
    elements = _OpenElements()
    for match in TAG.finditer(html):
        name = (match[3] or "").lower()
        if not name or name in _ELEMENTS["never_nested"]:
            continue
        if match[2]:
            elements.end(name)
        else:
            elements.start(name, match[0])
        elements.steps += len(elements.stack)
        if elements.steps > MOST_STEPS:
            return True
    return False


class _OpenElements:
    def __init__(self) -> None:
        self.steps = 0
        self.stack: list[str] = []
        self.counts: dict[str, int] = {}
        # The parser opens unclosed inline elements again in every later block, but only a few that are alike.
        self.formatting: dict[str, str] = {}
        self.open_formatting = 0

    def start(self, name: str, tag: str) -> None:
        if tag.endswith("/>") and self.counts.get("svg") and name not in _ELEMENTS["blocks"]:
            return
        if name in _CELLS:
            self.formatting.clear()
        if self.counts.get(name) and self._ends_its_like(name):
            self.end(name)
        self.stack.append(name)
        self.counts[name] = self.counts.get(name, 0) + 1
        if name in _ELEMENTS["formatting"]:
            self.formatting[tag] = name
            self.open_formatting += 1
            self.steps += _STEPS_TO_COMPARE * len(self.formatting)
        elif name not in _INLINE:
            self.steps += _STEPS_TO_REOPEN * max(0, len(self.formatting) - self.open_formatting)

    def _ends_its_like(self, name: str) -> bool:
        is_cell = name in _CELLS and self.counts.get("table")
        if not is_cell and name not in _SELF_ENDING:
            return False
        for inner in reversed(self.stack):
            self.steps += _STEPS_TO_COMPARE
            if inner == name:
                return True
            if inner == "table" or not (is_cell or inner in _SELF_ENDING[name]):
                return False
        return False

    def end(self, name: str) -> None:
        if self.formatting and next(reversed(self.formatting.values())) == name:
            self.formatting.popitem()
        if self.counts.get(name) and name in _INLINE and self.stack[-1] not in _INLINE:
            return  # it does not close the blocks that are open inside it
        while self.counts.get(name):
            closed = self.stack.pop()
            self.counts[closed] -= 1
            self.open_formatting -= closed in _ELEMENTS["formatting"]
            if closed == name:
                break
