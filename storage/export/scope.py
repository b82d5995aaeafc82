"""How much of a folder a snapshot copies: all of it, or what bears on a few sites, which indexes find."""

from typing import NamedTuple


class Scope(NamedTuple):
    """Statements to run first, and a condition on each kind of row."""

    preparing: tuple[str, ...] = ()
    pages: str = "TRUE"
    copies: str = "TRUE"
    redirects: str = "TRUE"
    sites: str = "TRUE"


_ASKED_FOR = "(SELECT value FROM json_each(:site_ids))"
# An entry that the site lists is another site's if its own page is stored there.
_NEAR_PAGES = f"""
    CREATE TABLE near_pages AS
    WITH own AS (SELECT seq FROM crawl.pages WHERE site_id IN {_ASKED_FOR}),
    listed_pages AS (
        SELECT seq, duplicate_of FROM crawl.pages WHERE folded_id IN (SELECT id FROM crawl.entries WHERE seq IN own)
    )
    SELECT seq FROM own
    UNION SELECT seq FROM listed_pages
    UNION SELECT seq FROM crawl.pages WHERE id IN (SELECT duplicate_of FROM listed_pages)
"""
# Every chain of redirects that ends at one of the pages' origins. "0" is the character after "/".
_NEAR_REDIRECTS = """
    CREATE TABLE near_redirects AS
    WITH RECURSIVE origins AS (
        SELECT DISTINCT substr(url, 1, 7 + instr(substr(url, 9), '/')) AS origin
        FROM crawl.pages WHERE seq IN near_pages
    ),
    chains AS (
        SELECT id, url FROM origins CROSS JOIN crawl.urls
        WHERE fate = 'redirected' AND detail >= origin || '/' AND detail < origin || '0'
        UNION SELECT urls.id, urls.url FROM chains CROSS JOIN crawl.urls
        WHERE fate = 'redirected' AND detail = chains.url
    )
    SELECT id FROM chains
"""

WHOLE = Scope()
FEW_SITES = Scope(
    preparing=("DROP TABLE IF EXISTS near_pages", "DROP TABLE IF EXISTS near_redirects", _NEAR_PAGES, _NEAR_REDIRECTS),
    pages="seq IN near_pages",
    copies="copy.seq IN near_pages",
    redirects="id IN near_redirects",
    sites=f"id IN {_ASKED_FOR}",
)
