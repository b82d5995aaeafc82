"""A post's own first date: not that of an edit, a comment or a neighbour in the sidebar.

What the page declares comes first, then the dates that it shows around its title and at the end of its text.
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
# These may as well hold the time of an edit or of the site's last build, or belong to a teaser of another post.
VAGUE_META = ("datepublished", "datecreated", "date", "dc.date", "dcterms.date", "created")

DRAFT_DAYS = 31

_POST_TYPE = re.compile(r"Article$|Posting$|^Recipe$|^Review$|^Report$|^HowTo$|^PodcastEpisode$")
_PAGE_TYPE = re.compile(r"Page$|^Blog$|^CreativeWork$")


def find_published(reading: Reading, lang: str | None) -> str | None:
    """ISO 8601, or None where the page does not say. Needs the reading's places, main lines and title line."""
    stated = stated_dates(reading, lang)
    if day := url_date(reading.url):
        agreeing = (found for found in stated if abs(_days_after(found, day)) <= 1)
        # A file is often named on the day that its draft was begun.
        nearby = (found for found in stated[:1] if abs(_days_after(found, day)) <= DRAFT_DAYS)
        return next(agreeing, None) or next(nearby, day)
    month = url_month(reading.url)
    return next((found for found in stated if found[:7] == month), stated[0] if stated else None)


def stated_dates(reading: Reading, lang: str | None) -> list[str]:
    """The dates that the page itself gives for the post, the most trusted first."""
    declared = [*_in_json_ld(reading, lang), *_in_meta(reading, PUBLISHED_META, lang)]
    shown = shown_dates(reading, lang)
    # After a date that could be either of two days, the next best is some other thing's.
    readable = [each.date for each in takewhile(lambda each: each.date, shown) if each.date]
    # Site builders declare the day of an import or of the last edit, while the byline keeps the first date.
    if declared and readable and shown[0].cost <= BYLINE_COST and _days_after(declared[0], readable[0]) > 1:
        return readable[:1] + declared
    vague = list(_in_meta(reading, VAGUE_META, lang))
    # With a byline that agrees, these add the time of day.
    precise = [found for found in vague if readable and found[:10] == readable[0]]
    return declared + precise + readable + vague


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
