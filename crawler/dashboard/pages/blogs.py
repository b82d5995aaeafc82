"""Blogs: the table of those found, and what is known of each."""

import json
import re
import sqlite3
from collections import Counter
from contextlib import closing
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta, Struct

from blogtrawl.models.urls.sites import home_of
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import name_id, public_id
from blogtrawl.storage.packing import unpack_content
from blogtrawl.storage.records import UserError

ROWS = 25
NON_BLOG_SHOWN = 10
# A very large blog is described by what was fetched last.
MOST_PAGES = 5000
MOST_SIGHTINGS = 20_000
EXCERPT_CHARS = 200

Offset = Annotated[int, Meta(ge=0, le=10**9)]

_ORDERS = {
    "posts": "posts DESC, pages DESC, name",
    "pages": "pages DESC, name",
    "share": "1.0 * blog_pages / pages, name",
    "fetched": "last_fetched_at DESC",
    "name": "name",
}
_AMONG = {"blogs": "blog_pages > 0", "others": "blog_pages = 0 AND pages > 0"}

_PAGES = """
    SELECT seq, id, url, is_feed, folded_id, label, kind, label_source, score, heuristic_label, heuristic_rule, lang
    FROM pages WHERE site_id = ? AND duplicate_of IS NULL ORDER BY seq DESC LIMIT ?
"""
_SIGHTINGS = """
    SELECT published, entries.id, seq, position FROM json_each(?) AS wanted CROSS JOIN entries ON seq = wanted.value
    WHERE position BETWEEN ? AND ? LIMIT ?
"""


class Search(Struct):
    text: Annotated[str, Meta(max_length=300)] = ""
    order: Literal["posts", "pages", "share", "fetched", "name"] = "posts"
    among: Literal["blogs", "others"] = "blogs"  # a blog that was missed is among the others
    offset: Offset = 0


class Visit(Struct):
    site: str
    offset: Offset = 0


class EntrySighting(NamedTuple):
    published: str | None
    id: int
    seq: int
    position: int


def search_blogs(folder: Folder, search: Search) -> dict[str, Any]:
    matches, pattern = _condition(search.text)
    found = f"FROM sites WHERE {_AMONG[search.among]} AND ({matches})"
    query = f"""SELECT name AS site, title, platform, pages, blog_pages, posts, last_fetched_at {found}
        ORDER BY {_ORDERS[search.order]} LIMIT {ROWS} OFFSET {search.offset}"""
    with closing(folder.read()) as stored:
        rows = [dict(row) for row in stored.execute(query, {"pattern": pattern})]
        if 0 < len(rows) < ROWS or not (rows or search.offset):  # the last of them, so no second scan is needed
            total = search.offset + len(rows)
        else:
            total = stored.execute(f"SELECT count(*) {found}", {"pattern": pattern}).fetchone()[0]
    return {"total": total, "step": ROWS, "blogs": rows}


def _condition(text: str) -> tuple[str, str]:
    """SQL that finds the text, and its pattern. LIKE ignores case in ASCII only, so GLOB gets both cases spelled."""
    text = text.strip().rpartition("://")[2].removeprefix("www.").rstrip("/")
    if not text:
        return "TRUE", ""
    if text.isascii():
        escaped = re.sub(r"[%_^]", r"^\g<0>", text)
        return "name LIKE :pattern ESCAPE '^' OR title LIKE :pattern ESCAPE '^'", f"%{escaped}%"
    spelled = (f"[{each.lower()}{each.upper()}]" if each.isalpha() or each in "*?[" else each for each in text)
    return "title GLOB :pattern", f"*{''.join(spelled)}*"


