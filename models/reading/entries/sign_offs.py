"""Entries that are known only by a link that each repeats, such as "Comments (3)", "link" or "9:41 PM".

Early weblogs have no markup for titles or posts, and this line under each entry is all that parts them.
"""

from blogtrawl.models.reading.entries.dating import Dater
from blogtrawl.models.reading.entries.runs import Head, Run, sign_off_of
from blogtrawl.models.reading.roles import HEADING

_LONGEST_TITLE = 100


def is_signed(run: Run) -> bool:
    return len(run) > 1 and all(head.anchor and sign_off_of(head.anchor) for head in run[:2])


def signed_entries(run: Run, is_flat: bool, dater: Dater) -> Run:
    """The entries around such links, once the run has its extents."""
    if is_flat and not run[0].box.roles & HEADING:
        _extend_to_previous(run, dater)
    return [_opened(head, dater) for head in run]


def _extend_to_previous(run: Run, dater: Dater) -> None:
    """Each entry runs from the link before to its own. The first starts at the date above it."""
    first = run[0]
    outer = first.box
    while outer.parent and outer.start == first.line:
        outer = outer.parent
    start = next((at for at in range(first.line - 1, outer.start, -1) if dater.is_header(at)), outer.start)
    for head in run:
        head.start, head.end = min(start, head.line), head.after
        start = head.after


def _opened(head: Head, dater: Dater) -> Head:
    """A head at the entry's first line, which is its title if it is short and no sentence."""
    start = head.start
    if start < head.line and dater.is_only_date(dater.lines[start].text):
        start += 1  # the date heads all of that day's entries
    line = dater.lines[start]
    is_title = start + 1 < head.line and len(line.text) < _LONGEST_TITLE and line.text[-1] not in ".,:;"
    return Head(line.box, start, start + is_title, None, start, head.end)
