"""A block names one site, such as `ann.github.io`, or every site under a domain, as `*.github.io` does."""

import sqlite3
from collections.abc import Container, Iterable

from blogtrawl.storage.ids import name_id

ALL_UNDER = "*."


def is_blocked(site: str, blocks: Container[str]) -> bool:
    domain = site.partition("/")[0]
    while domain and ALL_UNDER + domain not in blocks:
        domain = domain.partition(".")[2]
    return bool(domain) or site in blocks


def read_blocks(stored: sqlite3.Connection) -> set[str]:
    return {name for (name,) in stored.execute("SELECT name FROM blocked_sites")}


def covered_sites(block: str) -> tuple[str, object]:
    """A query for the rows of `sites` that the block covers, and its one parameter."""
    if block.startswith(ALL_UNDER):
        return "SELECT * FROM main.sites WHERE '.' || substr(name, 1, instr(name || '/', '/') - 1) GLOB ?", block
    return "SELECT * FROM main.sites WHERE id = ?", name_id(block)


def weigh(stored: sqlite3.Connection, block: str) -> tuple[int, int]:
    """How many sites with pages the block covers, and how many pages."""
    query, parameter = covered_sites(block)
    sites, pages = stored.execute(f"SELECT count(*), sum(pages) FROM ({query}) WHERE pages", (parameter,)).fetchone()
    return sites, pages or 0


def urls_of(stored: sqlite3.Connection, site: str) -> Iterable[str]:
    return (url for (url,) in stored.execute("SELECT url FROM pages WHERE site_id = ?", (name_id(site),)))


def hide(stored: sqlite3.Connection, blocks: Iterable[str]) -> None:
    """Take the sites out of this connection's sight. A temporary view goes before the table of the same name."""
    stored.execute("CREATE TEMP TABLE hidden (id INTEGER PRIMARY KEY)")
    for query, parameter in map(covered_sites, blocks):
        stored.execute(f"INSERT OR IGNORE INTO hidden SELECT id FROM ({query})", (parameter,))
    stored.execute("CREATE TEMP VIEW sites AS SELECT * FROM main.sites WHERE id NOT IN hidden")
    stored.execute("CREATE TEMP VIEW pages AS SELECT * FROM main.pages WHERE site_id NOT IN hidden")
