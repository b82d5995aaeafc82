"""A private copy of what an export needs, so that it is consistent and never holds a crawl's WAL back for long.

Each folder is read in one transaction of plain sequential copies. All sorting and writing happens afterwards, however
slowly. The copy is SQLite's unnamed temporary file, which the system frees however the process ends.
"""

import json
import sqlite3
from collections.abc import Sequence
from typing import Any, Literal

from blogtrawl.storage.export import conditions
from blogtrawl.storage.export.filters import Filters
from blogtrawl.storage.folder import BUSY_SECONDS, Folder
from blogtrawl.storage.records import UserError

Bodies = Literal["none", "content", "sources"]

# A row's key is its `seq` (or its id, for a dictionary) with the number of its folder in the bits above.
FOLDER_SHIFT = 48

_TABLES = """
    PRAGMA page_size = 32768;
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -32000;

    CREATE TABLE pages (
        key INTEGER PRIMARY KEY, id, folded_id, url, site_id, site, fetched_at, is_feed, lang, published, length,
        noindex, noai, tdm_reserved, content_signal, licence,
        heuristic_label, heuristic_kind, heuristic_rule, promising,
        label, kind, author_type, label_source, model, score, spam,
        withheld,  -- the author's wish that keeps it out
        filtered   -- the user's filter that does
    );
    CREATE TABLE listed (key, position, id, complete, length, published, PRIMARY KEY (key, position)) WITHOUT ROWID;
    CREATE TABLE bodies (key INTEGER PRIMARY KEY, content, dictionary_id, source);
    CREATE TABLE dictionaries (folder, id, body, PRIMARY KEY (folder, id));
    CREATE TABLE sites (id INTEGER PRIMARY KEY, name, title, feed, platform);
    CREATE TABLE site_links (source_id, target_id, PRIMARY KEY (source_id, target_id)) WITHOUT ROWID;
    CREATE TABLE seeded (site_id INTEGER PRIMARY KEY);
    CREATE TABLE redirects (url, target);
    CREATE TABLE aliases (id INTEGER PRIMARY KEY, target);  -- folded ids of addresses that lead to another page
"""

_PAGES = """
    SELECT :base + seq, pages.id, folded_id, url, site_id, sites.name AS site, fetched_at, 0, lang, published, length,
           noindex, noai, tdm_reserved, content_signal, licence,
           heuristic_label, heuristic_kind, heuristic_rule, promising,
           label, kind, author_type, label_source, model, score, spam
    FROM crawl.pages CROSS JOIN crawl.sites ON sites.id = site_id
    WHERE in_corpus
"""

# A feed has no label and no meta tags of its own. It takes after the blog pages of its site, so that it cannot hand
# out what they opted out of. The earlier state of an index page is kept as a feed.
_FEEDS = f"""
    WITH blog AS MATERIALIZED (
        SELECT site_id, min(noindex) AS noindex, max(noai) AS noai, max(tdm_reserved) AS tdm_reserved,
               max(iif({conditions.REFUSES_TRAINING}, content_signal, NULL)) AS content_signal,
               iif(count(DISTINCT coalesce(licence, '')) = 1, max(licence), NULL) AS licence,
               iif(count(DISTINCT lang) = 1, max(lang), NULL) AS lang,
               iif(count(DISTINCT author_type) = 1, max(author_type), NULL) AS author_type,
               avg(spam) AS spam
        FROM crawl.pages
        WHERE site_id IN (SELECT site_id FROM feed) AND in_corpus AND label = 'blog'
        GROUP BY site_id
    ),
    feed AS MATERIALIZED (SELECT * FROM crawl.pages WHERE is_feed)
    SELECT :base + seq, feed.id, folded_id, url, site_id, sites.name AS site, fetched_at, 1,
           coalesce(feed.lang, blog.lang) AS lang, NULL, 0,
           feed.noindex OR blog.noindex AS noindex, feed.noai OR blog.noai AS noai,
           feed.tdm_reserved OR blog.tdm_reserved AS tdm_reserved,
           coalesce(blog.content_signal, feed.content_signal) AS content_signal,
           coalesce(feed.licence, blog.licence) AS licence,
           'blog', NULL, 'feed-of-a-blog', 1,
           'blog' AS label, NULL AS kind, blog.author_type AS author_type, 'heuristic' AS label_source,
           NULL, NULL AS score, blog.spam AS spam
    FROM feed JOIN blog USING (site_id) JOIN crawl.sites ON sites.id = site_id
"""

