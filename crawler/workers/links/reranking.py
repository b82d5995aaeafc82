"""New scores for waiting links. A round takes a bounded number, however large the frontier.

Half of them stand beside the best links of the best hosts, which are about to be fetched. The other half come from a
sweep over all stored pages that goes on from round to round, so that an underrated link gets its turn.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.frontier.priority import link_score
from blogtrawl.crawler.workers.links.stored import LinkReader, SourceLinks
from blogtrawl.crawler.workers.links.training import LinkModels
from blogtrawl.models.links.content.estimator import BATCH_LINKS
from blogtrawl.models.links.features import link_features
from blogtrawl.models.links.model import log_odds, to_chance
from blogtrawl.models.links.scorer import LinkScorer
from blogtrawl.models.links.sightings import Sighting
from blogtrawl.storage.queries.links import Target, best_waiting, pages_after, parents_of
from blogtrawl.storage.records import Fate

MOST_RESCORED = 12_000
MOST_SOURCES = 4000  # in each half
_LINKS_PER_HOST = 16


class _Waiting(NamedTuple):
    sighting: Sighting
    target: Target
    is_first_sighting: bool
    features: list[str]
    match: float  # with the topic, by its own words


class Reranking:
    def __init__(self, reader: LinkReader, models: LinkModels, settings: Settings, swept_seq: int) -> None:
        self.scores: dict[int, float] = {}
        self.swept_seq = swept_seq
        self._reader = reader
        self._models = models
        self._settings = settings
        self._scorer = LinkScorer(models.model, settings.topic, settings.lang)
        self._topic_columns = []
        if models.forecaster and (topic := self._scorer.topic):
            terms = enumerate(models.forecaster.pairs.vocabulary.terms)
            self._topic_columns = [column for column, term in terms if " " not in term and topic.is_mentioned_in(term)]

    def run(self) -> None:
        head = best_waiting(self._reader.stored, MOST_SOURCES, _LINKS_PER_HOST)
        parents = dict.fromkeys(parents_of(self._reader.stored, head))
        self._take(chain(self._reader.on_pages(parents), self._reader.in_sitemaps(head)))
        self._take(group for group in self._sweep() if group.id not in parents)

    def _sweep(self) -> Iterator[SourceLinks]:
        pages = pages_after(self._reader.stored, self.swept_seq, MOST_SOURCES)
        for seq, page_id in pages.items():
            self.swept_seq = seq
            yield from self._reader.on_pages([page_id])
        if len(pages) < MOST_SOURCES:
            self.swept_seq = 0

    def _take(self, groups: Iterable[SourceLinks]) -> None:
        waiting = islice(chain.from_iterable(map(self._waiting_in, groups)), MOST_RESCORED // 2)
        while batch := list(islice(waiting, BATCH_LINKS)):
            for link, worth in zip(batch, self._worths(batch), strict=True):
                score = link_score(worth, link.target.depth, self._settings)
                # A link keeps the best of its sightings, so only the page that it was found on may lower it.
                if link.is_first_sighting or score > link.target.score:
                    self.scores[link.target.id] = max(score, self.scores.get(link.target.id, 0.0))

    def _waiting_in(self, group: SourceLinks) -> Iterator[_Waiting]:
        targets = {
            place: target
            for place, target in enumerate(group.targets)
            if target and target.fate == Fate.WAITING and target.depth > 0  # seeds keep their place at the front
        }
        if not targets:
            return
        features = link_features(group.links, group.source)
        matches = self._scorer.matches(group.links, group.source)
        for place, target in targets.items():
            sighting = Sighting(group.links[place], group.source)
            yield _Waiting(sighting, target, target.parent_id == group.id, features[place], matches[place])

    def _worths(self, batch: list[_Waiting]) -> list[float]:
        models = self._models
        odds = np.array([log_odds(models.model.worth, link.features) for link in batch])
        matches = np.array([link.match for link in batch])
        if forecaster := models.forecaster:
            (chances,) = forecaster.chances(forecaster.vectorise([link.sighting for link in batch]))
            matches = np.maximum(matches, 1 - (1 - chances[:, self._topic_columns]).prod(axis=1))
            if models.content:
                likeness, correction = models.content
                odds = correction.apply(odds, likeness.of_all([chances]))
        return [
            self._scorer.favour_wanted(*link.sighting, link.features, to_chance(of_link), match)
            for link, of_link, match in zip(batch, odds.tolist(), matches.tolist(), strict=True)
        ]
