"""Writing under a hidden name and renaming at the end, so that the final name never holds half an export."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from blogtrawl.storage.disk.scratch import folder_beside
from blogtrawl.storage.records import UserError

INVENTORY = ".blogtrawl-export"  # in a folder that we wrote: a line for all that it held then


def is_stream(path: Path) -> bool:
    """A pipe or a device, which is written to and never replaced."""
    return path.exists() and not path.is_file() and not path.is_dir()


@contextmanager
def new_file(path: Path) -> Iterator[IO[bytes]]:
    if path.is_dir():
        raise UserError(f"{path} is a folder. Name a file, such as {path / 'corpus.jsonl'}.")
    if is_stream(path):
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    with folder_beside(path) as place:
        with (place / "new").open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, place / "new")
        (place / "new").replace(path)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Replaces only an earlier export to which nothing was added, and in which nothing was changed."""
    path = path.resolve()
    _check_replaceable(path)
    with folder_beside(path) as place:
        (place / "new").mkdir()
        yield place / "new"
        with (place / "new" / INVENTORY).open("wb") as inventory:
            inventory.writelines(line for _, line in _inventory(place / "new"))
        _check_replaceable(path)
        if path.exists():
            shutil.copymode(path, place / "new")
            path.rename(place / "old")
        (place / "new").rename(path)


def _check_replaceable(path: Path) -> None:
    if not path.exists():
        return
    if not path.is_dir():
        raise UserError(f"{path} is a file, and this format is a folder. Choose another name.")
    if path == Path.cwd():
        raise UserError("An export cannot replace the current folder. Name a new one, such as -o corpus.")
    with (path / INVENTORY if (path / INVENTORY).is_file() else Path(os.devnull)).open("rb") as written:
        for name, line in _inventory(path):
            if line not in written:  # both are in the same order, so this reads on from the last match
                raise UserError(
                    f"{path} holds {name}, which is not known to be as an export wrote it. "
                    "Name a new or empty folder, or move this one away."
                )


def _inventory(folder: Path, prefix: str = "") -> Iterator[tuple[str, bytes]]:
    """The name of all that the folder holds, in a fixed order, each with the line that describes it."""
    for own_name in sorted(os.listdir(folder)):  # noqa: PTH208 - a million names weigh less than as many paths
        item, name = folder / own_name, prefix + own_name
        if name == INVENTORY and item.is_file():
            continue
        content = _describe(item)
        yield name, f"{content} {json.dumps(name)}\n".encode()
        if content == "folder":
            yield from _inventory(item, f"{name}/")


def _describe(item: Path) -> str:
    if item.is_symlink() or is_stream(item):
        return "other"
    if item.is_dir():
        return "folder"
    with item.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
