"""The pages of a folder that the evaluations read."""

import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

from blogtrawl.crawler.actions.spreading import spread
from blogtrawl.crawler.base.progress import ProgressView, reporting
from blogtrawl.crawler.workers.pages.stored import Rereader
from blogtrawl.models.learning.agreement import Page
from blogtrawl.models.paper.pages import PaperPage
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.learning import sample_corpus
from blogtrawl.storage.records import UserError

MOST_LABELLED = 20_000
PAGES_AT_ONCE = 200
PAGE_COST = 5  # reading a page takes as long as exporting so many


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


def read_both_ways(folder: Folder, ids: list[int]) -> tuple[list[PaperPage], list[Page]]:
    """The pages that can still be read, as the paper's methods see them and as ours do."""
    ids = sorted(ids)  # which keeps a site's pages together
    jobs = (ids[start : start + PAGES_AT_ONCE] for start in range(0, len(ids), PAGES_AT_ONCE))
    pairs: list[tuple[PaperPage, Page]] = []
    with reporting("Reading pages") as report:
        for part in spread(partial(_read, folder.path), jobs, PAGE_COST * len(ids)):
            pairs += part
            report(ProgressView(f"Reading pages: {len(pairs):,} of {len(ids):,}", len(pairs), len(ids)))
    return [theirs for theirs, _ in pairs], [ours for _, ours in pairs]


def _read(path: Path, ids: list[int]) -> list[tuple[PaperPage, Page]]:
    with closing(Folder(path).read()) as stored:
        reader = Rereader(stored)
        return [(page.for_paper(), reader.for_voters(page.row, page.vector())) for page in reader.read(ids)]
