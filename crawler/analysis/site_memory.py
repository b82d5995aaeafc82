"""What an analysis process remembers of the sites it has lately seen. Forgetting costs time and bytes, never data."""

from collections import OrderedDict
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from blogtrawl.crawler.analysis.novelty import Novelty
from blogtrawl.models.reading.links import LinkMemory
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import name_id
from blogtrawl.storage.packing import Dictionary, Source
from blogtrawl.storage.queries.stored import read_dictionary

Value = TypeVar("Value")

SITES_KEPT = 1024
HASHES_KEPT = 250_000  # of links and lines, over all sites: about 20 MB
DICTIONARIES_KEPT = 64
DICTIONARY_BYTES_KEPT = 3_000_000  # ready for use, they take several times as much
ORIGINS_KEPT = 4


class Recent(Generic[Value]):
    """The values used most recently."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._values: OrderedDict[str, Value] = OrderedDict()

    def get(self, key: str, make: Callable[[], Value]) -> Value:
        if key in self._values:
            self._values.move_to_end(key)
            return self._values[key]
        self._values[key] = value = make()
        if len(self._values) > self._most:
            self._values.popitem(last=False)
        return value

    def forget(self, key: str) -> None:
        self._values.pop(key, None)

    def values(self) -> Iterable[Value]:
        return self._values.values()

    def trim(self, size_of: Callable[[Value], int], most: int) -> None:
        """Forget the oldest values until their sizes add up to no more than `most`."""
        total = sum(map(size_of, self._values.values()))
        while total > most:
            total -= size_of(self._values.popitem(last=False)[1])

    def clear(self) -> None:
        self._values.clear()


class SiteMemory:
    __slots__ = ("lang", "links", "links_depth", "novelty")

    def __init__(self) -> None:
        self.lang: str | None = None
        self.links: Recent[LinkMemory] = Recent(ORIGINS_KEPT)
        self.links_depth = 0  # of the deepest page that `links` has seen
        self.novelty = Novelty()

    def hash_count(self) -> int:
        return len(self.novelty) + sum(len(memory.seen) for memory in self.links.values())


class SourcePacker:
    """Packs each page against its site's dictionary: the stored one, or else a new one made of this page."""

    def __init__(self, folder: Folder) -> None:
        self._stored = folder.read()
        self._recent: Recent[tuple[int, Dictionary]] = Recent(DICTIONARIES_KEPT)

    def pack(self, site: str, source: Source) -> tuple[bytes, int, bytes | None]:
        """The packed source, its dictionary's id, and the dictionary itself if it must be stored with it."""
        new = None

        def find() -> tuple[int, Dictionary]:
            nonlocal new
            self._recent.trim(lambda kept: kept[1].size, DICTIONARY_BYTES_KEPT)
            if stored := read_dictionary(self._stored, name_id(site)):
                return stored
            dictionary = Dictionary.of_page(source.body)
            new = dictionary.packed
            return name_id(f"{site} {new.hex()}"), dictionary

        dictionary_id, dictionary = self._recent.get(site, find)
        return dictionary.pack(source), dictionary_id, new

    def forget(self, site: str) -> None:
        self._recent.forget(site)
