"""Blogs as records, summed up from the chosen pages and entries of each site."""

import re
import sqlite3
from collections.abc import Iterator
from typing import Any

from blogtrawl.storage.export.coverage import coverage_of
from blogtrawl.storage.export.records import BlogRecord
from blogtrawl.storage.ids import public_id
from blogtrawl.storage.packing import unpack_content
from blogtrawl.storage.queries.sites import FRONT_RANK

_COMMONEST = """
    SELECT site_id, {0}, max(times)
    FROM (SELECT site_id, {0}, count(*) AS times FROM kept WHERE {0} NOT NULL GROUP BY site_id, {0}) GROUP BY site_id
"""

IS_ENTRY = "(position > 0 OR kind IS 'post')"

_BLOGS = f"""
    WITH kept AS (
        SELECT chosen.site_id, lang, author_type, position = 0 AND kind IS 'post' AS is_post,
               {IS_ENTRY} AS is_entry, substr(chosen.published, 1, 10) AS day
        FROM chosen CROSS JOIN pages USING (key) WHERE dropped IS NULL
    ),
    blog AS (
        SELECT site_id, sum(is_post) AS posts, sum(is_entry) AS entries,
               min(day) FILTER (WHERE is_entry) AS first, max(day) FILTER (WHERE is_entry) AS latest
        FROM kept GROUP BY site_id
    ),
    langs AS ({_COMMONEST.format("lang")}),
    author_types AS ({_COMMONEST.format("author_type")}),
    -- The front page, and the share of the blog that lies under it.
    shortest AS (
        SELECT site_id, key AS front_key, url AS front, min({FRONT_RANK}),
               kind = 'index' AND url NOT GLOB '*://*/[0-9]*' AS may_be_home  -- /2021/ and /page/2 are archives
        FROM pages WHERE kind NOT NULL GROUP BY site_id
    ),
    fronts AS (
        SELECT site_id, front_key, front, may_be_home AND avg(instr(url, front) = 1) >= 0.5 AS is_home
        FROM pages CROSS JOIN shortest USING (site_id) WHERE kind NOT NULL GROUP BY site_id
    )
    SELECT id, front, is_home, content, name, title, feed, platform, lang, author_type, posts, entries, first, latest,
           (SELECT group_concat(target, ' ') FROM cited_blogs WHERE source = +name)
    FROM blog JOIN sites ON id = site_id JOIN fronts USING (site_id) JOIN bodies ON key = front_key
    LEFT JOIN langs USING (site_id) LEFT JOIN author_types USING (site_id)
    ORDER BY name
"""


def read_blogs(database: sqlite3.Connection) -> Iterator[BlogRecord]:
    for site_id, front, is_home, content, site, title, *facts, targets in database.execute(_BLOGS):
        url = front if is_home else _root(front, site)
        title = unpack_content(content).site_title or title
        fields: list[Any] = [public_id(site_id), url, site, title, *facts, sorted((targets or "").split())]
        fields.append(coverage_of(database, site))
        yield BlogRecord(*fields)


def _root(url: str, site: str) -> str:
    """The top of the site, at the address that the crawl saw it use, which may be a blog's second one."""
    scheme, _, host, rest = url.split("/", 3)
    name, _, path = site.partition("/")
    if f".{name}" in f".{host}":
        return f"{scheme}//{host}/{path}"
    in_path = re.match(rf"(?:.*?[/@~])??{re.escape(name.partition('.')[0])}(?![^/?])", rest, re.IGNORECASE)
    return f"{scheme}//{host}/{in_path[0]}" if in_path else f"{scheme}//{name}/{path}"
