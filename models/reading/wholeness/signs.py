"""What the readers of these signs share: their table, where to look, and taking a sign's lines off the body."""

import tomllib
from pathlib import Path

from blogtrawl.models.reading.content.body import find_body
from blogtrawl.models.reading.content.layout import hide
from blogtrawl.models.reading.records import Reading

SIGNS = tomllib.loads(Path(__file__).with_name("signs.toml").read_text(encoding="utf-8"))

_LAST_LINES = 8
_LINES_AFTER = 10


def around_the_end(reading: Reading) -> range:
    """The body's last lines and those that follow, up to the comments."""
    after_title = 0 if reading.title_line is None else reading.title_line + 1
    body, places = reading.main_lines, reading.places
    start, end = body[-_LAST_LINES] if len(body) > _LAST_LINES else after_title, body[-1] + 1 if body else after_title
    stop = min(end + _LINES_AFTER, len(places))
    # One line may be only a link to them.
    comments = (at for at in range(end, stop - 1) if places[at] == places[at + 1] == "comments")
    return range(max(min(start, end), end - 5 * _LAST_LINES), next(comments, stop))


def take_off(reading: Reading, indexes: list[int] | range) -> None:
    """Find the body again as if the page did not show these lines."""
    hide(reading, indexes)
    find_body(reading)
    taken = set(indexes)
    reading.main_lines = [index for index in reading.main_lines if index not in taken]
    for index in indexes:
        reading.places[index] = "side"
