"""What a crawl has been doing lately."""

import sqlite3

from msgspec import Struct

from blogtrawl.storage.queries.stored import read_column


class BusySite(Struct):
    site: str
    recent: int  # how many of the latest pages are its
    pages: int
    posts: int


def read_running_totals(stored: sqlite3.Connection) -> list[sqlite3.Row]:
    """The oldest first."""
    return stored.execute("SELECT * FROM history ORDER BY at").fetchall()


def read_growth_since(stored: sqlite3.Connection, moment: float) -> list[tuple[float, int, int]]:
    """The time, the pages and the posts, the oldest first."""
    return stored.execute("SELECT at, pages, posts FROM history WHERE at > ? ORDER BY at", (moment,)).fetchall()


def busiest_sites(stored: sqlite3.Connection, latest_pages: int, most: int) -> list[BusySite]:
    query = """
        SELECT name, recent, pages, posts FROM (
            SELECT site_id, count(*) AS recent FROM (SELECT site_id FROM pages ORDER BY seq DESC LIMIT ?)
            GROUP BY site_id
        ) JOIN sites ON id = site_id ORDER BY recent DESC, name LIMIT ?
    """
    return [BusySite(*row) for row in stored.execute(query, (latest_pages, most))]


def first_blocks(stored: sqlite3.Connection, most: int) -> list[str]:
    return read_column(stored, "SELECT name FROM blocked_sites LIMIT ?", most)
