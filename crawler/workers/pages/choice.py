"""Which model labels a folder's pages: looking it up, pinning one, rolling back, and the method for the next."""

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
    _choose(folder, number, "pinned")


def unpin(folder: Folder) -> None:
    with folder.control() as control:
        state = rounds.read_state(control)
        if not state.pinned:
            raise UserError(f"No model is pinned in {folder.path}. See them with: blogtrawl models {folder.path}")
        # No candidate was tried meanwhile, so `train` has work, and so have any labels given.
        rounds.update_state(control, pinned=False, tried_seq=0, labels_mark=0)
        rounds.record_change(control, "unpinned", state.in_use)


def roll_back(folder: Folder) -> int:
    """Go back to the model that the present one replaced, and return its number. A pin moves with it."""
    with folder.control() as control:
        present = rounds.read_models(control).get(rounds.read_state(control).in_use)
    if present is None:
        raise UserError(f"No promoted model is in use in {folder.path}, so there is nothing to roll back.")
    _choose(folder, present.replaced, "rolled back")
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


def _choose(folder: Folder, number: int, action: rounds.Action) -> None:
    from blogtrawl.models.detector.model import PageModel

    with folder.control() as control:
        if number != rounds.SHIPPED and number not in rounds.read_models(control):
            raise UserError(f"{folder.path} has no model {number}. See them with: blogtrawl models {folder.path}")
        if file := rounds.model_file(number):
            if not (folder.path / file).exists():
                raise UserError(f"The file of model {number} is gone, as old ones are deleted. Pin a later model.")
            PageModel.load(folder.path / file)  # a damaged file is refused here, and never reaches a crawl
        rounds.use_model(control, number, action)
        if action == "pinned":
            rounds.update_state(control, pinned=True)
    see_queue_applied(folder)
