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
        deadline = time.monotonic() + patience  # `holder` takes the lock for an instant
        while not _try_lock(file.fileno(), fcntl.LOCK_EX):
            if time.monotonic() >= deadline:
                raise busy(path.read_text())
            time.sleep(0.02)
        file.truncate(0)
        file.write(str(os.getpid()))
        file.flush()
        yield


def holder(path: Path) -> int | None:
    """The process that holds the lock, if one does."""
    with suppress(FileNotFoundError), path.open() as file:
        if not _try_lock(file.fileno(), fcntl.LOCK_SH):
            return int(file.read() or 0)
    return None


def _try_lock(descriptor: int, mode: int) -> bool:
    try:
        fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
