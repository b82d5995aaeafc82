"""The job that labels the stored pages again after a change of model, site by site and a few at a time.

It changes only what the model says of a page, so users' labels stay. Each step has the sites that it finishes settled,
so that a running crawl never stops to settle them all.
"""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING

from blogtrawl.crawler.base.settings import load_settings
from blogtrawl.crawler.folder.control import see_queue_applied
from blogtrawl.crawler.workers.pages.choice import model_in_use
from blogtrawl.storage import rounds
from blogtrawl.storage.commands import Relabel, enqueue
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import LOWEST_ID
from blogtrawl.storage.queries.learning import pages_by_site
from blogtrawl.storage.records import Judgement

if TYPE_CHECKING:
    from blogtrawl.models.detector.model import PageModel

STEP_PAGES = 2000


def is_due(folder: Folder) -> bool:
    with closing(folder.read_control()) as control:
        laps = rounds.read_state(control).relabel_laps
    return laps > 0 and load_settings(folder).detector == "model"


def step(folder: Folder, progress: Callable[[str], None]) -> None:
    from blogtrawl.models.detector.model import PageModel

    with folder.control() as control:
        state = rounds.read_state(control)
    # Waiting for the writer keeps the queue at one step's pages, and lets it adopt the model first.
    if not see_queue_applied(folder):
        return
    model = PageModel.load(model_in_use(folder))
    with closing(folder.read()) as stored:
        rows = pages_by_site(stored, state.relabel_site, state.relabel_seq, STEP_PAGES)
        stale = [row for row in rows if not row.is_feed and row.model != model.version]
        judgements = _judge(model, stored, [row.id for row in stale])
    # The site at the cursor may have more pages, and waits for a later step.
    finished = {state.relabel_site, *(row.site_id for row in stale)} - {LOWEST_ID, *(row.site_id for row in rows[-1:])}
    with folder.control() as control:
        if rounds.lock_state(control).in_use != state.in_use:
            return
        if judgements or finished:
            enqueue(control, Relabel(judgements, sorted(finished)))
        if rows:
            rounds.update_state(control, relabel_site=rows[-1].site_id, relabel_seq=rows[-1].seq)
        else:
            rounds.update_state(control, relabel_laps=state.relabel_laps - 1, relabel_site=LOWEST_ID, relabel_seq=0)
    if judgements:
        is_last_step = len(rows) < STEP_PAGES
        # Site ids are hashes, spread evenly over their range.
        share = 1.0 if is_last_step else (rows[-1].site_id - LOWEST_ID) / 2**64
        progress(
            f"Labelled {len(judgements):,} stored pages again with {model.version}; {share:.0%} of the sites done."
        )


def _judge(model: "PageModel", stored: sqlite3.Connection, ids: list[int]) -> list[tuple[int, Judgement]]:
    from blogtrawl.crawler.workers.pages.stored import Rereader

    return [(row["id"], model.judge_vector(vector)) for row, vector in Rereader(stored).vectors(ids)]
