"""Writing under a hidden name and renaming at the end, so that the final name never holds half an export."""

import fcntl
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from blogtrawl.storage.records import UserError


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
    with _workplace(path) as place:
        with (place / "new").open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, place / "new")
        (place / "new").replace(path)


@contextmanager
def new_folder(path: Path, marker: str, own_files: re.Pattern[str]) -> Iterator[Path]:
    """Replaces only an earlier export of the same format: one that has the `marker` file and only `own_files`."""
    path = path.resolve()
    _check_replaceable(path, marker, own_files)
    with _workplace(path) as place:
        (place / "new").mkdir()
        yield place / "new"
        _check_replaceable(path, marker, own_files)
        if path.exists():
            path.rename(place / "old")
        (place / "new").rename(path)


def _check_replaceable(path: Path, marker: str, own_files: re.Pattern[str]) -> None:
    if path.exists() and not path.is_dir():
        raise UserError(f"{path} is a file, and this format is a folder. Choose another name.")
    if path == Path.cwd():
        raise UserError("An export cannot replace the current folder. Name a new one, such as -o corpus.")
    is_export = (path / marker).is_file()
    for parent, _, files in os.walk(path):  # `rglob` would remember every one of a million files
        for name in (Path(parent, file).relative_to(path).as_posix() for file in files):
            if not (is_export and own_files.fullmatch(name)):
                raise UserError(f"{path} holds {name}, which an export would replace. Name a new or empty folder.")


@contextmanager
def _workplace(path: Path) -> Iterator[Path]:
    """An empty folder beside `path`. Its name is fixed, so the next export clears what a killed one left."""
    place = path.with_name(f".{path.name}.partial")
    place.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(place, os.O_RDONLY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        raise UserError(f"Another export is writing {path}. Wait for it, or choose another name.") from None
    try:
        for leftover in place.iterdir():
            if leftover.is_dir():
                shutil.rmtree(leftover)
            else:
                leftover.unlink()
        yield place
    finally:
        shutil.rmtree(place)
        os.close(descriptor)