def show_blog(folder: Folder, visit: Visit) -> dict[str, Any]:
    with closing(folder.read()) as stored:
        stored.execute("BEGIN")
        site = stored.execute("SELECT * FROM sites WHERE id = ?", (name_id(visit.site),)).fetchone()
        if site is None:
            raise UserError(f"This crawl holds no page of {visit.site}. It may have been blocked.")
        pages = stored.execute(_PAGES, (site["id"], MOST_PAGES)).fetchall()
        entries, is_cut = _entries(stored, pages)
        shown = [_describe(stored, entry) for entry in entries[visit.offset : visit.offset + ROWS]]
    return {name: site[name] for name in ("title", "feed", "platform", "pages", "blog_pages", "posts")} | {
        "site": site["name"],
        "home": home_of(site["name"]),
        "is_partial": is_cut or len(pages) == MOST_PAGES,
        "months": Counter(entry.published[:7] for entry in entries if entry.published),
        "total": len(entries),
        "step": ROWS,
        "entries": shown,
        "evidence": _evidence([page for page in pages if not page["is_feed"]]),
        "non_blog": _non_blog(pages),
    }


def _entries(stored: sqlite3.Connection, pages: list[sqlite3.Row]) -> tuple[list[EntrySighting], bool]:
    """Each entry once, newest first, from its own page where that was fetched. Also whether the bound was met."""

    def sightings(seqs: list[int], first: int, last: int) -> list[EntrySighting]:
        return [
            EntrySighting(*row) for row in stored.execute(_SIGHTINGS, (json.dumps(seqs), first, last, MOST_SIGHTINGS))
        ]

    listed = sightings([page["seq"] for page in pages if page["is_feed"] or page["kind"] == "index"], 1, MOST_SIGHTINGS)
    posts = sightings([page["seq"] for page in pages if page["kind"] == "post" and not page["is_feed"]], 0, 0)
    not_blog = {page["folded_id"] for page in pages if page["label"] != "blog" and not page["is_feed"]}
    entries = {entry.id: entry for entry in listed if entry.id not in not_blog} | {entry.id: entry for entry in posts}
    return sorted(entries.values(), key=lambda entry: entry.published or "", reverse=True), len(
        listed
    ) == MOST_SIGHTINGS


def _describe(stored: sqlite3.Connection, sighting: EntrySighting) -> dict[str, Any]:
    query = "SELECT id, url, content FROM pages JOIN bodies USING (seq) WHERE seq = ?"
    page_id, url, packed = stored.execute(query, (sighting.seq,)).fetchone()
    content = unpack_content(packed)
    listed = content.listed[sighting.position - 1] if sighting.position else None
    entry = listed or content
    return {
        "title": entry.title,
        "published": sighting.published,
        "excerpt": entry.text[:EXCERPT_CHARS],
        "url": (listed and listed.url) or url,
        "page": None if listed else public_id(page_id),
    }


def _non_blog(pages: list[sqlite3.Row]) -> list[dict[str, Any]]:
    """Those that came closest to being labelled blog."""
    others = [page for page in pages if page["label"] != "blog" and not page["is_feed"]]
    closest = sorted(others, key=lambda page: page["score"] or 0, reverse=True)[:NON_BLOG_SHOWN]
    return [{"page": public_id(page["id"]), "url": page["url"], "score": page["score"]} for page in closest]


def _evidence(pages: list[sqlite3.Row]) -> dict[str, Any]:
    blog_pages = [page for page in pages if page["label"] == "blog"]
    scored = [page for page in blog_pages if page["score"] is not None]
    by_score = sorted(scored, key=lambda page: page["score"]) or blog_pages
    return {
        "pages": len(pages),
        "blog_pages": len(blog_pages),
        "sources": Counter(page["label_source"] for page in blog_pages),
        "mean_score": sum(page["score"] for page in scored) / len(scored) if scored else None,
        "heuristic_agrees": sum(page["heuristic_label"] == "blog" for page in blog_pages),
        "rules": Counter(page["heuristic_rule"] for page in blog_pages).most_common(3),
        "languages": [lang for lang, _ in Counter(page["lang"] for page in blog_pages).most_common(3) if lang],
        "typical_page": public_id(by_score[len(by_score) // 2]["id"]) if by_score else None,
    }
