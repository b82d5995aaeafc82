"""What became of one URL, and why."""

import sqlite3
import time
from contextlib import closing, suppress
from functools import partial

from msgspec import Struct

from blogtrawl.crawler.base.fates import EXPLANATIONS
from blogtrawl.crawler.base.quantities import spell_time
from blogtrawl.crawler.base.settings import load_settings
from blogtrawl.crawler.fetching.responses import MAX_HOPS
from blogtrawl.crawler.stores.wide_labels import WideLabels, owners_of
from blogtrawl.models.screening.opt_outs import OptOutRule
from blogtrawl.models.urls.normalise import fold
from blogtrawl.models.urls.patterns import MAX_URL_LENGTH
from blogtrawl.models.urls.sites import site_of
from blogtrawl.storage.blocks import is_blocked, read_blocks
from blogtrawl.storage.export.summary import OPT_OUTS
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import name_id, url_id
from blogtrawl.storage.queries import urls
from blogtrawl.storage.queries.stored import read_ruling, read_site_files
from blogtrawl.storage.queries.urls import KnownUrl
from blogtrawl.storage.records import Fate, UserError
from blogtrawl.storage.rows import ArchiveStage


class Why(Struct):
    url: str
    fate: str | None  # None for a URL that the crawl has not met
    reason: str
    detail: str | None = None
    depth: int | None = None
    found_on: str | None = None
    notes: list[str] = []


def explain_url(folder: Folder, url: str) -> list[Why]:
    """The URL's story, and then that of each URL that it redirects to."""
    tell = _story_across_shards if folder.is_spread() else _story
    stories = [tell(folder, url)[0]]
    while (last := stories[-1]).fate == Fate.REDIRECTED and last.detail and len(stories) <= MAX_HOPS:
        if any(story.url == last.detail for story in stories):
            break
        stories.append(tell(folder, last.detail)[0])
    stories[-1].notes += _inherited_wish(folder, stories[-1])
    return stories


def first_fates(folder: Folder, most: int) -> list[tuple[str, str, str | None]]:
    """The URLs nearest to the seeds, each with its fate and what is known of the cause."""
    with closing(folder.read()) as stored:
        rows = urls.nearest_to_seeds(stored, most)
    return [(row.url, row.fate, row.detail or (row.host_problem if row.fate == Fate.WAITING else None)) for row in rows]


def page_urls(folder: Folder, addresses: list[str]) -> dict[str, str | None]:
    with closing(folder.read()) as stored:
        return {url: page_url(stored, url) for url in addresses}


def page_url(stored: sqlite3.Connection, url: str) -> str | None:
    """The corpus's own address for a page that the user may know by another spelling, a redirect or a duplicate."""
    for _ in range(MAX_HOPS):
        row = _known(stored, url)
        if row is None or row.fate not in (Fate.REDIRECTED, Fate.DUPLICATE):
            break
        url = row.detail or url
    page = row and urls.read_labels(stored, row.id)
    return page.url if page else None


def _known(stored: sqlite3.Connection, url: str) -> KnownUrl | None:
    """The URL's row, or else that of another spelling."""
    scheme, _, rest = url.partition("://")
    other_scheme = f"{'https' if scheme == 'http' else 'http'}://{rest}"
    spellings = (url_id(url), url_id(other_scheme), *urls.pages_spelled(stored, url_id(fold(url))))
    return next(filter(None, (urls.read_url(stored, row_id) for row_id in spellings)), None)


def _story(folder: Folder, url: str) -> tuple[Why, int | None]:
    """With the id of the URL that led to it."""
    with closing(folder.read()) as stored:
        row = _known(stored, url)
        if row is None and is_blocked(site_of(url), read_blocks(stored)):
            return Why(url, Fate.BLOCKED, EXPLANATIONS[Fate.BLOCKED]), None
        if row is None:
            reason = "no page of this crawl has led to it; `blogtrawl add` makes it a seed"
            if load_settings(folder).wayback:
                reason = "the archive has listed no capture of it for a seed's site, within any dates that were given"
            return Why(url[:MAX_URL_LENGTH], None, reason), None
        notes = [*_page_notes(stored, row), *_wish_notes(stored, row), *_archive_notes(stored, row), *_host_notes(row)]
    found_on = _address_of(folder, row.parent_id)
    return Why(row.url, row.fate, EXPLANATIONS[Fate(row.fate)], row.detail, row.depth, found_on, notes), row.parent_id


