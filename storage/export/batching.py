"""Working in batches of bounded size, with the part that needs no GIL on a second thread."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, pairwise
from typing import Any, TypeVar

import msgspec
import zstandard

from blogtrawl.storage.records import Content

BATCH_RECORDS = 1000
BATCH_SIZE = 2_000_000  # characters or bytes

T = TypeVar("T")
Row = tuple[Any, ...]


def _text_length(record: Any) -> int:
    return len(getattr(record, "text", None) or "")


def batches(records: Iterable[T], size_of: Callable[[T], int] = _text_length) -> Iterator[list[T]]:
    batch: list[T] = []
    size = 0
    for record in records:
        batch.append(record)
        size += size_of(record)
        if len(batch) >= BATCH_RECORDS or size >= BATCH_SIZE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def with_contents(rows: Iterable[Row]) -> Iterator[tuple[Row, Content]]:
    """Each row with its first column unpacked, as `unpack_content` would. The next batch is decompressed meanwhile."""
    decompress: Callable[..., Any] = zstandard.ZstdDecompressor().multi_decompress_to_buffer
    decode = msgspec.msgpack.Decoder(Content).decode
    with ThreadPoolExecutor(1) as thread:
        started = (
            (batch, thread.submit(decompress, [row[0] for row in batch]))
            for batch in batches(rows, lambda row: zstandard.frame_content_size(row[0]))
        )
        for current, _ in pairwise(chain(started, [None])):
            assert current
            batch, unpacking = current
            yield from zip(batch, map(decode, unpacking.result()), strict=True)
