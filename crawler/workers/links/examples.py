"""A crawl's links as training data: examples for the link model, and pairs for the content predictor."""

import random
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence

from blogtrawl.crawler.workers.links.stored import LinkReader, SourceLinks
from blogtrawl.models.links.content.pairs import Pairs
from blogtrawl.models.links.content.terms import Vocabulary
from blogtrawl.models.links.content.vectors import NO_DOCUMENT, Vectoriser
from blogtrawl.models.links.features import leads_outward, link_features
from blogtrawl.models.links.training import LinkExample, worth_of_list
from blogtrawl.models.urls.sites import site_of
from blogtrawl.storage.queries.links import Target, newest_seqs, pages_at, parents_of
from blogtrawl.storage.records import Fate

VOCABULARY_PAGES = 3000
LINKS_PER_SOURCE = 500  # more from one archive page would crowd out the other sources

# Fates that say what a URL was worth. The others are still open, or are due to the settings or the network.
_DECIDED = frozenset(
    [
        *(Fate.STORED, Fate.LISTING, Fate.DUPLICATE, Fate.NO_RESEMBLANCE, Fate.NOT_FOUND, Fate.SOFT_NOT_FOUND),
        *(Fate.NO_SUCH_HOST, Fate.PARKED, Fate.CONSENT_WALL, Fate.BOT_CHALLENGE),
    ]
)


def sample_pages(reader: LinkReader, count: int) -> list[int]:
    """Ids of stored pages in a random order: half are the newest, half are spread over all that came before."""
    newest = newest_seqs(reader.stored, count // 2)
    rng = random.Random(len(newest))
    before = range(1, min(newest, default=1))
    seqs = newest + rng.sample(before, min(len(before), count - len(newest)))
    rng.shuffle(seqs)
    return pages_at(reader.stored, seqs)


def links_around(reader: LinkReader, page_ids: Sequence[int]) -> Iterator[SourceLinks]:
    """The links on these pages, and on the pages and sitemaps that led to them, a few hundred pages at a time."""
    done: set[int] = set()
    for start in range(0, len(page_ids), 200):
        some = page_ids[start : start + 200]
        with_parents = dict.fromkeys(parents_of(reader.stored, some) + list(some))
        sources = [page_id for page_id in with_parents if page_id not in done]
        done.update(sources)
        yield from reader.in_sitemaps(some)
        yield from reader.on_pages(sources)


def examples_in(group: SourceLinks, posts_by_parent: Mapping[int, int]) -> Iterator[tuple[int, Target, LinkExample]]:
    """For each link whose worth is known: its place in the group, its target and its example."""
    known = [
        (place, target)
        for place, target in enumerate(group.targets)
        if target and target.fate in _DECIDED and target.id != group.id
    ]
    features = link_features(group.links, group.source) if known else []
    for place, target in known[:LINKS_PER_SOURCE]:
        link, is_post = group.links[place], target.kind == "post"
        if leads_outward(link, group.source):
            worth = float(target.site_has_blog)
        elif is_post:
            worth = float(target.fate == Fate.STORED)
        else:
            worth = worth_of_list(posts_by_parent.get(target.id, 0))
        yield place, target, LinkExample(list(map(sys.intern, features[place])), site_of(link.url), worth, is_post)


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

    def add(self, group: SourceLinks, place: int, target: Target) -> None:
        """A link that leads to no text gets `NO_DOCUMENT` as its target."""
        self._vectoriser.add_link(group.links[place], self.row_of(group.id), self.row_of(target.page_id))

    def row_of(self, page_id: int | None) -> int:
        if page_id is None:
            return NO_DOCUMENT
        if page_id not in self._rows:
            self._rows[page_id] = self._vectoriser.add_document(self._reader.text_of(page_id))
        return self._rows[page_id]

    def build(self) -> Pairs:
        return Pairs(self._vocabulary, *self._vectoriser.build())


def read_pairs(
    reader: LinkReader,
    page_ids: Sequence[int],
    most: int,
    among: Iterable[int] | None = None,
    with_repeats: bool = True,
) -> Pairs:
    """Up to `most` links on these pages that lead to the text of another stored page, or of one `among` those given.

    A repeat has the text and the target of an earlier link. Menus would fill a small sample with them.
    """
    seen: set[tuple[str, int | None]] = set()
    allowed = None if among is None else set(among)
    collector = PairCollector(reader, page_ids)
    for group in reader.on_pages(page_ids):
        for place, target in enumerate(group.targets):
            if len(collector) == most:
                return collector.build()
            if target is None or target.page_id == group.id:
                continue
            if not with_repeats:
                if (pair := (group.links[place].anchor, target.page_id)) in seen:
                    continue
                seen.add(pair)
            is_allowed = allowed is None or target.page_id in allowed
            if is_allowed and collector.row_of(target.page_id) != NO_DOCUMENT:
                collector.add(group, place, target)
    return collector.build()
