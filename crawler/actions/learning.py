"""Learning as users steer it: running the pending rounds or a worker, choosing a model, and reading the record."""

from contextlib import closing
from typing import NamedTuple

from blogtrawl.crawler.base.settings import load_settings
from blogtrawl.crawler.workers.jobs import Progress, has_work, work_until_done
from blogtrawl.crawler.workers.lock import WorkerBusy, worker_lock, worker_pid
from blogtrawl.crawler.workers.pages.choice import choose_method, has_foreign_model, pin, roll_back, unpin
from blogtrawl.crawler.workers.process import work_alone
from blogtrawl.storage import rounds
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.learning import newest_seq
from blogtrawl.storage.queries.urls import read_labels
from blogtrawl.storage.records import UserError
from blogtrawl.storage.rounds import Change, Round, State

__all__ = [
    "History",
    "pin",
    "read_history",
    "read_machine_labels",
    "roll_back",
    "train",
    "unpin",
    "work_alone",
    "worker_pid",
]


class History(NamedTuple):
    state: State
    rounds: list[Round]  # oldest first
    models: dict[int, Round | None]  # each model's number, with the round that made it
    changes: list[Change]
    has_foreign_model: bool
    has_worker: bool


def read_history(folder: Folder, most_rounds: int | None = None) -> History:
    with closing(folder.read_control()) as control:
        numbers = (rounds.SHIPPED, *rounds.read_models(control))
        return History(
            rounds.read_state(control),
            rounds.read_rounds(control, most_rounds or rounds.count_rounds(control)),
            {number: rounds.read_round(control, number) for number in numbers},
            rounds.read_changes(control),
            has_foreign_model(folder),
            worker_pid(folder) is not None,
        )


def read_machine_labels(folder: Folder) -> list[tuple[str, int, str, str]]:
    """Each one's label, round, voters and URL."""
    with closing(folder.read_control()) as control, closing(folder.read()) as stored:
        return [
            (label["label"], label["round"], label["voters"], page.url)
            for label in rounds.read_machine_labels(control)
            if (page := read_labels(stored, label["id"]))
        ]


def train(folder: Folder, progress: Progress, method: str | None = None) -> list[rounds.Round]:
    """Learn from all that is stored, the last part of a batch too, and label it again. Returns the rounds run.

    Where the folder has a worker already, that one does the work and this waits for it.
    """
    if load_settings(folder).detector != "model":
        raise UserError(
            f"{folder.path} is labelled by the heuristic, which learns nothing. "
            f"Change that first: blogtrawl resume {folder.path} --detector model"
        )
    if method:
        choose_method(folder, method)
    before = _request_trial(folder)
    is_waiting = False
    while has_work(folder):
        try:
            with worker_lock(folder):
                work_until_done(folder, progress)
        except WorkerBusy:
            if not is_waiting:
                progress(f"The folder's worker, process {worker_pid(folder)}, is running the rounds. Waiting for it.")
            is_waiting = True
    with closing(folder.read_control()) as control:
        return rounds.read_rounds(control, rounds.count_rounds(control) - before)


def _request_trial(folder: Folder) -> int:
    """Ask for a candidate if there are pages that none has seen. Returns the number of rounds so far."""
    newest = newest_seq(folder)
    with folder.control() as control:
        if newest > rounds.read_state(control).tried_seq:
            rounds.update_state(control, requested_seq=newest)
        return rounds.count_rounds(control)
