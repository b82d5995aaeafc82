"""Links as records, each with what the link predictor expects behind it."""

from collections.abc import Iterable, Iterator

from blogtrawl.models.links.sightings import LinkSource, Sighting
from blogtrawl.storage.export.batching import BATCH_SIZE
from blogtrawl.storage.export.records import LinkRecord, PageRecord
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import name_id, public_id
from blogtrawl.storage.packing import Source

BATCH_LINKS = 4000  # enough that each language fills the batches of its predictor


def link_records(pages: Iterable[tuple[PageRecord, Source]], folder: Folder | None) -> Iterator[LinkRecord]:
    """`folder` gives the predictor. Without one, nothing is predicted."""
    predictor = None
    if folder:
        from blogtrawl.crawler.workers.links.predicting import load_predictor

        predictor = load_predictor(folder)
    for batch in _batches(pages):
        predictions = predictor.predict([sighting for _, sighting in batch]) if predictor else [None] * len(batch)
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


def _batches(pages: Iterable[tuple[PageRecord, Source]]) -> Iterator[list[tuple[PageRecord, Sighting]]]:
    """Of whole pages, since a link's chance depends on the others of its page."""
    batch: list[tuple[PageRecord, Sighting]] = []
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
