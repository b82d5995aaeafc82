"""What the writers share: compression by name, and batches of bounded size."""

import gzip
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from io import BufferedReader
from typing import IO, TypeVar, cast

import zstandard

GZIP_LEVEL = 3  # twice the speed of the usual 6, for files about a tenth larger
BATCH_RECORDS = 1000
BATCH_CHARACTERS = 1_000_000

T = TypeVar("T")


def compressing(file: IO[bytes], format_name: str) -> AbstractContextManager[IO[bytes]]:
    """Leaving the context ends the compressed stream and leaves `file` open."""
    if format_name.endswith(".gz"):
        # With no name and no time in the header, the same records give the same bytes.
        return cast(IO[bytes], gzip.GzipFile("", "wb", GZIP_LEVEL, file, mtime=0))
    if format_name.endswith(".zst"):
        return zstandard.ZstdCompressor(write_checksum=True).stream_writer(file, closefd=False)
    return nullcontext(file)


def decompressing(file: IO[bytes], format_name: str) -> IO[bytes]:
    if format_name.endswith(".gz"):
        return cast(IO[bytes], gzip.GzipFile(fileobj=file))
    if format_name.endswith(".zst"):
        return BufferedReader(zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True))
    return file


def batches(records: Iterable[T]) -> Iterator[list[T]]:
    batch: list[T] = []
    characters = 0
    for record in records:
        batch.append(record)
        characters += len(getattr(record, "text", None) or "")
        if len(batch) >= BATCH_RECORDS or characters >= BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
