"""New scores for waiting links. A round takes a bounded number, however large the frontier.

Half of them stand beside the best links of the best hosts, which are about to be fetched. The other half come from a
sweep over all stored pages that goes on from round to round, so that an underrated link gets its turn.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from blogtrawl.crawler.frontier.priority import link_score
from blogtrawl.crawler.settings import Settings
from blogtrawl.crawler.workers.links.stored import LinkReader, Showing, Target
from blogtrawl.crawler.workers.links.study import Findings
from blogtrawl.models.links.content.estimator import BATCH_LINKS
from blogtrawl.models.links.features import link_features
from blogtrawl.models.links.model import log_odds, to_chance
from blogtrawl.models.links.scorer import LinkScorer
from blogtrawl.models.links.sightings import Sighting
from blogtrawl.storage.records import Fate

MOST_RESCORED = 12_000
MOST_SOURCES = 4000  # in each half
_LINKS_PER_HOST = 16
_HEAD = f"""
    SELECT urls.id FROM (
        SELECT id FROM (SELECT id FROM hosts WHERE state = 'leased' LIMIT ?1)
        UNION ALL SELECT id FROM (SELECT id FROM hosts WHERE state = 'queued' ORDER BY priority DESC LIMIT ?1)
    ) AS host JOIN urls ON urls.id IN (
        SELECT id FROM urls WHERE host_id = host.id AND fate = 'waiting' ORDER BY score DESC LIMIT {_LINKS_PER_HOST}
    ) ORDER BY score DESC LIMIT ?1
"""


class _Waiting(NamedTuple):
    sighting: Sighting
    target: Target
    is_first_sighting: bool
    features: list[str]
    match: float  # with the topic, by its own words


class Reranking:
    def __init__(self, reader: LinkReader, findings: Findings, settings: Settings, swept_seq: int) -> None:
        self.scores: dict[int, float] = {}
        self.swept_seq = swept_seq
        self._reader = reader
        self._findings = findings
        self._settings = settings
        self._scorer = LinkScorer(findings.model, settings.topic, settings.lang)
        terms, topic = findings.forecaster.pairs.vocabulary.terms if findings.forecaster else [], self._scorer.topic
        self._topic_columns = [
            column for column, term in enumerate(terms) if topic and " " not in term and topic.is_mentioned_in(term)
        ]

    def run(self) -> None:
        head = self._reader.column(_HEAD, MOST_SOURCES)
        parents = dict.fromkeys(self._reader.parents_of(head))
        self._take(chain(self._reader.on_pages(parents), self._reader.in_sitemaps(head)))
        self._take(showing for showing in self._sweep() if showing.id not in parents)

    def _sweep(self) -> Iterator[Showing]:
        query = "SELECT seq FROM pages WHERE seq > ? ORDER BY seq LIMIT ?"
        seqs = self._reader.column(query, self.swept_seq, MOST_SOURCES)
        for seq in seqs:
            self.swept_seq = seq
            yield from self._reader.on_pages(self._reader.column("SELECT id FROM pages WHERE seq = ?", seq))
        if len(seqs) < MOST_SOURCES:
            self.swept_seq = 0

    def _take(self, showings: Iterable[Showing]) -> None:
        waiting = islice(chain.from_iterable(map(self._waiting_in, showings)), MOST_RESCORED // 2)
        while batch := list(islice(waiting, BATCH_LINKS)):
            for link, worth in zip(batch, self._worths(batch), strict=True):
                score = link_score(worth, link.target.depth, self._settings)
                # A link keeps the best of its sightings, so only the page that it was found on may lower it.
                if link.is_first_sighting or score > link.target.score:
                    self.scores[link.target.id] = max(score, self.scores.get(link.target.id, 0.0))

    def _waiting_in(self, showing: Showing) -> Iterator[_Waiting]:
        targets = {
            place: target
            for place, target in enumerate(showing.targets)
            if target and target.fate == Fate.WAITING and target.depth > 0  # seeds keep their place at the front
        }
        if not targets:
            return
        features = link_features(showing.links, showing.source)
        matches = self._scorer.matches(showing.links, showing.source)
        for place, target in targets.items():
            sighting = Sighting(showing.links[place], showing.source)
            yield _Waiting(sighting, target, target.parent_id == showing.id, features[place], matches[place])

    def _worths(self, batch: list[_Waiting]) -> list[float]:
        findings = self._findings
        odds = np.array([log_odds(findings.model.worth, link.features) for link in batch])
        matches = np.array([link.match for link in batch])
        if forecaster := findings.forecaster:
            (chances,) = forecaster.chances(forecaster.vectorise([link.sighting for link in batch]))
            matches = np.maximum(matches, 1 - (1 - chances[:, self._topic_columns]).prod(axis=1))
            if findings.content:
                likeness, correction = findings.content
                odds = correction.apply(odds, likeness.of_all([chances]))
        return [
            self._scorer.favour_wanted(*link.sighting, link.features, to_chance(of_link), match)
            for link, of_link, match in zip(batch, odds.tolist(), matches.tolist(), strict=True)
        ]
