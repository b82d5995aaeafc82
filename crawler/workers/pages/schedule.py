"""The job of rounds: when one is due, what it takes, and whether it tries a new model."""

from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

from blogtrawl.crawler.settings import load_settings
from blogtrawl.models.learning.sizes import BATCH
from blogtrawl.storage import rounds
from blogtrawl.storage.folder import Folder


class Plan(NamedTuple):
    state: rounds.State
    number: int
    last_seq: int  # the batch is the pages after `state.used_seq`, up to this one
    newest_seq: int
    labels_mark: int
    tries_model: bool


def is_due(folder: Folder) -> bool:
    return plan_round(folder) is not None


def step(folder: Folder, progress: Callable[[str], None]) -> None:
    from blogtrawl.crawler.workers.pages.round import run_round

    if plan := plan_round(folder):
        run_round(folder, plan, progress)


def plan_round(folder: Folder) -> Plan | None:
    """A round is due when a batch is full, a user's labels have changed, or `train` has asked."""
    with closing(folder.read_control()) as control:
        state, mark, done = rounds.read_state(control), rounds.labels_mark(control), rounds.count_rounds(control)
    newest = newest_seq(folder)
    last = min(newest, state.used_seq + BATCH)
    has_new_labels = mark != state.labels_mark
    if not (last == state.used_seq + BATCH or has_new_labels or state.requested_seq is not None):
        return None
    if load_settings(folder).detector != "model":
        return None
    if state.requested_seq is not None:  # one candidate, from all the batches asked for
        tries_model = last >= state.requested_seq
    else:
        tries_model = has_new_labels or last >= state.next_trial_seq
    return Plan(state, done + 1, last, newest, mark, tries_model)


def newest_seq(folder: Folder) -> int:
    """It never falls, even when the newest pages are removed."""
    with closing(folder.read()) as stored:
        row = stored.execute("SELECT seq FROM sqlite_sequence WHERE name = 'pages'").fetchone()
    return int(row[0]) if row else 0
