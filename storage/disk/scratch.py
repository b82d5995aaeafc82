"""Folders for work in progress. They hold copies of the corpus, so they go however the process ends."""

import fcntl
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from blogtrawl.storage.disk import locks
from blogtrawl.storage.records import UserError

PATIENCE_SECONDS = 1.0  # for the sweeper of a process that was killed a moment ago


@contextmanager
def temporary_folder() -> Iterator[Path]:
    with _swept(Path(tempfile.mkdtemp(prefix="blogtrawl-"))) as place:
        yield place


@contextmanager
def folder_beside(path: Path) -> Iterator[Path]:
    """An empty folder in which to prepare `path`. Its name is fixed, so the next try clears what a power cut left."""
    place = path.with_name(f".{path.name}.partial")
    descriptor = _lock(place, path)
    try:
        with _swept(place, descriptor):
            for leftover in place.iterdir():
                if leftover.is_dir() and not leftover.is_symlink():
                    shutil.rmtree(leftover)
                else:
                    leftover.unlink()
            yield place
    finally:
        os.close(descriptor)


def _lock(place: Path, path: Path) -> int:
    while True:
        place.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(place, os.O_RDONLY | os.O_NOFOLLOW)
        if not locks.take(descriptor, fcntl.LOCK_EX, PATIENCE_SECONDS):
            os.close(descriptor)
            raise UserError(f"Another export or backup is writing {path}. Wait for it, or choose another name.")
        if place.exists() and os.path.samestat(place.stat(), os.fstat(descriptor)):
            return descriptor
        os.close(descriptor)  # the last holder has deleted it


@contextmanager
def _swept(place: Path, *held: int) -> Iterator[Path]:
    """A shell waits for the end of a pipe, which comes when this process dies. It keeps the `held` locks till done."""
    command = ["/bin/sh", "-c", 'read -r _; command -p rm -rf -- "$0"', str(place.absolute())]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, pass_fds=held, start_new_session=True
    ) as sweeper:
        try:
            yield place
        finally:
            shutil.rmtree(place, ignore_errors=True)
            sweeper.kill()
