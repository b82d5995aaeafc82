"""How far an import has come in each of its sources.

A mark is saved only after the documents before it are committed. So whatever dies, no document is lost, and each is
counted once.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from blogtrawl.crawler.intake.reading import Bookmark
from blogtrawl.crawler.intake.sources import SourceFile, is_url
from blogtrawl.storage.ids import name_id
from blogtrawl.storage.writing import imports
from blogtrawl.storage.writing.database import Database

_State = tuple[Bookmark, dict[str, int], int]


class Imported(NamedTuple):
    """Of the named sources, with what earlier runs have read of them."""

    tally: Counter[str]  # of records, by their fate or by why they were left out
    files: int
    finished: float  # with the parts of those under way
    finished_before: float
    failed: int


class Ledger:
    def __init__(self, sources: Sequence[SourceFile], blogs_only: bool, on_note: Callable[[str], None]) -> None:
        self.on_note = on_note
        self.sources = sources
        self._blogs_only = blogs_only
        self._keys: dict[SourceFile, str] = {}
        self._marks: dict[SourceFile, Bookmark] = {}
        self._tallies: dict[SourceFile, Counter[str]] = {}  # of the sources under way
        self._stops: Counter[SourceFile] = Counter()  # how often each has stopped the import
        self._unsaved: dict[str, bytes] = {}
        self._total: Counter[str] = Counter()
        self._finished = self._failed = 0
        self._finished_before = 0.0

    async def load(self, db: Database, epoch: int = 0) -> None:
        """Marks of another `epoch` do not count, because the pages before them may be lost."""
        mode = f"{'blogs' if self._blogs_only else 'all'} {epoch}"
        self._keys = {source: f"{mode} {name}" for source in self.sources if (name := self._lasting_name(source))}
        named = {key: source for source, key in self._keys.items()}
        async for key, state in imports.read_states(db):
            if source := named.get(key):
                mark, tally, self._stops[source] = msgspec.msgpack.decode(state, type=_State)
                self._advance(source, mark, Counter(tally))
        self._finished_before = self.imported().finished

    async def save(self, db: Database) -> None:
        states, self._unsaved = self._unsaved, {}
        await imports.save_states(db, states)

    def unfinished(self) -> list[SourceFile]:
        """Those that have stopped the import come last, or one forbidden file would bar all after it."""
        return sorted((each for each in self.sources if not self.mark_of(each).is_end), key=self._stops.__getitem__)

    def note_stop(self, source: SourceFile) -> None:
        self._stops[source] += 1
        self._keep(source, self._tallies.get(source, Counter()))

    def mark_of(self, source: SourceFile) -> Bookmark:
        return self._marks.get(source, Bookmark())

    def note(self, source: SourceFile, mark: Bookmark | None, tally: Counter[str]) -> None:
        if mark is None:
            self._failed += 1
            return
        if mark == Bookmark():  # it has changed, and starts again
            self._total -= self._tallies.pop(source, Counter())
        self._keep(source, self._advance(source, mark, tally))

    def imported(self) -> Imported:
        marks = [self._marks[source] for source in self._tallies]
        parts = sum(mark.position.offset / mark.size for mark in marks if mark.size)
        return Imported(+self._total, len(self.sources), self._finished + parts, self._finished_before, self._failed)

    def _keep(self, source: SourceFile, tally: Counter[str]) -> None:
        if key := self._keys.get(source):
            counts = {str(name): count for name, count in tally.items()}
            self._unsaved[key] = msgspec.msgpack.encode((self.mark_of(source), counts, self._stops[source]))

    def _advance(self, source: SourceFile, mark: Bookmark, tally: Counter[str]) -> Counter[str]:
        self._marks[source] = mark
        self._total += tally
        so_far = self._tallies.pop(source, Counter()) + tally
        if mark.is_end:
            self._finished += 1
        else:
            self._tallies[source] = so_far
        return so_far

    def _lasting_name(self, source: SourceFile) -> str | None:
        """None for what is read anew each time: saved pages, and local files that are imported whole."""
        if is_url(source.name):
            return f"{source} {name_id(source.name)}"  # folders are passed on, so its query is not kept
        if self._blogs_only and source.is_archive:
            with suppress(OSError):  # it may lie only on a cluster's other nodes
                status = Path(source.name).stat()
                return f"{source.name!a} {status.st_size} {status.st_mtime_ns}"
            return ascii(source.name)
        return None
