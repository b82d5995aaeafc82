"""The pages of a folder that the evaluations read."""

import sqlite3
from collections.abc import Iterator

from blogtrawl.crawler.base.progress import ProgressView, reporting
from blogtrawl.crawler.workers.pages.stored import Reread, Rereader
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.learning import sample_corpus
from blogtrawl.storage.records import UserError

MOST_LABELLED = 20_000


def labelled_ids(folder: Folder, stored: sqlite3.Connection, least_pages: int, least_sites: int) -> list[int]:
    """The pages that users have labelled. Refuses a folder that has too few of them."""
    rows = sample_corpus(stored, MOST_LABELLED, labelled=True)
    sites, labels = {row.site_id for row in rows}, {row.user_label for row in rows}
    if len(rows) < least_pages or len(sites) < least_sites or len(labels) < 2:
        raise UserError(
            f"This evaluation needs {least_pages} labelled pages from {least_sites} sites, blogs and non-blogs, and "
            f"{folder.path} has {len(rows):,} from {len(sites):,}{', all of one label' if len(labels) == 1 else ''}. "
            f"Add labels with: blogtrawl label {folder.path} TABLE"
        )
    return [row.id for row in rows]


def unlabelled_ids(stored: sqlite3.Connection, most: int) -> list[int]:
    return [row.id for row in sample_corpus(stored, most, labelled=False)]


def read_with_progress(reader: Rereader, ids: list[int]) -> Iterator[Reread]:
    with reporting("Reading pages") as report:
        for done, page in enumerate(reader.read(sorted(ids))):
            report(ProgressView(f"Reading pages: {done:,} of {len(ids):,}", done, len(ids)))
            yield page
