"""Running a folder's pending rounds in the foreground."""

from contextlib import closing

from blogtrawl.crawler.base.settings import load_settings
from blogtrawl.crawler.workers.jobs import Progress, has_work, work_until_done
from blogtrawl.crawler.workers.lock import WorkerBusy, worker_lock, worker_pid
from blogtrawl.crawler.workers.pages.choice import choose_method
from blogtrawl.storage import rounds
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.learning import newest_seq
from blogtrawl.storage.records import UserError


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
