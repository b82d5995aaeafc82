"""Links as records, each with what the link predictor expects behind it."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from blogtrawl.crawler.actions.spreading import spread
from blogtrawl.models.links.sightings import LinkSource, Sighting
from blogtrawl.storage.export.batching import BATCH_SIZE
from blogtrawl.storage.export.records import LinkRecord, PageRecord
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import name_id, public_id
from blogtrawl.storage.packing import Source

if TYPE_CHECKING:
    from blogtrawl.crawler.workers.links.predicting import Prediction

BATCH_LINKS = 4000  # enough that each language fills the batches of its predictor
PAGE_COST = 2  # predicting a page's links takes as long as exporting so many pages, at least

Batch = list[tuple[PageRecord, Sighting]]


def link_records(pages: Iterable[tuple[PageRecord, Source]], count: int, folder: Folder | None) -> Iterator[LinkRecord]:
    """Of `count` pages. `folder` gives the predictor; without one, nothing is predicted."""
    for batch, predictions in _with_predictions(_batches(pages), count, folder):
        for (page, (link, _)), prediction in zip(batch, predictions, strict=True):
            yield LinkRecord(
                id=public_id(name_id(f"{page.url} {link.url} {link.anchor}")),
                url=link.url,
                anchor=link.anchor,
                item=link.item,
                heading=link.heading,
                place=link.place,
                rel=link.rel,
                predicted_words=prediction.words if prediction else [],
                post_chance=round(float(prediction.post_chance), 4) if prediction else None,
                page_id=page.id,
                page_url=page.url,
                site=page.site,
                label=page.label,
                kind=page.kind,
                lang=page.lang,
            )


def _with_predictions(
    batches: Iterator[Batch], pages: int, folder: Folder | None
) -> Iterator[tuple[Batch, Sequence["Prediction | None"]]]:
    if folder is None:
        yield from ((batch, [None] * len(batch)) for batch in batches)
        return
    from blogtrawl.crawler.workers.links.predicting import load_predictor

    under_way: deque[Batch] = deque()  # `tee` would hold dozens that are done with

    def sightings_of(batch: Batch) -> list[Sighting]:
        under_way.append(batch)
        return [sighting for _, sighting in batch]

    for predictions in spread(load_predictor(folder).predict, map(sightings_of, batches), pages * PAGE_COST):
        yield under_way.popleft(), predictions


def _batches(pages: Iterable[tuple[PageRecord, Source]]) -> Iterator[Batch]:
    """Of whole pages, since a link's chance depends on the others of its page."""
    batch: Batch = []
    size = 0
    for page, source in pages:
        standing_on = LinkSource(page.url, page.label, page.kind, page.lang, page.text)
        links = {(link.url, link.anchor): link for link in source.links}.values()
        batch += [(page, Sighting(link, standing_on)) for link in links]
        size += len(page.text)
        if len(batch) >= BATCH_LINKS or size >= BATCH_SIZE:
            yield batch
            batch, size = [], 0
    yield batch
