"""The paper's attributes of a corpus's pages, read again from their stored HTML."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from math import ceil

from blogtrawl.models.paper.attributes import Observation, PaperAttributes, observe
from blogtrawl.models.reading.page import read_page
from blogtrawl.storage.export.corpus import Corpus
from blogtrawl.storage.export.records import PageRecord
from blogtrawl.storage.packing import Source
from blogtrawl.storage.records import Document

SAMPLE_PAGES = 2000
BATCH_PAGES = 200


def learn_attributes(corpus: Corpus) -> PaperAttributes:
    """Term lists and hosts, from pages spread evenly over the corpus."""
    observations, is_blog = [], []
    for page, source in islice(corpus.pages_with_sources(), 0, None, ceil(corpus.size / SAMPLE_PAGES) or 1):
        observations.append(observe_page(page, source))
        is_blog.append(page.label == "blog")
    return PaperAttributes.learn(observations, is_blog)


def attribute_rows(
    attributes: PaperAttributes, pages: Iterable[tuple[PageRecord, Source]]
) -> Iterator[tuple[PageRecord, Sequence[float]]]:
    observed = ((page, observe_page(page, source)) for page, source in pages)
    while batch := list(islice(observed, BATCH_PAGES)):
        records, observations = zip(*batch, strict=True)
        yield from zip(records, attributes.rows(observations).tolist(), strict=True)


def observe_page(page: PageRecord, source: Source) -> Observation:
    return observe(read_page(Document(page.url, source.body, source.headers)))
