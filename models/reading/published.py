"""A post's own first date: not that of an edit, a comment or a neighbour in the sidebar.

The byline is weighed against what the page declares in its metadata; dates shown further off come after both.
A date in the address chooses among them, and stands in where none fits.
"""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import takewhile

from blogtrawl.models.reading.json_ld import as_list, types_of
from blogtrawl.models.reading.records import Reading
from blogtrawl.models.reading.shown_dates import BYLINE_COST, shown_dates
from blogtrawl.models.text.stamps import parse_stamp, url_date, url_month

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

_POST_TYPE = re.compile(r"Article$|Posting$|^Recipe$|^Review$|^Report$|^HowTo$|^PodcastEpisode$")
_PAGE_TYPE = re.compile(r"Page$|^Blog$|^CreativeWork$")


def find_published(reading: Reading, lang: str | None) -> str | None:
    """ISO 8601, or None where the page does not say. Needs the reading's places, main lines and title line."""
    stated = stated_dates(reading, lang)
    day = url_date(reading.url)
    if day is None:
        month = url_month(reading.url)
        return next((found for found in stated if found[:7] == month), stated[0] if stated else None)
    if agreeing := next((found for found in stated if found[:10] == day), None):
        return agreeing
    # One day apart is another time zone. A few weeks apart is a file named when its draft was begun.
    return stated[0] if stated and 1 < abs(_days_after(stated[0], day)) <= DRAFT_DAYS else day


def stated_dates(reading: Reading, lang: str | None) -> list[str]:
    """The dates that the page itself gives for the post, the most trusted first."""
    declared = [*_in_json_ld(reading, lang), *_in_meta(reading, PUBLISHED_META, lang)]
    microdata = list(_in_meta(reading, MICRODATA_META, lang))
    vague = list(_in_meta(reading, VAGUE_META, lang))
    # After a date that could be either of two days, the next best is some other thing's.
    shown = list(takewhile(lambda each: each.date, shown_dates(reading, lang)))
    dates = [each.date for each in shown if each.date]
    if not shown or shown[0].cost > BYLINE_COST:
        return declared + microdata + dates + vague
    byline = dates[0]
    if declared and _days_after(byline, declared[0]) >= -1:
        return declared + dates
    # An earlier byline wins, since site builders declare the day of an import or of the last edit.
    timed = [found for found in microdata + vague if found[:10] == byline[:10]]
    return timed + dates[:1] + declared + dates[1:]


def _in_json_ld(reading: Reading, lang: str | None) -> Iterator[str]:
    """The post's object speaks before that of the page around it. Objects for other posts do not speak."""
    items = [item for item in reading.json_ld if "datePublished" in item or "dateCreated" in item]
    for wanted in (_POST_TYPE, _PAGE_TYPE):
        typed = [item for item in items if any(map(wanted.search, types_of(item)))]
        own = [item for item in typed if item.get("url") == reading.url]
        for item in (own or typed)[:1]:
            for value in as_list(item.get("datePublished") or item.get("dateCreated")):
                if isinstance(value, str | int) and (found := parse_stamp(str(value), lang)):
                    yield found


def _in_meta(reading: Reading, names: Iterable[str], lang: str | None) -> Iterator[str]:
    for name in names:
        if name in reading.meta and (found := parse_stamp(reading.meta[name], lang)):
            yield found


def _days_after(one: str, other: str) -> int:
    return (date.fromisoformat(one[:10]) - date.fromisoformat(other[:10])).days
