"""Finding sites, and reading what is stored of one."""

import re
import sqlite3
from typing import Literal

from msgspec import Struct

from blogtrawl.storage.ids import name_id
from blogtrawl.storage.packing import unpack_content
from blogtrawl.storage.records import Label

Order = Literal["posts", "pages", "share", "fetched", "name"]
Among = Literal["blogs", "others"]

# The lowest speaks for the blog: the index page with the shortest address, or else such a post.
FRONT_RANK = "length(url) + (kind = 'post') * 1e6"

_ORDERS: dict[Order, str] = {
    "posts": "corpus_posts DESC, corpus_pages DESC, name",
    "pages": "corpus_pages DESC, name",
    "share": "share, name",
    "fetched": "last_fetched_at DESC",
    "name": "name",
}
_AMONG: dict[Among, str] = {"blogs": "blog_pages > 0", "others": "blog_pages = 0 AND pages > 0"}
_SUMMARY = """name, title, platform, pages - withheld_pages AS corpus_pages, posts - withheld_posts AS corpus_posts,
    withheld_pages, 1.0 * blog_pages / max(pages, 1) AS share, last_fetched_at"""
_FRONT = f"""
    SELECT content FROM bodies WHERE seq = (
        SELECT seq FROM pages WHERE site_id = ? AND in_corpus AND kind NOT NULL ORDER BY {FRONT_RANK}, seq LIMIT 1
    )
"""


class SiteSummary(Struct):
    site: str
    title: str | None
    platform: str | None
    pages: int  # in the corpus, as are its posts
    posts: int
    left_out: int  # the pages that are withheld
    blog_share: float  # of all its pages
    last_fetched_at: float | None


class SitePage(Struct):
    id: int
    url: str
    label: Label
    label_source: str
    score: float | None
    heuristic_label: Label
    heuristic_rule: str
    lang: str | None
    withheld: str | None
    folded_id: int


def find_sites(
    stored: sqlite3.Connection, text: str, named: str | None, among: Among, order: Order, offset: int, most: int
) -> tuple[list[SiteSummary], int]:
    """Some of the sites that are `named` or have the text in their name or title, and the number of them all."""
    matches, pattern = _matching(text)
    found = f"FROM sites WHERE {_AMONG[among]} AND ({matches} OR name = :named)"
    values = {"pattern": pattern, "named": named, "most": most, "offset": offset}
    query = f"SELECT {_SUMMARY} {found} ORDER BY {_ORDERS[order]} LIMIT :most OFFSET :offset"
    sites = [_summary(stored, row) for row in stored.execute(query, values).fetchall()]
    if 0 < len(sites) < most or not (sites or offset):  # the last of them, so no second scan is needed
        return sites, offset + len(sites)
    return sites, stored.execute(f"SELECT count(*) {found}", values).fetchone()[0]


def read_site(stored: sqlite3.Connection, site: str) -> SiteSummary | None:
    row = stored.execute(f"SELECT {_SUMMARY} FROM sites WHERE id = ?", (name_id(site),)).fetchone()
    return _summary(stored, row) if row else None


def knows_site(stored: sqlite3.Connection, site: str) -> bool:
    """A site that was removed is still known, so that an export of changes can report its deletion."""
    query = "SELECT 1 FROM sites WHERE id = ? UNION SELECT 1 FROM blocked_sites WHERE name = ?"
    return stored.execute(query, (name_id(site), site)).fetchone() is not None


def site_names(stored: sqlite3.Connection) -> list[str]:
    return [name for (name,) in stored.execute("SELECT name FROM sites WHERE pages")]


def pages_of_site(stored: sqlite3.Connection, site: str) -> list[SitePage]:
    query = f"SELECT {', '.join(SitePage.__struct_fields__)} FROM pages WHERE site_id = ? AND in_corpus"
    return [SitePage(*row) for row in stored.execute(query, (name_id(site),))]


def others_opt_out(stored: sqlite3.Connection, site: str) -> bool:
    query = """SELECT 1 FROM sites CROSS JOIN pages ON site_id = sites.id
               WHERE withheld_pages AND sites.id != ? AND opt_out NOT NULL"""
    return stored.execute(query, (name_id(site),)).fetchone() is not None


def decisions_on(stored: sqlite3.Connection, site: str) -> set[tuple[object, ...]]:
    """What users' labels and authors' wishes say of a site. More pages of the same kinds do not change it."""
    query = """SELECT DISTINCT iif(user_label NOT NULL, id, 0), user_label, user_kind, wide_label, withheld
               FROM pages WHERE site_id = ?"""
    return set(map(tuple, stored.execute(query, (name_id(site),))))


def _summary(stored: sqlite3.Connection, row: sqlite3.Row) -> SiteSummary:
    """As in an export, a blog has the title that its front page gives it."""
    summary = SiteSummary(*row)
    if front := stored.execute(_FRONT, (name_id(summary.site),)).fetchone():
        summary.title = unpack_content(front[0]).site_title or summary.title
    return summary


def _matching(text: str) -> tuple[str, str]:
    """SQL that finds the text, and its pattern. LIKE ignores case in ASCII only, so GLOB gets both cases spelled."""
    if not text:
        return "TRUE", ""
    if text.isascii():
        escaped = re.sub(r"[%_^]", r"^\g<0>", text)
        return "name LIKE :pattern ESCAPE '^' OR title LIKE :pattern ESCAPE '^'", f"%{escaped}%"
    spelled = (f"[{each.lower()}{each.upper()}]" if each.isalpha() or each in "*?[" else each for each in text)
    return "title GLOB :pattern", f"*{''.join(spelled)}*"
