"""One URL's rows, for telling what became of it."""

import json
import sqlite3
from collections.abc import Iterable

from msgspec import Struct

from blogtrawl.storage.records import AuthorType, Kind, Label, UserLabel
from blogtrawl.storage.rows import ArchiveRow

LABELS_OF_OWNERS = """SELECT address AS url, label, kind, author_type FROM wide_labels
    WHERE owner IN (SELECT value FROM json_each(?))"""


class KnownUrl(Struct):
    id: int
    url: str
    fate: str
    detail: str | None
    depth: int
    parent_id: int | None
    host_problem: str | None
    host_ready_at: float | None


class PageLabels(Struct):
    url: str
    label: Label
    kind: Kind | None
    label_source: str
    model: str | None
    model_label: Label | None
    score: float | None
    heuristic_label: Label
    heuristic_rule: str
    promising: bool
    user_label: Label | None
    user_author_type: AuthorType | None
    wide_label: Label | None
    is_whole: bool
    joined_to: int | None


_URLS = """SELECT urls.id, url, fate, detail, depth, parent_id, problem, ready_at
    FROM urls LEFT JOIN hosts ON hosts.id = host_id"""


def read_url(stored: sqlite3.Connection, url_id: int | None) -> KnownUrl | None:
    row = stored.execute(f"{_URLS} WHERE urls.id = ?", (url_id,)).fetchone()
    return KnownUrl(*row) if row else None


def nearest_to_seeds(stored: sqlite3.Connection, most: int) -> list[KnownUrl]:
    return [KnownUrl(*row) for row in stored.execute(f"{_URLS} ORDER BY depth, hops LIMIT ?", (most,))]


def pages_spelled(stored: sqlite3.Connection, folded_id: int) -> list[int]:
    return [row[0] for row in stored.execute("SELECT id FROM pages WHERE folded_id = ? AND in_corpus", (folded_id,))]


def read_labels(stored: sqlite3.Connection, page_id: int) -> PageLabels | None:
    query = f"SELECT {', '.join(PageLabels.__struct_fields__)} FROM pages WHERE id = ? AND in_corpus"
    row = stored.execute(query, (page_id,)).fetchone()
    return PageLabels(*row) if row else None


def read_wide_labels(stored: sqlite3.Connection, owners: Iterable[str]) -> list[UserLabel]:
    return [UserLabel(*row) for row in stored.execute(LABELS_OF_OWNERS, (json.dumps(list(owners)),))]


def read_all_labels(stored: sqlite3.Connection) -> tuple[dict[int, Label], list[UserLabel]]:
    """The labels of single pages by id, and the wide ones."""
    wide = [UserLabel(*row) for row in stored.execute("SELECT address, label, kind, author_type FROM wide_labels")]
    return dict(stored.execute("SELECT id, label FROM user_labels")), wide


def read_archive(stored: sqlite3.Connection, site_id: int) -> tuple[ArchiveRow, int] | None:
    """With the number of posts that were delivered in bulk."""
    query = """SELECT *, (SELECT count(*) FROM listed_posts WHERE site_id = ?1 AND state = 'delivered')
        FROM archives WHERE site_id = ?1"""
    row = stored.execute(query, (site_id,)).fetchone()
    return (ArchiveRow(*row[:-1]), row[-1]) if row else None
