"""A post's own first date: not that of an edit, a comment or a neighbour in the sidebar.

The byline is weighed against what the page declares in its metadata; dates shown further off come after both.
A date in the address chooses among them, and stands in where none fits.
"""

from collections.abc import Iterable, Iterator
from datetime import date
from itertools import islice, takewhile

from msgspec.structs import replace

from blogtrawl.models.reading.json_ld import as_list, own_items
from blogtrawl.models.reading.paths import path_within
from blogtrawl.models.reading.records import Reading
from blogtrawl.models.reading.shown_dates import BYLINE_COST, LONGEST_BYLINE, Shown, distant_dates, shown_dates
from blogtrawl.models.text.dates import written_dates
from blogtrawl.models.text.stamps import parse_stamp, url_date, url_month
from blogtrawl.storage.records import Clue, Trust

PUBLISHED_META = """
    article:published_time og:article:published_time og:published_time article:published article.published
    article:published_date published_time parsely-pub-date sailthru.date citation_publication_date citation_date
    dcterms.issued dc.date.issued dcterms.created dc.date.created pubdate publishdate publish-date publish_date
    publication_date published-date published_at published og:pubdate og:release_date bytedance:published_time
""".split()  # noqa: SIM905
# These may belong to the teaser of another post.
MICRODATA_META = ("datepublished", "datecreated")
# These may hold the time of an edit or of the site's last build.
VAGUE_META = ("date", "dc.date", "dcterms.date", "created")

DRAFT_DAYS = 31

_MOST_FAINT = 3


def date_clues(reading: Reading, lang: str | None) -> list[Clue]:
    """In ISO 8601, the likeliest first. Needs the reading's places, main lines and title line."""
    shown = shown_dates(reading, lang)
    return _by_address(_stated(reading, shown, lang), reading.url) + list(_faint(reading, shown, lang))


def stated_dates(reading: Reading, lang: str | None) -> list[Clue]:
    """The dates that the page itself gives for the post, the most trusted first."""
    return _stated(reading, shown_dates(reading, lang), lang)


def _by_address(stated: list[Clue], url: str) -> list[Clue]:
    day = url_date(url)
    if day is None:
        month = url_month(url)
        return sorted(stated, key=lambda clue: clue.values[0][:7] != month)
    agreeing = [clue for clue in stated if clue.values[0][:10] == day]
    in_address = _clue(path_within(None, "address"), day)
    # One day apart is another time zone. A few weeks apart is a file named when its draft was begun.
    if not agreeing and stated and 1 < abs(_days_after(stated[0].values[0], day)) <= DRAFT_DAYS:
        return [*stated, in_address]
    return [*agreeing, in_address, *stated]


def _stated(reading: Reading, shown: list[Shown], lang: str | None) -> list[Clue]:
    declared = [*_in_json_ld(reading, lang), *_in_meta(reading, PUBLISHED_META, lang, "firm")]
    microdata = list(_in_meta(reading, MICRODATA_META, lang, "fair"))
    vague = list(_in_meta(reading, VAGUE_META, lang, "fair"))
    # After a date that could be either of two days, the next best is some other thing's.
    dates = [
        _clue(_path(reading, each.line, each.name), each.date or "", "firm" if each.cost <= BYLINE_COST else "fair")
        for each in takewhile(lambda each: each.date, shown)
    ]
    if not dates or shown[0].cost > BYLINE_COST:
        return declared + microdata + dates + vague
    byline = dates[0].values[0]
    if declared and _days_after(byline, declared[0].values[0]) >= -1:
        return declared + dates
    # An earlier byline wins, since site builders declare the day of an import or of the last edit.
    timed = [replace(clue, trust="firm") for clue in microdata + vague if clue.values[0][:10] == byline[:10]]
    return timed + dates[:1] + declared + dates[1:]


def _faint(reading: Reading, shown: list[Shown], lang: str | None) -> Iterator[Clue]:
    """Each order of a byline's figures is a place of its own, so the blog's other posts can tell which is meant."""
    for best in shown[:1]:
        for written in written_dates(reading.lines[best.line].text[:LONGEST_BYLINE], lang)[:1]:
            orders = ("day-first", "month-first") if len(written.readings) > 1 else (written.shows,)
            for order, day in zip(orders, written.readings, strict=False):
                if order:
                    yield _clue(_path(reading, best.line, order), day, "faint")
    if not shown or shown[0].cost > BYLINE_COST:
        for each in islice(distant_dates(reading, lang), _MOST_FAINT):
            yield _clue(_path(reading, each.line, each.name), each.date or "", "faint")


def _clue(path: int, day: str, trust: Trust = "firm") -> Clue:
    return Clue("published", path, [day], trust)


def _path(reading: Reading, line: int, name: str) -> int:
    return path_within(reading.lines[line].box, name)


def _in_json_ld(reading: Reading, lang: str | None) -> Iterator[Clue]:
    items = [item for item in reading.json_ld if "datePublished" in item or "dateCreated" in item]
    for item in own_items(items, reading.url):
        for value in as_list(item.get("datePublished") or item.get("dateCreated")):
            if isinstance(value, str | int) and (found := parse_stamp(str(value), lang)):
                yield _clue(path_within(None, "json-ld"), found)


def _in_meta(reading: Reading, names: Iterable[str], lang: str | None, trust: Trust) -> Iterator[Clue]:
    for name in names:
        if name in reading.meta and (found := parse_stamp(reading.meta[name], lang)):
            yield _clue(path_within(None, name), found, trust)


def _days_after(one: str, other: str) -> int:
    return (date.fromisoformat(one[:10]) - date.fromisoformat(other[:10])).days
