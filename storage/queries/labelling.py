"""What labelling by hand asks of the stored pages, and of the users' labels and spot checks in the second file."""

import json
import sqlite3
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from blogtrawl.storage.labels import COUNT_LABELS
from blogtrawl.storage.queries.stored import read_column
from blogtrawl.storage.records import Label

_TO_LABEL = "in_corpus AND withheld IS NULL AND label_source != 'user'"


class PageToLabel(NamedTuple):
    id: int
    url: str
    label: Label  # the crawl's own
    judge: str  # a model's version or "heuristic"


class LabelledPage(NamedTuple):
    id: int
    url: str
    site: str
    user_label: Label
    heuristic_label: Label
    model_label: Label | None  # which no label of a user has moved
    model: str | None


def read_page_to_label(stored: sqlite3.Connection, page_id: int) -> PageToLabel | None:
    query = """SELECT id, url, coalesce(model_label, heuristic_label), coalesce(model, 'heuristic')
        FROM pages WHERE id = ? AND NOT is_feed"""
    row = stored.execute(query, (page_id,)).fetchone()
    return PageToLabel(*row) if row else None


def read_labelled(stored: sqlite3.Connection, most: int) -> list[LabelledPage]:
    """A fixed random sample of the pages that have a label of their own."""
    query = """SELECT pages.id, url, name, user_label, heuristic_label, model_label, model
        FROM pages CROSS JOIN sites ON sites.id = site_id
        WHERE in_corpus AND user_label NOT NULL ORDER BY pages.id & 0xFFFFFFFF LIMIT ?"""
    return [LabelledPage(*row) for row in stored.execute(query, (most,))]


def last_stored_seq(stored: sqlite3.Connection) -> int:
    return int(stored.execute("SELECT coalesce(max(seq), 0) FROM pages").fetchone()[0])


def unlabelled_at(stored: sqlite3.Connection, seqs: Sequence[int]) -> list[int]:
    query = f"SELECT id FROM pages WHERE seq IN (SELECT value FROM json_each(?)) AND {_TO_LABEL}"
    return read_column(stored, query, json.dumps(seqs))


def unlabelled_by_doubt(
    stored: sqlite3.Connection, starts: Sequence[int], length: int, disagreement: float
) -> Iterator[tuple[int, int, float]]:
    """Each page's id, site id and doubt, the most doubtful first, among `length` seqs from each start.

    Without a model, the doubtful pages are those with a sign of a blog but no dated entry.
    """
    query = f"""
        SELECT pages.id, site_id,
               iif(score IS NULL, 0.01 + (promising AND heuristic_label != 'blog'),
                   1 - abs(2 * score - 1) + :disagreement * (model_label != heuristic_label)) AS doubt
        FROM json_each(:starts) AS start CROSS JOIN pages ON seq >= start.value AND seq < start.value + :length
        WHERE {_TO_LABEL} ORDER BY doubt DESC
    """
    return stored.execute(query, {"starts": json.dumps(starts), "length": length, "disagreement": disagreement})


def count_labels(control: sqlite3.Connection) -> int:
    return int(control.execute(COUNT_LABELS).fetchone()[0])


def latest_labelled_urls(control: sqlite3.Connection, most: int) -> dict[int, str]:
    return dict(control.execute("SELECT id, url FROM labels ORDER BY seq DESC LIMIT ?", (most,)))


def labelled_by_site(control: sqlite3.Connection) -> list[str]:
    return read_column(control, "SELECT url FROM labels WHERE origin = 'site'")


def note_check(control: sqlite3.Connection, page: PageToLabel) -> None:
    """The crawl's label is noted when the user answers, because the next model learns from that answer."""
    query = "INSERT OR REPLACE INTO spot_checks VALUES (?, ?, ?, ?)"
    control.execute(query, (page.id, page.label, page.judge, time.time()))


def tally_checks(control: sqlite3.Connection) -> list[tuple[str, int, int]]:
    """Each judge, the latest first, with its pages checked and those of them that have the user's present label."""
    query = """
        SELECT judge, count(*), sum(spot_checks.label = labels.label) FROM spot_checks JOIN labels USING (id)
        GROUP BY judge ORDER BY max(spot_checks.at) DESC
    """
    return [(judge, pages, right) for judge, pages, right in control.execute(query)]