def _story_across_shards(head: Folder, url: str) -> tuple[Why, int | None]:
    """Its owner knows its fate, but the page that showed it may lie in another shard."""
    from blogtrawl.crawler.cluster.plan import shard_of
    from blogtrawl.crawler.cluster.views import Shards, ask_owner

    story, parent_id = ask_owner(head, url, _story, url)
    shards = Shards(head)
    for shard in shards.begun:
        if parent_id is not None and story.found_on is None:
            with suppress(UserError):  # a shard that is away costs only this line of the story
                story.found_on = shards.run(shard, _address_of, parent_id)
    story.notes.append(f"its site belongs to shard {shard_of(url, shards.plan.shards)}")
    return story, parent_id


def _address_of(folder: Folder, row_id: int | None) -> str | None:
    with closing(folder.read()) as stored:
        row = urls.read_url(stored, row_id)
    return row.url if row else None


def _page_notes(stored: sqlite3.Connection, row: KnownUrl) -> list[str]:
    page, site = urls.read_labels(stored, row.id), site_of(row.url)
    if page is None:
        return []
    given, by_author = WideLabels(urls.read_wide_labels(stored, owners_of(row.url, site))).deciding(row.url, site)
    kind = f" ({page.kind})" if page.kind else ""
    notes = [f"label: {page.label}{kind}, from the {page.label_source}"]
    if page.user_label:
        notes.append("decided by your label for this page")
    elif given and page.wide_label:
        notes.append(f"decided by your label for {given.url}")
    elif given:
        notes.append(f"your label for {given.url} passes it over: it shows no sign of a post or of a list of posts")
    if by_author and page.kind and not page.user_author_type:
        notes.append(f"author type: {by_author.author_type}, by your label for {by_author.url}")
    if page.joined_to not in (None, row.id):
        notes.append("it is one of a post's several pages, which an export of entries joins")
    elif page.kind == "post" and not page.is_whole:
        notes.append("it is a teaser: the rest is behind a gate, or on a page that the corpus lacks")
    if page.model:
        notes.append(f"model: {page.model_label}, probability of blog {page.score:.2f} ({page.model})")
    promise = ", though it looked promising" if page.promising and page.heuristic_label != "blog" else ""
    notes.append(f"heuristic: {page.heuristic_label}{promise}, by the rule {page.heuristic_rule}")
    return notes


def _wish_notes(stored: sqlite3.Connection, row: KnownUrl) -> list[str]:
    notes = []
    if ruling := read_ruling(stored, row.id):
        opt_out, hidden, alike = ruling
    elif row.fate in (Fate.ROBOTS, Fate.WAITING):  # a feed or an index page may show its text
        rule = OptOutRule(partial(read_site_files, stored))
        opt_out, hidden, alike = rule.on_entry(row.url, site_of(row.url)), False, 0
    else:
        return []
    if opt_out:
        extent = f", which keeps out {alike:,} of its site's pages" if alike else ""
        notes.append(f"left out of exports by default: opted out by {OPT_OUTS[opt_out]}{extent}")
    if hidden:
        notes.append("left out of exports by default: it is marked noindex, or its whole site is")
    return notes


def _inherited_wish(folder: Folder, story: Why) -> list[str]:
    if story.fate not in (Fate.STORED, Fate.WAITING, Fate.NOT_NEEDED):  # a feed may show the text of the last two
        return []
    from blogtrawl.crawler.actions.exporting.heirs import find_heirs

    entry_id = url_id(fold(story.url))
    site = find_heirs(folder, site_of(story.url), entry_id).get(entry_id)
    return [f"left out of exports by default: it is a copy of a post on {site}, which has opted out"] if site else []


def _archive_notes(stored: sqlite3.Connection, row: KnownUrl) -> list[str]:
    if not (known := urls.read_archive(stored, name_id(site_of(row.url)))):
        return []
    archive, delivered = known
    if archive.stage == ArchiveStage.REFUSED:
        return [f"its blog is not read in bulk: {archive.reason}"]
    if archive.stage == ArchiveStage.SAMPLING:
        return ["its blog is not read in bulk until a few of its posts' own pages are stored"]
    stated = "" if archive.total is None else f", of {archive.total:,} that it says it has"
    notes = [f"its blog has given {delivered:,} posts in bulk{stated}", *filter(None, [archive.reason])]
    if archive.stage != ArchiveStage.DONE:
        notes.append(f"its {archive.stage} will be asked for, if --max-pages and --max-pages-per-site leave room")
    elif not (delivered or archive.reason):
        notes.append("it has no feed or API whose texts agree with its pages")
    return notes


def _host_notes(row: KnownUrl) -> list[str]:
    if row.fate not in (Fate.WAITING, Fate.RETRYING) or not row.host_problem:
        return []
    pause = (row.host_ready_at or 0) - time.time()
    when = f"in {spell_time(pause)}" if pause > 0 else "at its next turn"
    return [f"its host holds it up: {row.host_problem}; it will be asked again {when}"]
