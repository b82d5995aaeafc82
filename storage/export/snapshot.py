"""A private copy of what an export needs, so that it is consistent and never holds a crawl's WAL back for long.

Each folder is read in one transaction of plain sequential copies. All sorting and writing happens afterwards, however
slowly. The copy is SQLite's unnamed temporary file, which the system frees however the process ends.
"""

import json
import sqlite3
from collections.abc import Collection, Sequence
from typing import Any

from blogtrawl.storage.export import scope
from blogtrawl.storage.export.choosing import conditions
from blogtrawl.storage.export.choosing.withholding import Rule, rule_across, rule_on_listed
from blogtrawl.storage.export.citations import is_list_page
from blogtrawl.storage.export.filters import Filters
from blogtrawl.storage.export.records import Unit
from blogtrawl.storage.folder import BUSY_SECONDS, Folder, read_only_uri
from blogtrawl.storage.records import OptOut, UserError

# A row's key is its `seq` (or its id, for a dictionary) with the number of its folder in the bits above.
FOLDER_SHIFT = 48
_STRAY_BASE = 1 << FOLDER_SHIFT - 1  # within a folder's keys, those of feeds whose blogs lie in other folders

# Columns that are joined have a type: SQLite uses no index between a typed column and an untyped one.
_TABLES = """
    PRAGMA page_size = 32768;
    PRAGMA journal_mode = OFF;
    PRAGMA cache_size = -32000;
    PRAGMA threads = 2;  -- for sorting

    CREATE TABLE pages (
        key INTEGER PRIMARY KEY, id INT, folded_id INT, url, site_id INT, site, fetched_at, is_feed,
        lang, published, length, noindex, noai, tdm_reserved, content_signal, licence,
        heuristic_label, heuristic_kind, heuristic_rule, promising,
        label, kind, author_type, label_source, model, score, spam, is_whole, joined_to INT,
        way,       -- a feed's own `heuristic_rule`
        hidden,
        wish,      -- the author's wish that keeps it out by default
        withheld,  -- the one that does so under these filters
        filtered   -- the user's filter that does
    );
    CREATE TABLE listed (
        key INT, position INT, id INT, complete, length, published, lang, withheld, PRIMARY KEY (key, position)
    ) WITHOUT ROWID;
    CREATE TABLE rulings (id INTEGER PRIMARY KEY, opt_out, hidden, signals);  -- made anew, for several folders
    CREATE TABLE bodies (key INTEGER PRIMARY KEY, content, dictionary_id, source);
    CREATE TABLE commented (key INTEGER PRIMARY KEY, folded_id INT, url, site_id INT, fetched_at, withheld, content);
    CREATE TABLE feeds (site_id INT, url, content);  -- a few of each blog, which show where its posts begin and end
    CREATE TABLE dictionaries (folder, id, body, PRIMARY KEY (folder, id));
    CREATE TABLE sites (id INTEGER PRIMARY KEY, name, title, platform, feed);
    CREATE TABLE cited_blogs (source, target, PRIMARY KEY (source, target)) WITHOUT ROWID;
    CREATE TABLE held (id INTEGER PRIMARY KEY);  -- the folded ids of posts with a text, and of lists
    CREATE TABLE sketches (key INT, position INT, digest, bands, pointers);  -- see copies/
    CREATE TABLE copies (
        id INTEGER PRIMARY KEY,  -- an entry's, or a page's folded id
        family INT, place INT,   -- the original's place is 0
        site, original INT,
        inherits                 -- the site whose opt-out it does
    );
    CREATE TABLE unread (site_id INTEGER PRIMARY KEY);  -- their texts do not bear on the export
    CREATE TABLE seeded (site_id INTEGER PRIMARY KEY);
    CREATE TABLE redirects (url, target);
    CREATE TABLE locked (url);
    CREATE TABLE withdrawn (id INTEGER PRIMARY KEY, reason);  -- the posts that an API no longer shows
    CREATE TABLE aliases (id INTEGER PRIMARY KEY, target INT);  -- folded ids of addresses that lead to another page
"""

# Most sightings are of posts that are held, and so can never be an entry's fullest form. Some feeds announce a
# list of posts as if it were one.
_LEAST_LISTED = 3  # an index with fewer entries may be a post that was misjudged
_HELD = f"""
    INSERT OR IGNORE INTO held
    SELECT folded_id FROM main.pages WHERE key > :base AND CASE kind
        WHEN 'post' THEN length > 0
        WHEN 'index' THEN EXISTS (SELECT 1 FROM crawl.entries WHERE seq = key - :base AND position = {_LEAST_LISTED})
    END
"""
_NOT_HELD = "+entries.id NOT IN held"

