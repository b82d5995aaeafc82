"""When a blog's domain passed to someone else, by the captures of its front page.

A front page that is not akin to the blog's last one is a stranger's, unless the blog's posts live on in its site. The
blog's time ends with the first of the strangers' that no front page of its own follows.
"""

from collections.abc import Sequence
from typing import NamedTuple

from blogtrawl.crawler.engine.wayback.choosing import Chooser, distinct
from blogtrawl.crawler.engine.wayback.lists import family_of
from blogtrawl.models.screening.captures import SiteMarks, Version, are_akin
from blogtrawl.models.screening.site_files import is_site_file
from blogtrawl.models.urls.roles import names_no_post
from blogtrawl.storage.writing.database import Database
from blogtrawl.storage.writing.frontier import captures as store
from blogtrawl.storage.writing.frontier.captures import Capture

FRONTS_SAMPLED = 10
POSTS_SAMPLED = 6
ADDRESSES_SCANNED = 1000
MARGIN = 90 * 86_400.0  # a stranger's other pages may have been captured before their front page
FOREVER = 1e11


class Tenure(NamedTuple):
    marks: SiteMarks | None = None  # of the blog's last front page
    is_open: bool = False  # the HTML of one of its front pages lacks an end, so another page's lack means nothing
    end: float = FOREVER


async def find_tenure(chooser: Chooser, db: Database, fronts: Sequence[Capture]) -> Tenure:
    """`fronts` are in order of time."""
    versions = distinct(fronts)
    places = sorted({(len(versions) - 1) * step // (FRONTS_SAMPLED - 1) for step in range(FRONTS_SAMPLED)})
    sample = [(place, found) for place in places if versions and (found := await chooser.version_of(versions[place]))]
    sites = [(place, each) for place, each in sample if each.content.text or each.content.listed]
    if not sites:
        return Tenure()
    last, own = next(((place, each) for place, each in sites if each.kind or each.content.feed), sites[0])
    if last > sites[0][0] and await _had_posts(chooser, db, fronts[0].survey_id, _eve_of(own.time, sites[0][1].time)):
        last, own = sites[0]  # a blog behind a front page that is none
    stranger = None
    for place, version in sample:
        if place > last and await _is_same_site(chooser, db, fronts[0].survey_id, own, version):
            last, own, stranger = place, version, None
        elif place > last:
            stranger = stranger or place
    is_open = any(each.content.is_open for place, each in sites if place <= last)
    if stranger is None:
        return Tenure(own.marks, is_open)
    while stranger - last > 1:
        middle = (last + stranger) // 2
        if (found := await chooser.version_of(versions[middle])) and are_akin(own.marks, found.marks):
            last, own = middle, found
        else:
            stranger = middle
    since = next(each.time for each in fronts if each.digest == versions[stranger].digest and each.time >= own.time)
    return Tenure(own.marks, is_open, _eve_of(since, own.time))


def _eve_of(time: float, earlier: float) -> float:
    return time - min(MARGIN, (time - earlier) / 2)


async def _likely_posts(db: Database, survey_id: int, before: float, after: float) -> list[list[Capture]]:
    """The captures of a few addresses that were captured both by one time and from another."""
    addresses = await store.outlasting(db, survey_id, before, after, ADDRESSES_SCANNED)
    likely = [key for key, url in addresses if not (names_no_post(url) or family_of(url) or is_site_file(url))]
    return [await store.of_address(db, survey_id, key, (0.0, FOREVER)) for key in likely[:POSTS_SAMPLED]]


async def _had_posts(chooser: Chooser, db: Database, survey_id: int, time: float) -> bool:
    for captures in await _likely_posts(db, survey_id, time, 0.0):
        if (version := await chooser.version_of(captures[0])) and (version.kind or version.content.published):
            return True
    return False


async def _is_same_site(chooser: Chooser, db: Database, survey_id: int, own: Version, later: Version) -> bool:
    if are_akin(own.marks, later.marks):
        return True
    middle = (own.time + later.time) / 2
    for captures in await _likely_posts(db, survey_id, middle, middle) if later.content.text else []:
        after = min((each for each in captures if each.time >= middle), key=lambda each: abs(each.time - later.time))
        if await chooser.survives(captures[0], after, later.marks):
            return True
    return False