_SITES_AND_ADDRESSES = (
    "INSERT OR IGNORE INTO main.sites SELECT id, name, title, feed, platform FROM crawl.sites WHERE blog_pages",
    "INSERT INTO redirects SELECT url, detail FROM crawl.urls WHERE fate = 'redirected' AND detail LIKE 'http%://%'",
    """INSERT OR IGNORE INTO aliases
       SELECT copy.folded_id, original.folded_id
       FROM crawl.pages AS copy CROSS JOIN crawl.pages AS original ON original.id = copy.duplicate_of
       WHERE copy.duplicate_of NOT NULL AND copy.folded_id != original.folded_id""",
)

_LISTED = """
    INSERT INTO listed
    SELECT key, position, entries.id, complete, entries.length, entries.published
    FROM main.pages CROSS JOIN crawl.entries ON seq = key - :base AND position > 0
    WHERE key > :base AND (kind = 'index' OR is_feed)
"""

_BODIES = """
    INSERT INTO main.bodies
    SELECT key, content, {source}
    FROM main.pages CROSS JOIN crawl.bodies ON seq = key - :base
    WHERE key > :base AND withheld IS NULL AND filtered IS NULL AND (label = 'blog' OR NOT :blogs_only)
"""

_DICTIONARIES = f"""
    INSERT INTO main.dictionaries
    SELECT :base >> {FOLDER_SHIFT}, id, body FROM crawl.dictionaries
    WHERE id IN (SELECT dictionary_id FROM main.bodies WHERE key > :base)
"""


class Snapshot:
    """`of_blogs` adds feeds and the links between sites, and leaves out the bodies of non-blogs."""

    def __init__(self, folders: Sequence[Folder], filters: Filters, bodies: Bodies, of_blogs: bool) -> None:
        self.settings: list[dict[str, Any]] = []
        self.database = sqlite3.connect(
            "", uri=True, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        self.database.executescript(_TABLES)
        values = conditions.parameters(filters) | {"blogs_only": of_blogs}
        statements = _copying(filters, bodies, of_blogs)
        try:
            for number, folder in enumerate(folders):
                self._copy(folder, statements, values | {"base": number << FOLDER_SHIFT})
        except BaseException as error:
            self.database.close()
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
                raise UserError(
                    "There is no room for the export's temporary copy. Set SQLITE_TMPDIR to a folder on a larger disk."
                ) from None
            raise

    def _copy(self, folder: Folder, statements: list[str], values: dict[str, object]) -> None:
        execute = self.database.execute
        execute("ATTACH ? AS crawl", (f"{folder.crawl_file.resolve().as_uri()}?mode=ro",))
        execute("BEGIN")
        for statement in statements:
            execute(statement, values)
        self.settings += [json.loads(row[0]) for row in execute("SELECT value FROM meta WHERE key = 'settings'")]
        execute("COMMIT")
        execute("DETACH crawl")


def _copying(filters: Filters, bodies: Bodies, of_blogs: bool) -> list[str]:
    judged = (
        f"INSERT INTO main.pages SELECT *, {conditions.against_wishes(filters)}, {conditions.against_page(filters)}"
    )
    statements = ["INSERT OR IGNORE INTO seeded SELECT site_id FROM crawl.seeds", f"{judged} FROM ({_PAGES})"]
    if of_blogs:
        statements.append(f"{judged} FROM ({_FEEDS})")
        statements.append("INSERT OR IGNORE INTO main.site_links SELECT * FROM crawl.site_links")
    statements += [*_SITES_AND_ADDRESSES, _LISTED]
    if bodies == "content":
        statements.append(_BODIES.format(source="NULL, NULL"))
    elif bodies == "sources":
        statements += [_BODIES.format(source="dictionary_id, source"), _DICTIONARIES]
    return statements