_RULED = """
    SELECT pages.*, coalesce(anew.hidden, pages.hidden) AS ruled_hidden,
           iif(anew.id IS NULL, withheld, coalesce(anew.opt_out, iif(anew.hidden, 'noindex', NULL))) AS ruled_withheld,
           iif(anew.id IS NULL, pages.signals, anew.signals) AS ruled_signals
    FROM crawl.pages LEFT JOIN rulings AS anew USING (id)
"""

_PAGES = f"""
    SELECT :base + seq, pages.id, folded_id, url, site_id, sites.name AS site, fetched_at, 0, lang, published, length,
           ruled_hidden, noai, tdm_reserved, ruled_signals, licence,
           heuristic_label, heuristic_kind, heuristic_rule, promising,
           label, kind, author_type, label_source, model, score, spam, is_whole, joined_to, NULL,
           ruled_hidden AS hidden, ruled_withheld AS withheld
    FROM ({_RULED}) AS pages CROSS JOIN crawl.sites ON sites.id = site_id
    WHERE in_corpus AND {{of_pages}}
"""

# A feed has no label and no meta tags of its own, so it takes after the blog pages of its site. The earlier state of
# an index page is kept as a feed.
_FEEDS = f"""
    WITH blog AS MATERIALIZED (
        SELECT site_id, min(noindex) AS noindex, max(noai) AS noai, max(tdm_reserved) AS tdm_reserved,
               max(iif(wish = '{OptOut.CONTENT_SIGNAL}', content_signal, NULL)) AS content_signal,
               iif(min(coalesce(licence, '')) = max(licence), max(licence), NULL) AS licence,
               iif(min(lang) = max(lang), max(lang), NULL) AS lang,
               iif(min(author_type) = max(author_type), max(author_type), NULL) AS author_type,
               avg(spam) AS spam
        FROM main.pages
        WHERE {{of_blogs}} AND label = 'blog' AND site_id IN (SELECT site_id FROM feed)
        GROUP BY site_id
    ),
    feed AS MATERIALIZED (
        SELECT * FROM ({_RULED}) AS pages
        WHERE is_feed AND EXISTS (SELECT 1 FROM crawl.entries WHERE seq = pages.seq AND position > 0 AND {_NOT_HELD})
          AND {{of_feeds}} AND NOT EXISTS (
              SELECT 1 FROM crawl.archives WHERE archives.site_id = pages.site_id
                AND (heuristic_rule = 'api' AND NOT is_proven OR heuristic_rule = 'feed-page' AND stage = 'refused'))
    )
    SELECT :base + seq, feed.id, folded_id, url, site_id, sites.name AS site, fetched_at, 1,
           coalesce(feed.lang, blog.lang) AS lang, NULL, 0,
           ruled_hidden OR blog.noindex, feed.noai OR blog.noai AS noai,
           feed.tdm_reserved OR blog.tdm_reserved AS tdm_reserved,
           coalesce(blog.content_signal, ruled_signals) AS content_signal,
           coalesce(feed.licence, blog.licence) AS licence,
           'blog', NULL, 'feed-of-a-blog', 1,
           'blog' AS label, NULL AS kind, blog.author_type AS author_type, 'heuristic' AS label_source,
           NULL, NULL AS score, blog.spam AS spam, TRUE, NULL, feed.heuristic_rule,
           ruled_hidden OR blog.noindex AS hidden,
           coalesce(ruled_withheld, iif(blog.noindex, 'noindex', NULL)) AS withheld
    FROM feed JOIN blog USING (site_id) JOIN crawl.sites ON sites.id = site_id
"""

# A feed that was read beats one that a page only names, which may be a dead link.
_SITES = """
    INSERT OR IGNORE INTO main.sites
       SELECT id, name, title, platform, coalesce(
           (SELECT iif(max(url = sites.feed), sites.feed, min(url)) FROM crawl.pages
            WHERE site_id = sites.id AND is_feed AND heuristic_rule = 'feed'),
           feed)
       FROM crawl.sites WHERE blog_pages AND {sites}
"""

