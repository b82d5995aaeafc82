"""The model files of a folder: taking in one that the user gives, and deleting those that nothing needs."""

import shutil
from contextlib import closing
from pathlib import Path
from typing import Literal

from blogtrawl.storage import rounds
from blogtrawl.storage.commands import UseModel
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import name_id, public_id
from blogtrawl.storage.queries.stored import read_meta
from blogtrawl.storage.records import UserError

MODELS_KEPT = 10
_GIVEN = "models/given-"


def adopt(folder: Folder, role: Literal["page_model", "link_model"], file: Path | None) -> list[UseModel]:
    """Copy a model into the folder, which must hold all that the crawl needs."""
    if file is None:
        return []
    if not file.is_file():
        raise UserError(f"There is no model file at {file}. Check the path.")
    from blogtrawl.models.detector.model import PageModel
    from blogtrawl.models.links.scorer import LinkScorer

    (PageModel.load if role == "page_model" else LinkScorer.load)(file)  # a bad file must not be adopted
    name = f"{_GIVEN}{public_id(name_id(file.read_bytes().hex()))}{file.suffix}"
    if _was_given_last(folder, role, name):  # a repeated command must not undo what has been learned since
        return []
    folder.models.mkdir(exist_ok=True)
    draft = shutil.copyfile(file, folder.models / "arriving")
    draft.replace(folder.path / name)
    return [UseModel(role, name)]


def meta_of(command: UseModel) -> dict[str, str | None]:
    """What the writer keeps of the command."""
    is_given = command.file and command.file.startswith(_GIVEN)
    return dict.fromkeys([command.role, f"given_{command.role}"] if is_given else [command.role], command.file)


def _was_given_last(folder: Folder, role: str, name: str) -> bool:
    with closing(folder.read()) as stored:
        meta = read_meta(stored)
    if last := meta.get(f"given_{role}"):
        return bool(last == name)
    # The first format kept no record, but a model that was learned since stands in place of the given one.
    return role in meta and not str(meta[role]).startswith(_GIVEN) and (folder.path / name).exists()


def prune(folder: Folder) -> None:
    """Delete the page models that are neither recent, nor once pinned, nor a few roll-backs away."""
    with closing(folder.read_control()) as control:
        models, changes = rounds.read_models(control), rounds.read_changes(control)
        number = rounds.read_state(control).in_use
    kept = {*list(models)[-MODELS_KEPT:], *(change.model for change in changes if change.action == "pinned")}
    for _ in range(MODELS_KEPT):
        kept.add(number)
        number = models[number].replaced if number in models else number
    for number in models.keys() - kept:
        for name in (f"page-{number}.npz", f"twin-{number}.npz"):
            (folder.models / name).unlink(missing_ok=True)
