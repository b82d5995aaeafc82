"""When a round is due, what it takes, and whether it tries a new model."""

from contextlib import closing
from typing import NamedTuple

from blogtrawl.crawler.base.settings import load_settings
from blogtrawl.models.learning.sizes import BATCH
from blogtrawl.storage import rounds
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.learning import newest_seq


class RoundPlan(NamedTuple):
    state: rounds.State
    number: int
    last_seq: int  # the batch is the pages after `state.used_seq`, up to this one
    newest_seq: int
    labels_mark: int
    tries_model: bool


def plan_round(folder: Folder) -> RoundPlan | None:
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
    return RoundPlan(state, done + 1, last, newest, mark, tries_model)
