"""One round: label a batch, perhaps try a new model, and commit all of it at once. A killed round is run again."""

import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from math import ceil

from blogtrawl.crawler.stores.model_files import prune
from blogtrawl.crawler.workers.pages.choice import describe_round, has_foreign_model, model_in_use
from blogtrawl.crawler.workers.pages.plan import RoundPlan
from blogtrawl.crawler.workers.pages.stored import Rereader
from blogtrawl.crawler.workers.pages.trial import Trial, read_user_labels
from blogtrawl.models.detector.model import PageModel
from blogtrawl.models.learning import agreement
from blogtrawl.models.learning.pool import MachineLabel, admit
from blogtrawl.models.learning.sizes import BATCH, DEFAULT_METHOD, GROWTH
from blogtrawl.storage import rounds
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.learning import is_unlabelled, unlabelled_batch

GROWTH_AFTER_REFUSAL = 1.25


def run_round(folder: Folder, plan: RoundPlan, progress: Callable[[str], None]) -> None:
    state = plan.state
    done = rounds.Round(plan.number, time.time(), 0, state.method, plan.last_seq, 0, 0, 0, "gathered", "")
    with folder.control() as control:
        earlier = [MachineLabel(*row) for row in rounds.read_machine_labels(control)]
    with closing(folder.read()) as stored:
        batch = unlabelled_batch(stored, state.used_seq, plan.last_seq)
        # A machine label falls when its page is removed, or a user labels it.
        standing = [each for each in earlier if is_unlabelled(stored, each.id)]
        pool = offered = _label_batch(folder, Rereader(stored), standing, batch, plan)
        if not plan.tries_model:
            left = ceil(((state.requested_seq or state.next_trial_seq) - plan.last_seq) / BATCH)
            done.reason = f"the next model is tried in round {plan.number + left:,}"
        elif state.pinned:
            done.reason = f"model {state.in_use} is pinned"
        elif has_foreign_model(folder):
            done.reason = "the crawl uses a model given with --page-model"
        else:
            progress(f"Round {plan.number}: training and testing a new model.")
            pool = Trial(folder, Rereader(stored), plan).run(pool, done)
    done.pages = len(batch)
    done.added, done.revoked = len({*offered} - {*earlier}), len({*earlier, *offered} - {*pool})
    done.seconds = time.time() - done.at
    with folder.control() as control:
        if rounds.lock_state(control).method != state.method:  # changed meanwhile, which starts the batches again
            return
        _commit(control, plan, done, pool)
    prune(folder)
    progress(f"Round {done.number}: {describe_round(done)}.")


def _label_batch(
    folder: Folder, reader: Rereader, pool: list[MachineLabel], batch: list[int], plan: RoundPlan
) -> list[MachineLabel]:
    if plan.state.method == DEFAULT_METHOD:
        pages = reader.voters_pages(batch)
        return admit(pool, agreement.vote(PageModel.load(model_in_use(folder)), pages, plan.number))
    from blogtrawl.crawler.workers.pages.committee import label_by_committee  # it brings scikit-learn

    return label_by_committee(reader, read_user_labels(folder), pool, batch, plan)


def _commit(control: sqlite3.Connection, plan: RoundPlan, done: rounds.Round, pool: Sequence[MachineLabel]) -> None:
    rounds.replace_machine_labels(control, pool)
    state = rounds.read_state(control)
    if done.decision == "promoted" and (state.pinned or state.in_use != plan.state.in_use):
        done.decision, done.reason = "refused", "a user chose a model during the round"
    rounds.add_round(control, done)
    rounds.update_state(control, used_seq=plan.last_seq)
    if done.decision == "promoted":
        rounds.add_model(control, rounds.Model(done.number, state.in_use))
        rounds.use_model(control, done.number, "promoted")
    if plan.tries_model:
        # A promotion costs a pass over all stored pages, so the next waits for that many more.
        wait = plan.newest_seq * GROWTH if done.decision == "promoted" else plan.last_seq * GROWTH_AFTER_REFUSAL
        next_trial_seq = max(int(wait), state.next_trial_seq)
        rounds.update_state(
            control, next_trial_seq=next_trial_seq, tried_seq=plan.last_seq, labels_mark=plan.labels_mark
        )
        if state.requested_seq == plan.state.requested_seq:
            rounds.update_state(control, requested_seq=None)
