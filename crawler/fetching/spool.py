"""Where bodies stay from their first byte until the analysis has room for them.

Past a small total they go to nameless files. So no sender is ever kept waiting, which could make it hang up, and no
slow sender holds anything that another needs. Only whole bodies wait, and only for our own work.
"""

import asyncio
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from blogtrawl.crawler.fetching.failures import Unreachable
from blogtrawl.storage.records import Fate

MOST_IN_MEMORY = 32_000_000
MOST_ON_DISK = 8_000_000_000  # or half of what is free
SMALL_BYTES = 16_384  # not worth a file
LARGE_BYTES = 1_000_000  # larger bodies have a queue of their own, so that ordinary pages pass them
RECHECK_SECONDS = 0.01


class Spool:
    def __init__(self, directory: Path | None = None) -> None:
        self.directory = directory or Path(tempfile.gettempdir())
        self.capacity = max(MOST_IN_MEMORY, min(MOST_ON_DISK, shutil.disk_usage(self.directory).free // 2))
        self.size = 0
        self.has_room: Callable[[bool], bool] = lambda is_large: True
        self._queues = {False: asyncio.Lock(), True: asyncio.Lock()}

    async def wait_for_room(self, is_large: bool) -> None:
        async with self._queues[is_large]:
            while not self.has_room(is_large):
                await asyncio.sleep(RECHECK_SECONDS)


class Body:
    """Close it after use."""

    def __init__(self, spool: Spool) -> None:
        self.size = 0
        self._spool = spool
        self._file = tempfile.SpooledTemporaryFile(buffering=0, dir=str(spool.directory))  # noqa: SIM115

    def add(self, chunk: bytes) -> None:
        """Raises `Unreachable` if there is no room, which is no fault of the URL's."""
        self.size += len(chunk)
        self._spool.size += len(chunk)
        try:
            if self._spool.size > MOST_IN_MEMORY and self.size > SMALL_BYTES:
                if self._spool.size > self._spool.capacity:
                    raise _no_room()
                self._file.rollover()
            self._file.write(chunk)
            if self._file.tell() != self.size:  # a disk that fills takes a part, and raises nothing
                raise _no_room()
        except OSError:
            raise _no_room() from None

    async def take(self) -> bytes:
        """The taker must count the bytes before it awaits anything else."""
        await self._spool.wait_for_room(self.size > LARGE_BYTES)
        self._file.seek(0)
        return self._file.read()

    def close(self) -> None:
        self._spool.size -= self.size
        self._file.close()


def _no_room() -> Unreachable:
    return Unreachable(Fate.NETWORK_ERROR, "our disk has no room for its response")