_ADDRESSES = (
    "INSERT INTO locked SELECT url FROM crawl.urls WHERE fate = 'locked'",
    """INSERT OR IGNORE INTO withdrawn
       SELECT id, state FROM crawl.archives CROSS JOIN crawl.listed_posts USING (site_id)
       WHERE state = 'locked' OR state = 'deleted' AND NOT :include_opted_out""",
    """INSERT INTO redirects
       SELECT url, detail FROM crawl.urls WHERE fate = 'redirected' AND +detail LIKE 'http%://%' AND {redirects}""",
    """INSERT OR IGNORE INTO aliases
       SELECT copy.folded_id, original.folded_id
       FROM crawl.pages AS copy CROSS JOIN crawl.pages AS original ON original.id = copy.duplicate_of
       WHERE copy.duplicate_of NOT NULL AND copy.folded_id != original.folded_id AND {copies}""",
)

_LISTED = """
    INSERT INTO listed
    SELECT key, position, entries.id, complete, entries.length, entries.published,
           coalesce(entries.lang, pages.lang), NULL
    FROM main.pages CROSS JOIN crawl.entries ON seq = key - :base AND position > 0
    WHERE key > :base AND (kind = 'index' OR is_feed) AND {wanted}
"""

_BODIES = """
    INSERT INTO main.bodies
    SELECT key, content, {source}
    FROM main.pages CROSS JOIN crawl.bodies ON seq = key - :base
    WHERE key > :base AND ({wanted} OR joined_to NOT NULL)
"""
_PASSING = "withheld IS NULL AND filtered IS NULL"
# What is left out is still needed: it teaches its blog's template, and it may be the original of what stays.
_MAY_BE_COPIED = "kind IS NULL AND wish != 'noindex'"
_OF_BLOGS = f"(label = 'blog' OR {_MAY_BE_COPIED})"
_WITH_ENTRIES = f"(kind = 'post' OR {_MAY_BE_COPIED} OR EXISTS (SELECT 1 FROM listed WHERE listed.key = pages.key))"
_OF_PAGES = "TRUE"
_MAY_BE_LISTED = "label != 'blog'"  # even where no blog page is in sight, since another folder may hold them
_UNITS_OF_BLOGS = ("entries", "blogs")
_WANTED_BODIES = {"pages": _OF_PAGES, "links": _OF_PAGES, "blogs": _OF_BLOGS, "entries": _WITH_ENTRIES}

_TEACHING_FEEDS = """
    INSERT INTO feeds
    SELECT site_id, url, content FROM (
        SELECT seq, site_id, url, row_number() OVER (PARTITION BY site_id ORDER BY length(url), url, fetched_at DESC)
            AS place
        FROM crawl.pages WHERE is_feed AND heuristic_rule = 'feed' AND {of_feeds}
    ) CROSS JOIN crawl.bodies USING (seq) WHERE place <= 3
"""

# Copies count too, since a page of comments is a copy of its post. A noindex on one only sends search engines there.
_COMMENTED = f"""
    INSERT INTO commented
    SELECT :base + seq, folded_id, url, site_id, fetched_at,
           iif(:include_opted_out, NULL, nullif(ruled_withheld, 'noindex')), content
    FROM ({_RULED}) AS pages CROSS JOIN crawl.bodies USING (seq)
    WHERE has_comments AND heuristic_rule != 'refused' AND {{of_pages}}
"""

# Where a blogroll may stand: on a blog's front page, beside its latest post, or on a page of its own.
_WITH_BLOGROLLS = f"""
    REPLACE INTO main.bodies
    SELECT key, content, dictionary_id, source FROM (
        SELECT key, row_number() OVER (
            PARTITION BY site_id, kind, is_list_page(url)
            ORDER BY iif(kind = 'post', published, NULL) DESC, length(url), url
        ) AS place
        FROM main.pages
        WHERE key > :base AND NOT is_feed AND withheld IS NULL AND NOT {conditions.OF_OTHER_SITE}
          AND (kind NOT NULL OR is_list_page(url))
    ) CROSS JOIN crawl.bodies ON seq = key - :base WHERE place = 1
"""

_DICTIONARIES = f"""
    INSERT INTO main.dictionaries
    SELECT :base >> {FOLDER_SHIFT}, id, body FROM crawl.dictionaries
    WHERE id IN (SELECT dictionary_id FROM main.bodies WHERE key > :base)
"""


