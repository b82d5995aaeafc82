"""Which model labels a folder's pages: looking it up, pinning one, rolling back, and the method for the next."""

import sqlite3
from contextlib import closing
from pathlib import Path

from blogtrawl.crawler.base.quantities import counted
from blogtrawl.crawler.folder.control import see_queue_applied
from blogtrawl.storage import rounds
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.stored import read_meta
from blogtrawl.storage.records import UserError


def model_in_use(folder: Folder) -> Path | None:
    """The file that the crawl has adopted. None is the shipped model."""
    with closing(folder.read()) as stored:
        file = read_meta(stored).get("page_model")
    return folder.path / file if file else None


def own_starter(folder: Folder) -> Path | None:
    """A starter set that takes the packaged one's place: the examples of a model given with --page-model."""
    file = folder.models / "starter.npz"
    return file if file.exists() else None


def has_foreign_model(folder: Folder) -> bool:
    """Whether the model in use is one whose training we do not know, so that no candidate can be tested against it."""
    with closing(folder.read_control()) as control:
        ours = {folder.path / str(rounds.model_file(number)) for number in rounds.read_models(control)}
    return model_in_use(folder) not in {None, *ours} and own_starter(folder) is None


def pin(folder: Folder, number: int) -> None:
    """Use this model, and promote no other until `unpin`."""
    with folder.control() as control:
        _pin(folder, control, rounds.lock_state(control), number, "pinned")
    see_queue_applied(folder)


def unpin(folder: Folder) -> None:
    with folder.control() as control:
        state = rounds.read_state(control)
        if not state.pinned:
            raise UserError(f"No model is pinned in {folder.path}. See them with: blogtrawl models {folder.path}")
        # No candidate was tried meanwhile, so `train` has work, and so have any labels given.
        rounds.update_state(control, pinned=False, tried_seq=0, labels_mark=0)
        rounds.record_change(control, "unpinned", state.in_use)


def roll_back(folder: Folder, seen: int | None = None) -> int:
    """Pin the model that the present one replaced, and return its number. `seen` is the one that the user means."""
    with folder.control() as control:
        state = rounds.lock_state(control)
        if seen not in (None, state.in_use):
            raise UserError(f"Model {seen} is no longer in use, so nothing was rolled back.")
        if (present := rounds.read_models(control).get(state.in_use)) is None:
            raise UserError(f"No promoted model is in use in {folder.path}, so there is nothing to roll back.")
        # Unpinned, it would be replaced by the next round, which learns from the same labels.
        _pin(folder, control, state, present.replaced, "rolled back")
    see_queue_applied(folder)
    return present.replaced


def choose_method(folder: Folder, method: str) -> None:
    """The folder keeps it. Another method starts again from the first batch, without the last one's labels."""
    with folder.control() as control:
        if rounds.read_state(control).method != method:
            rounds.update_state(control, method=method, used_seq=0, tried_seq=0)
            rounds.replace_machine_labels(control, [])


def describe_round(done: rounds.Round) -> str:
    outcome = f"model {done.decision}, {done.reason}" if done.decision != "gathered" else done.reason
    labels = f"{counted(done.added, 'machine label')} added, {done.revoked:,} revoked"
    return f"{counted(done.pages, 'page')}, {labels}; {outcome}"


def _pin(folder: Folder, control: sqlite3.Connection, state: rounds.State, number: int, action: rounds.Action) -> None:
    from blogtrawl.models.detector.model import PageModel

    if number != rounds.SHIPPED and number not in rounds.read_models(control):
        raise UserError(f"{folder.path} has no model {number}. See them with: blogtrawl models {folder.path}")
    path = folder.path / file if (file := rounds.model_file(number)) else None
    if path:
        if not path.exists():
            raise UserError(f"The file of model {number} is gone, as old ones are deleted. Pin a later model.")
        PageModel.load(path)  # a damaged file is refused here, and never reaches a crawl
    if number == state.in_use and path == model_in_use(folder):
        rounds.record_change(control, action, number)
    else:
        rounds.use_model(control, number, action)
    rounds.update_state(control, pinned=True)
