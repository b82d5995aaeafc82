"""Reading a source stretch by stretch, in a thread. Each stretch ends at a mark from which any reader can go on."""

import asyncio
import io
from collections import Counter
from collections.abc import Generator
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple

from blogtrawl.crawler.base.clock import now
from blogtrawl.crawler.fetching.downloads import BUFFER_BYTES, Changed, Download, Downloader
from blogtrawl.crawler.intake.sieving import Sifter
from blogtrawl.crawler.intake.sources import SourceFile, is_url
from blogtrawl.storage.records import Document, Refused
from blogtrawl.storage.sources import read_documents
from blogtrawl.storage.sources.unpacking import Position, describe
from blogtrawl.storage.sources.warc import Damaged, Record, read_records

STRETCH_SECONDS = 2.0
STRETCH_BYTES = 16_000_000  # of the documents that it keeps
STRETCH_DOCUMENTS = 500


class Bookmark(NamedTuple):
    position: Position = Position()
    version: str | None = None  # of a download
    size: int | None = None
    is_end: bool = False


class Stretch(NamedTuple):
    documents: list[Document]
    tally: Counter[str]  # of the other records
    notes: list[str]
    end: Bookmark | None  # None where the source cannot be read now


class Reader:
    """Of one source at a time, which it keeps open for the next stretch."""

    def __init__(self, downloader: Downloader, blogs_only: bool) -> None:
        self._downloader, self._sifter = downloader, Sifter(blogs_only)
        self._at: tuple[SourceFile, Bookmark] | None = None
        self._download: Download | None = None
        self._next: Record | None = None
        self._changed: SourceFile | None = None
        self._notes: list[str] = []
        self._is_whole = True  # as far as it can ever be read

    async def read(self, source: SourceFile, start: Bookmark) -> Stretch:
        if (source, start) != self._at:
            self.close()
            self._download = (
                Download(self._downloader, source.name, start.version, start.size) if is_url(source.name) else None
            )
            self._records, self._next = self._open(source, start.position), None
        self._at, self._is_whole = None, True
        try:
            stretch = await asyncio.to_thread(self._take, source)
        except Changed:
            if self._changed == source:
                return Stretch([], Counter(), [f"{source}: it keeps changing"], None)
            self._changed = source
            return Stretch([], Counter(), [f"{source} has changed, and is read from its start."], Bookmark())
        except (OSError, Refused) as error:
            return Stretch([], Counter(), [f"{source}: {describe(error)}"], None)
        self._at = (source, stretch.end) if stretch.end else None
        return stretch

    def close(self) -> None:
        if self._download:
            self._download.cancel()
        self._at = None

    def _open(self, source: SourceFile, start: Position) -> Generator[Record]:
        if not source.is_archive:
            documents = enumerate(read_documents(Path(source.name), self._notes.append, is_divided=True))
            yield from (Record(Position(skip=n), document) for n, document in islice(documents, start.skip, None))
            return
        file: IO[bytes]
        with (
            io.BufferedReader(self._download, BUFFER_BYTES) if self._download else Path(source.name).open("rb") as file
        ):
            record = None
            try:
                for record in read_records(file, start):
                    yield record
            except Damaged as damage:
                self._notes.append(f"{source}: {damage}" if record else f"{source}: it is no archive, or {damage}")
                # A notice may stand in a file's place. And where no size was told, a broken answer looks like its end.
                self._is_whole = bool(record) and not (self._download and self._download.size is None)

    def _take(self, source: SourceFile) -> Stretch:
        documents: list[Document] = []
        tally: Counter[str] = Counter()
        size, until = 0, now() + STRETCH_SECONDS
        record: Record | None = self._next or next(self._records, None)
        while record:
            kept = self._sifter.sift(record.document) if record.document else record.left_out
            if isinstance(kept, str):
                tally[kept] += 1
            else:
                documents.append(kept)
                size += len(kept.body)
            record = next(self._records, None)
            if size > STRETCH_BYTES or len(documents) == STRETCH_DOCUMENTS or now() > until:
                break
        self._next, notes = record, self._notes.copy()
        self._notes.clear()
        if record is None:
            return Stretch(documents, tally, notes, Bookmark(is_end=True) if self._is_whole else None)
        if download := self._download:
            return Stretch(documents, tally, notes, Bookmark(record.position, download.version, download.size))
        size = Path(source.name).stat().st_size
        return Stretch(documents, tally, notes, Bookmark(record.position, size=size if source.is_archive else None))
