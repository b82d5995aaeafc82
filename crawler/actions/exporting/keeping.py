"""Keeping what took long to read from a crawl, for a process that is asked again and again."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from time import monotonic
from typing import Any, NamedTuple, TypeVar
from weakref import WeakValueDictionary

from blogtrawl.storage.folder import Folder

T = TypeVar("T")

SLOW_SECONDS = 0.25  # what is quicker is always read anew
PATIENCE = 10  # while a crawl runs, a reading serves for so many times as long as it took
MOST_KEPT = 16


class _Kept(NamedTuple):
    value: Any
    version: object
    decisions: object
    good_until: float


_kept: OrderedDict[Hashable, _Kept] = OrderedDict()
_tidying = Lock()
_turns: WeakValueDictionary[Hashable, Lock] = WeakValueDictionary()


def kept(folder: Folder, name: Hashable, read: Callable[[], T], decisions: Callable[[], object] = tuple) -> T:
    """`read()`, or its earlier result if the crawl is unchanged. A change in `decisions()` never has to wait."""
    key = (folder.path, name)
    with _turns.setdefault(key, Lock()):  # a second request waits for the first one's reading
        version, old = folder.version(), _kept.get(key)
        if old and (old.version == version or (_may_lag(folder, old) and old.decisions == decisions())):
            value: T = old.value
            return value
        decided, started = decisions(), monotonic()
        value = read()
        seconds = monotonic() - started
        with _tidying:
            _kept.pop(key, None)
            if seconds >= SLOW_SECONDS:
                _kept[key] = _Kept(value, version, decided, monotonic() + PATIENCE * seconds)
            if len(_kept) > MOST_KEPT:
                _kept.popitem(last=False)
        return value


def _may_lag(folder: Folder, old: _Kept) -> bool:
    return monotonic() < old.good_until and folder.writer_pid() is not None
