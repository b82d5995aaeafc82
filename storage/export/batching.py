"""Working in batches of bounded size."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Protocol, TypeVar

BATCH_RECORDS = 1000
BATCH_SIZE = 2_000_000  # characters or bytes

T = TypeVar("T")
Result = TypeVar("Result")


class Spread(Protocol):
    """`map`, perhaps in other processes. `pages` says how much work the jobs hold."""

    def __call__(self, function: Callable[[T], Result], jobs: Iterable[T], pages: int) -> Iterator[Result]: ...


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
