"""What a crawl's links teach: examples for the link model, and pairs for the content predictor."""

import random
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from blogtrawl.crawler.workers.links.stored import LinkReader, Showing, Target
from blogtrawl.models.links.content.pairs import Pairs
from blogtrawl.models.links.content.terms import Vocabulary
from blogtrawl.models.links.content.vectors import NO_DOCUMENT, Vectoriser
from blogtrawl.models.links.features import leads_outward, link_features
from blogtrawl.models.links.training import Example, worth_of_list
from blogtrawl.models.urls.sites import site_of
from blogtrawl.storage.records import Fate

VOCABULARY_PAGES = 3000
LINKS_PER_SOURCE = 500  # more from one archive page would crowd out the other sources

# Fates that say what a URL was worth. The others are still open, or are due to the settings or the network.
_TELLING = frozenset(
    [
        *(Fate.STORED, Fate.LISTING, Fate.DUPLICATE, Fate.NO_RESEMBLANCE, Fate.NOT_FOUND, Fate.SOFT_NOT_FOUND),
        *(Fate.NO_SUCH_HOST, Fate.PARKED, Fate.CONSENT_WALL, Fate.BOT_CHALLENGE),
    ]
)


def sample_pages(reader: LinkReader, count: int) -> list[int]:
    """Ids of stored pages in a random order: half are the newest, half are spread over all that came before."""
    newest = reader.column("SELECT seq FROM pages ORDER BY seq DESC LIMIT ?", count // 2)
    chance = random.Random(len(newest))
    before = range(1, min(newest, default=1))
    seqs = newest + chance.sample(before, min(len(before), count - len(newest)))
    chance.shuffle(seqs)
    return reader.column("SELECT pages.id FROM json_each(?) AS asked JOIN pages ON seq = asked.value", str(seqs))


def showings_around(reader: LinkReader, page_ids: Sequence[int]) -> Iterator[Showing]:
    """The links on these pages, and on the pages and sitemaps that led to them, a few hundred pages at a time."""
    done: set[int] = set()
    for start in range(0, len(page_ids), 200):
        some = page_ids[start : start + 200]
        sources = [page_id for page_id in dict.fromkeys(chain(reader.parents_of(some), some)) if page_id not in done]
        done.update(sources)
        yield from reader.in_sitemaps(some)
        yield from reader.on_pages(sources)


def examples_in(showing: Showing, posts_by_parent: Mapping[int, int]) -> Iterator[tuple[int, Target, Example]]:
    """For each link whose worth is known: its place in the showing, its target and its example."""
    known = [
        (place, target)
        for place, target in enumerate(showing.targets)
        if target and target.fate in _TELLING and target.id != showing.id
    ]
    features = link_features(showing.links, showing.source) if known else []
    for place, target in known[:LINKS_PER_SOURCE]:
        link, is_post = showing.links[place], target.kind == "post"
        if leads_outward(link, showing.source):
            worth = float(target.site_has_blog)
        elif is_post:
            worth = float(target.fate == Fate.STORED)
        else:
            worth = worth_of_list(posts_by_parent.get(target.id, 0))
        yield place, target, Example(list(map(sys.intern, features[place])), site_of(link.url), worth, is_post)


class PairCollector:
    """Vectorises links as they come, and reads each page's text once."""

    def __init__(self, reader: LinkReader, page_ids: Sequence[int], always: Sequence[str] = ()) -> None:
        self._reader = reader
        self._vocabulary = Vocabulary.of_texts(map(reader.text_of, page_ids[:VOCABULARY_PAGES]), always=always)
        self._vectoriser = Vectoriser(self._vocabulary)
        self._rows: dict[int, int] = {}

    def __len__(self) -> int:
        return len(self._vectoriser)

    @property
    def pages_read(self) -> int:
        return len(self._rows)

    def add(self, showing: Showing, place: int, target: Target) -> None:
        """A link that leads to no text gets `NO_DOCUMENT` as its target."""
        self._vectoriser.add_link(showing.links[place], self.row_of(showing.id), self.row_of(target.page_id))

    def row_of(self, page_id: int | None) -> int:
        if page_id is None:
            return NO_DOCUMENT
        if page_id not in self._rows:
            self._rows[page_id] = self._vectoriser.add_document(self._reader.text_of(page_id))
        return self._rows[page_id]

    def build(self) -> Pairs:
        return Pairs(self._vocabulary, *self._vectoriser.build())


def read_pairs(reader: LinkReader, page_ids: Sequence[int], most: int, among: Iterable[int] | None = None) -> Pairs:
    """Up to `most` links on these pages that lead to the text of another stored page, or of one `among` those given."""
    allowed = None if among is None else set(among)
    collector = PairCollector(reader, page_ids)
    for showing in reader.on_pages(page_ids):
        for place, target in enumerate(showing.targets):
            if len(collector) == most:
                return collector.build()
            if target is None or target.page_id == showing.id or not (allowed is None or target.page_id in allowed):
                continue
            if collector.row_of(target.page_id) != NO_DOCUMENT:
                collector.add(showing, place, target)
    return collector.build()
