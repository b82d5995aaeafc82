"""What is expected behind links, by what a crawl has learned: for `predict`, exports and the dashboard."""

import logging
from collections.abc import Sequence
from contextlib import closing
from itertools import groupby
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from blogtrawl.crawler.workers.links.examples import read_pairs, sample_pages
from blogtrawl.crawler.workers.links.stored import LinkReader
from blogtrawl.models.links.content.forecast import Forecaster
from blogtrawl.models.links.content.pairs import Pairs
from blogtrawl.models.links.features import link_features
from blogtrawl.models.links.model import LinkModel, chance
from blogtrawl.models.links.sightings import Sighting
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.links import parents_of
from blogtrawl.storage.queries.stored import read_meta
from blogtrawl.storage.records import UserError

log = logging.getLogger(__name__)

LEAST_PAIRS = 10  # with fewer, the pairs in the package stand in
# Without a round's predictor, one is fitted while the user waits.
QUICK_PAGES = 800
QUICK_PAIRS = 2500


class Prediction(NamedTuple):
    """A `Forecast`, and one more field."""

    words: list[str]
    lang: str | None
    knows_enough: bool
    post_chance: float


class FolderPredictor:
    def __init__(self, forecaster: Forecaster, model: LinkModel, is_from_crawl: bool) -> None:
        self.pairs = len(forecaster.pairs)
        self.is_from_crawl = is_from_crawl
        self._forecaster = forecaster
        self._model = model

    def predict(self, sightings: Sequence[Sighting]) -> list[Prediction]:
        """The links of one page should come together."""
        post_chances = [
            chance(self._model.post, features)
            for source, of_page in groupby(sightings, key=lambda sighting: sighting.source)
            for features in link_features([link for link, _ in of_page], source)
        ]
        with threadpool_limits(1):  # on matrices this small, more threads only wait for each other
            forecasts = self._forecaster.forecast(sightings)
        return [Prediction(*each, post) for each, post in zip(forecasts, post_chances, strict=True)]


def load_predictor(folder: Folder) -> FolderPredictor:
    """The last round's predictor, or else one fitted now on a sample of the folder's links. Nothing is written."""
    model = link_model_of(folder)
    if forecaster := _saved_forecaster(folder):
        return FolderPredictor(forecaster, model, is_from_crawl=True)
    with closing(folder.read()) as stored:
        reader = LinkReader(stored)
        pages = sample_pages(reader, QUICK_PAGES)
        sources = list(dict.fromkeys(pages + parents_of(stored, pages)))
        pairs = read_pairs(reader, sources, QUICK_PAIRS, with_repeats=False)
    is_from_crawl = len(pairs) >= LEAST_PAIRS
    return FolderPredictor(Forecaster.fit(pairs if is_from_crawl else Pairs.sample()), model, is_from_crawl)


def link_model_of(folder: Folder) -> LinkModel:
    with closing(folder.read()) as stored:
        name = read_meta(stored).get("link_model")
    return LinkModel.load(folder.path / name if name else None)


def _saved_forecaster(folder: Folder) -> Forecaster | None:
    if not folder.link_words_file.exists():
        return None
    try:
        return Forecaster.load(folder.link_words_file)
    except UserError:
        log.warning("%s is damaged, so the stored pages are read again.", folder.link_words_file)
        return None
