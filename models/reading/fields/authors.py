"""Who wrote a post: by its structured data, its byline or the page's meta tags."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from blogtrawl.models.reading.fields.names import (
    LONGEST_BYLINE,
    MOST_AUTHORS,
    credited_names,
    declared_names,
    personal_name,
    shown_names,
)
from blogtrawl.models.reading.fields.vicinity import Vicinity
from blogtrawl.models.reading.fields.words import distinct, folded
from blogtrawl.models.reading.json_ld import names_of, own_items
from blogtrawl.models.reading.paths import path_of, path_within
from blogtrawl.models.reading.records import Anchor, Reading, Stamp
from blogtrawl.models.reading.roles import BYLINE, CAPTION, TABLES
from blogtrawl.models.text.dates import written_dates
from blogtrawl.storage.records import Clue, Trust

BY_THE_DATE = path_within(None, "by-the-date")
COPYRIGHT = path_within(None, "copyright")

_META = ("author", "article:author", "dc.creator", "parsely-author", "sailthru.author", "citation_author")
_AUTHOR_PAGE = re.compile(
    rf"(?:^|/)(?:{'|'.join(TABLES['addresses']['authors'].split())})/[^/?#]+/?(?:index\.html)?$|[?&]author=\d"
)
_COPYRIGHT = re.compile(r"(?:©|\(c\)|copyright)(?: ?©| copyright)?(.{0,80})", re.IGNORECASE)
_AFTER_HOLDER = re.compile(r"powered|theme|built|design|made|hosted|rights|\ball\b|licen", re.IGNORECASE)
_NOT_THE_WRITER = re.compile(
    r"comment|photo|quote|review|bio|desc|role|job|position|title|label|badge|avatar|twitter|social", re.IGNORECASE
)
_MOST_MARKED = 40
_MOST_DISTANT = 6
_SIGNATURE_LINES = 4
_FOOT_LINES = 12
_BESIDE_A_NAME = 80  # characters; in a longer line, a link to someone's page is a mention


def author_clues(vicinity: Vicinity) -> list[Clue]:
    """The likeliest first. Each step is taken only where the page has not yet told plainly."""
    reading = vicinity.reading
    marks = sorted(_marked(reading), key=lambda mark: vicinity.distance(mark.line))[:_MOST_MARKED]
    near = [mark for mark in marks if vicinity.standing(mark.line) == "near" and not vicinity.is_amid_text(mark.line)]
    byline = _filled(_in_marks(vicinity, near, "firm"))
    edges = [] if byline else [line for line in vicinity.edges() if _may_be_byline(reading, line)]
    byline += _in_lines(vicinity, [line for line in edges if not vicinity.is_text(line)])
    meta = [
        _clue(path_within(None, name), declared_names([reading.meta[name]]), "fair")
        for name in _META
        if name in reading.meta
    ]
    return _filled([*_in_json_ld(reading), *byline, *meta]) or _filled(_elsewhere(vicinity, marks, edges))


def _filled(clues: Iterable[Clue]) -> list[Clue]:
    return [clue for clue in clues if clue.values]


def _in_json_ld(reading: Reading) -> Iterator[Clue]:
    items = [item for item in reading.json_ld if "author" in item]
    for item in own_items(items, reading.url) or items[:1]:
        yield _clue(path_within(None, "json-ld"), declared_names(names_of(item["author"], reading.json_ld)))


def _elsewhere(vicinity: Vicinity, marks: list[Stamp], edges: list[int]) -> Iterator[Clue]:
    """In the text itself, "By Ann Lee" may be said of a book. Further off, a name may be that of the site's owner."""
    yield from _in_lines(vicinity, [line for line in edges if vicinity.is_text(line)])
    far = [mark for mark in marks if vicinity.standing(mark.line) == "far"]
    yield from _in_marks(vicinity, [mark for mark in far if _is_signature(vicinity, mark.line)], "fair")
    yield from _in_marks(vicinity, far, "faint")
    yield from _in_lines(vicinity, _distant_bylines(vicinity))
    yield from _unlabelled(vicinity, edges)


def listed_authors(stamps: Iterable[Stamp], anchors: Iterable[Anchor], lines: Iterable[str]) -> list[str]:
    """The authors of an entry on an index page, from its marks, its links and the lines at its ends."""
    marks = [*stamps, *_as_stamps(anchors)]
    named = [(mark.line, name) for mark in marks if _is_writers(mark) for name in shown_names(mark.text)]
    if named:
        return _whole_names([name for line, name in named if line == named[0][0]])
    return list(next(filter(None, (credited_names(line) for line in lines if len(line) <= _BESIDE_A_NAME)), ()))


