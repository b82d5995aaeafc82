"""What became of one URL, and why."""

import sqlite3
import time
from contextlib import closing
from functools import partial

from msgspec import Struct

from blogtrawl.crawler.base.quantities import spell_time
from blogtrawl.crawler.fetching.responses import MAX_HOPS
from blogtrawl.crawler.reports.fates import EXPLANATIONS
from blogtrawl.models.screening.opt_outs import OptOutRule
from blogtrawl.models.urls.normalise import fold
from blogtrawl.models.urls.patterns import MAX_URL_LENGTH
from blogtrawl.models.urls.sites import site_of
from blogtrawl.storage.blocks import is_blocked, read_blocks
from blogtrawl.storage.export.summary import OPT_OUTS
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import url_id
from blogtrawl.storage.queries.stored import read_ruling, read_site_files
from blogtrawl.storage.records import Fate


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
    with closing(folder.read()) as stored:
        stories = [_explain(stored, url)]
        while stories[-1].fate == Fate.REDIRECTED and stories[-1].detail and len(stories) <= MAX_HOPS:
            if any(story.url == stories[-1].detail for story in stories):
                break
            stories.append(_explain(stored, stories[-1].detail))
    return stories


def page_urls(folder: Folder, urls: list[str]) -> dict[str, str | None]:
    with closing(folder.read()) as stored:
        return {url: page_url(stored, url) for url in urls}


def page_url(stored: sqlite3.Connection, url: str) -> str | None:
    """The corpus's own address for a page that the user may know by another spelling, a redirect or a duplicate."""
    for _ in range(MAX_HOPS):
        row = _known(stored, url)
        if row is None or row["fate"] not in (Fate.REDIRECTED, Fate.DUPLICATE):
            break
        url = row["detail"]
    found = row and stored.execute("SELECT url FROM pages WHERE id = ? AND in_corpus", (row["id"],)).fetchone()
    return found[0] if found else None


def _known(stored: sqlite3.Connection, url: str) -> sqlite3.Row | None:
    """The URL's row, or else that of another spelling."""
    scheme, _, rest = url.partition("://")
    other_scheme = f"{'https' if scheme == 'http' else 'http'}://{rest}"
    folded = stored.execute("SELECT id FROM pages WHERE folded_id = ? AND in_corpus", (url_id(fold(url)),)).fetchall()
    for row_id in (url_id(url), url_id(other_scheme), *(page["id"] for page in folded)):
        row: sqlite3.Row | None = stored.execute("SELECT * FROM urls WHERE id = ?", (row_id,)).fetchone()
        if row:
            return row
    return None


def _explain(stored: sqlite3.Connection, url: str) -> Why:
    row = _known(stored, url)
    if row is None:
        if is_blocked(site_of(url), read_blocks(stored)):
            return Why(url, Fate.BLOCKED, EXPLANATIONS[Fate.BLOCKED])
        return Why(url[:MAX_URL_LENGTH], None, "no page of this crawl has led to it; `blogtrawl add` makes it a seed")
    parent = stored.execute("SELECT url FROM urls WHERE id = ?", (row["parent_id"],)).fetchone()
    notes = [*_page_notes(stored, row), *_wish_notes(stored, row), *_host_notes(stored, row)]
    reason = EXPLANATIONS[Fate(row["fate"])]
    return Why(row["url"], row["fate"], reason, row["detail"], row["depth"], parent and parent["url"], notes)


def _page_notes(stored: sqlite3.Connection, row: sqlite3.Row) -> list[str]:
    page = stored.execute("SELECT * FROM pages WHERE id = ? AND in_corpus", (row["id"],)).fetchone()
    if page is None:
        return []
    kind = f" ({page['kind']})" if page["kind"] else ""
    notes = [f"label: {page['label']}{kind}, from the {page['label_source']}"]
    if page["model"]:
        notes.append(f"model: {page['model_label']}, probability of blog {page['score']:.2f} ({page['model']})")
    promise = ", though it looked promising" if page["promising"] and page["heuristic_label"] != "blog" else ""
    notes.append(f"heuristic: {page['heuristic_label']}{promise}, by the rule {page['heuristic_rule']}")
    return notes


def _wish_notes(stored: sqlite3.Connection, row: sqlite3.Row) -> list[str]:
    notes = []
    if ruling := read_ruling(stored, row["id"]):
        opt_out, hidden, alike = ruling
    elif row["fate"] in (Fate.ROBOTS, Fate.WAITING):  # a feed or an index page may show its text
        rule = OptOutRule(partial(read_site_files, stored))
        opt_out, hidden, alike = rule.on_entry(row["url"], site_of(row["url"])), False, 0
    else:
        return []
    if opt_out:
        extent = f", which keeps out {alike:,} of its site's pages" if alike else ""
        notes.append(f"left out of exports by default: opted out by {OPT_OUTS[opt_out]}{extent}")
    if hidden:
        notes.append("left out of exports by default: it is marked noindex, or its whole site is")
    return notes


def _host_notes(stored: sqlite3.Connection, row: sqlite3.Row) -> list[str]:
    host = stored.execute("SELECT * FROM hosts WHERE id = ?", (row["host_id"],)).fetchone()
    if row["fate"] not in (Fate.WAITING, Fate.RETRYING) or not (host and host["problem"]):
        return []
    pause = host["ready_at"] - time.time()
    when = f"in {spell_time(pause)}" if pause > 0 else "at its next turn"
    return [f"its host is failing: {host['problem']}; it will be asked again {when}"]