class Snapshot:
    def __init__(
        self,
        folders: Sequence[Folder],
        unit: Unit,
        filters: Filters,
        rule: Rule,
        with_sources: bool,
        with_blogrolls: bool,
        sites: Collection[int],
    ) -> None:
        self.settings: list[dict[str, Any]] = []
        self.database = sqlite3.connect(
            "", uri=True, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        self.database.executescript(_TABLES)
        values = conditions.parameters(filters) | {"site_ids": json.dumps(sorted(sites))}
        statements = _copying(unit, filters, with_sources, scope.FEW_SITES if sites else scope.WHOLE)
        if with_blogrolls:
            self.database.create_function("is_list_page", 1, lambda url: bool(is_list_page(url)))
            statements += [_WITH_BLOGROLLS, _DICTIONARIES]
        try:
            if len(folders) > 1:
                rule_across(self.database, folders, rule)
            for number, folder in enumerate(folders):
                self.settings += self._copy(folder, statements, values | {"base": number << FOLDER_SHIFT})
            if len(folders) > 1 and unit in _UNITS_OF_BLOGS:
                for number, folder in enumerate(folders):
                    base = (number << FOLDER_SHIFT) + _STRAY_BASE
                    self._copy(folder, _copying_stray_feeds(unit, filters), values | {"base": base})
            if not filters.include_opted_out:
                rule_on_listed(self.database, rule, with_teasers=unit != "entries" or filters.include_teasers)
        except BaseException as error:
            self.database.close()
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
                raise UserError(
                    "There is no room for the export's temporary copy. Set SQLITE_TMPDIR to a folder on a larger disk."
                ) from None
            raise

    def _copy(self, folder: Folder, statements: list[str], values: dict[str, object]) -> list[dict[str, Any]]:
        """Returns the folder's settings, if it has run."""
        execute = self.database.execute
        execute("ATTACH ? AS crawl", (read_only_uri(folder.crawl_file),))
        execute("BEGIN")
        for statement in statements:
            execute(statement, values)
        settings = [json.loads(row[0]) for row in execute("SELECT value FROM meta WHERE key = 'settings'")]
        execute("COMMIT")
        execute("DETACH crawl")
        return settings


def _adding(pages: str, filters: Filters) -> str:
    reasons = f"{conditions.against_wishes(filters)}, {conditions.against_page(filters)}"
    return f"INSERT INTO main.pages SELECT *, {reasons} FROM ({pages})"


def _copying_stray_feeds(unit: Unit, filters: Filters) -> list[str]:
    """In a cluster, a feed on another domain than its blog's may lie in another shard."""
    not_copied = f":base - {_STRAY_BASE} + seq NOT IN (SELECT key FROM main.pages)"
    return [
        _adding(_FEEDS.format(of_blogs="NOT is_feed", of_feeds=not_copied), filters),
        _LISTED.format(wanted=_NOT_HELD),
        _BODIES.format(source="NULL, NULL", wanted=_WANTED_BODIES[unit]),
    ]


def _copying(unit: Unit, filters: Filters, with_sources: bool, within: scope.Scope) -> list[str]:
    of_blogs = unit in _UNITS_OF_BLOGS
    statements = [*within.preparing, "INSERT OR IGNORE INTO seeded SELECT site_id FROM crawl.seeds"]
    statements.append(_adding(_PAGES.format(of_pages=within.pages), filters))
    if of_blogs:
        statements += [_HELD, _adding(_FEEDS.format(of_blogs="key > :base", of_feeds=within.pages), filters)]
    source = f"dictionary_id, iif({_PASSING}, source, NULL)" if with_sources else "NULL, NULL"
    statements += [each.format_map(within._asdict()) for each in _ADDRESSES]
    statements.append(_LISTED.format(wanted=_NOT_HELD if of_blogs else "TRUE"))
    wanted = f"({_WANTED_BODIES[unit]} OR {_MAY_BE_LISTED})" if filters.include_listed else _WANTED_BODIES[unit]
    statements.append(_BODIES.format(source=source, wanted=wanted))
    statements.append(_TEACHING_FEEDS.format(of_feeds=within.pages))
    if unit == "entries":
        statements.append(_COMMENTED.format(of_pages=within.pages))
    if with_sources:
        statements.append(_DICTIONARIES)
    if unit == "blogs":
        statements.append(_SITES.format(sites=within.sites))
    return statements
