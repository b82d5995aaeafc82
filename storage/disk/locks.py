"""Lock files that name their holder. The system frees a lock however its process ends."""

import fcntl
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def hold(path: Path, busy: Callable[[str], Exception], patience: float = 0.5) -> Iterator[None]:
    """Hold the lock, or raise what `busy` makes of the holder's process id."""
    with path.open("a+") as file:
        if not take(file.fileno(), fcntl.LOCK_EX, patience):  # `holder` takes the lock for an instant
            raise busy(path.read_text())
        file.truncate(0)
        file.write(str(os.getpid()))
        file.flush()
        yield


def holder(path: Path) -> int | None:
    """The process that holds the lock, if one does."""
    with suppress(FileNotFoundError), path.open() as file:
        if not take(file.fileno(), fcntl.LOCK_SH):
            return int(file.read() or 0)
    return None


def take(descriptor: int, mode: int, patience: float = 0.0) -> bool:
    """Whether the lock was had within `patience` seconds."""
    deadline = time.monotonic() + patience
    while True:
        with suppress(BlockingIOError):
            fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
            return True
        if time.monotonic() >= deadline:
            return False
        time.sleep(0.02)