def _clue(path: int, names: Iterable[str], trust: Trust = "firm") -> Clue:
    return Clue("authors", path, list(names)[:MOST_AUTHORS], trust)


def _marked(reading: Reading) -> list[Stamp]:
    lines = reading.lines
    links = [
        link
        for link in _as_stamps(reading.anchors)
        if len(lines[link.line].text) - lines[link.line].link_chars <= _BESIDE_A_NAME
    ]
    stamps = reading.authors[: 5 * _MOST_MARKED]
    badges = {stamp.line: stamp.text for stamp in stamps if not _is_writers(stamp)}
    return links + [
        replace(stamp, text=stamp.text.removesuffix(" " + badges[stamp.line])) if stamp.line in badges else stamp
        for stamp in stamps
        if _is_writers(stamp)
    ]


def _as_stamps(anchors: Iterable[Anchor]) -> list[Stamp]:
    """The links to authors' pages."""
    links = [anchor for anchor in anchors if "au" in anchor.href or "author" in anchor.rel or "/pro" in anchor.href]
    return [
        Stamp(link.text, "", "a", link.line)
        for link in links
        if link.end > link.line and ("author" in link.rel or _AUTHOR_PAGE.search(link.href))
    ]


def _is_writers(stamp: Stamp) -> bool:
    return "name" in stamp.names or not _NOT_THE_WRITER.search(stamp.names)


def _in_marks(vicinity: Vicinity, marks: list[Stamp], trust: Trust) -> Iterator[Clue]:
    """Co-authors stand in one line, or in boxes of one kind."""
    found: dict[int, list[str]] = {}
    for mark in marks:
        box = vicinity.box_at(mark.line)
        if not box.roles & CAPTION and mark.line != vicinity.reading.title_line:
            found.setdefault(path_of(box), []).extend(shown_names(mark.text))
    for path, names in found.items():
        yield _clue(path, _whole_names(names), trust)


def _is_signature(vicinity: Vicinity, line: int) -> bool:
    """Whether it is in a box about the author right under the text, which themes make an <aside>."""
    return 0 < line - vicinity.last <= _SIGNATURE_LINES and "footer" not in vicinity.reading.places[line : line + 1]


def _in_lines(vicinity: Vicinity, lines: Iterable[int]) -> Iterator[Clue]:
    for index in lines:
        line = vicinity.reading.lines[index]
        names = credited_names(line.text)
        standing = vicinity.standing(index) if names else None
        if standing == "near":
            yield _clue(path_of(line.box), names, "fair")
        elif standing == "far" and vicinity.reading.places[index] != "footer":  # which credits the theme's makers
            yield _clue(path_of(line.box), names, "faint")


def _distant_bylines(vicinity: Vicinity) -> list[int]:
    reading = vicinity.reading
    boxes = [box for box in reading.boxes if box.roles & BYLINE and box.start > vicinity.last][:_MOST_DISTANT]
    lines = [line for box in boxes for line in range(box.start, box.end)[:_MOST_DISTANT]]
    return [line for line in lines if _may_be_byline(reading, line) and vicinity.standing(line) == "far"]


def _whole_names(names: list[str]) -> list[str]:
    """Inner elements come first, and one around them may add a job or a badge to the same name."""
    kept: list[str] = []
    for name in distinct(names)[:MOST_AUTHORS]:
        if not any(other in name or name in other for other in kept):
            kept.append(name)
    return kept


def _may_be_byline(reading: Reading, index: int) -> bool:
    line = reading.lines[index]
    return len(line.text) <= LONGEST_BYLINE and not line.box.roles & CAPTION and line.box.tag != "pre"


def _unlabelled(vicinity: Vicinity, edges: list[int]) -> Iterator[Clue]:
    """A name that stands by the date with no word about it, and the holder of the copyright."""
    reading = vicinity.reading
    found = []
    for index in edges:
        line = reading.lines[index]
        if not vicinity.is_text(index) and written_dates(line.text) and vicinity.standing(index) == "near":
            linked = [link.text for link in reading.anchors if link.line == index] if line.link_chars else []
            found += [(BY_THE_DATE, name) for name in personal_name(line.text) if name not in " ".join(linked)]
    for line in reading.lines[max(vicinity.last + 1, len(reading.lines) - _FOOT_LINES) :]:
        if notice := _COPYRIGHT.search(line.text, 0, LONGEST_BYLINE):
            found += [(COPYRIGHT, name) for name in personal_name(_AFTER_HOLDER.split(notice[1])[0])]
    site = folded(reading.content.site_title or "")
    yield from (_clue(path, [name], "faint") for path, name in found if folded(name) not in site)
