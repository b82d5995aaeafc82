"""New scores for waiting links. A round takes a bounded number, however large the frontier.

Half of them stand beside the best links of the best hosts, which are about to be fetched. The other half come from a
sweep over all stored pages that goes on from round to round, so that an underrated link gets its turn.
"""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from blogtrawl.crawler.frontier.priority import link_score
from blogtrawl.crawler.settings import Settings
from blogtrawl.crawler.workers.links.stored import LinkReader, Showing
from blogtrawl.crawler.workers.links.study import Findings
from blogtrawl.models.links.features import link_features
from blogtrawl.models.links.model import log_odds, to_chance
from blogtrawl.models.links.scorer import LinkScorer
from blogtrawl.models.links.sightings import Sighting
from blogtrawl.storage.records import Fate

MOST_RESCORED = 16_000
MOST_SOURCES = 4000  # in each half
_LINKS_PER_HOST = 16
_HEAD = f"""
    SELECT urls.id FROM (
        SELECT id FROM (SELECT id FROM hosts WHERE state = 'leased' LIMIT ?1)
        UNION ALL SELECT id FROM (SELECT id FROM hosts WHERE state = 'queued' ORDER BY priority DESC LIMIT ?1)
    ) AS host JOIN urls ON urls.id IN (
        SELECT id FROM urls WHERE host_id = host.id AND fate = 'waiting' ORDER BY score DESC LIMIT {_LINKS_PER_HOST}
    ) ORDER BY score DESC LIMIT ?2
"""


class Reranking:
    def __init__(self, reader: LinkReader, findings: Findings, settings: Settings, swept_seq: int) -> None:
        self.scores: dict[int, float] = {}
        self.swept_seq = swept_seq
        self._reader = reader
        self._findings = findings
        self._settings = settings
        self._scorer = LinkScorer(findings.model, settings.topic, settings.lang)
        self._done: set[int] = set()
        self._scored = 0
        terms = findings.forecaster.pairs.vocabulary.terms if findings.forecaster else []
        topic = self._scorer.topic
        self._topic_columns = [
            column for column, term in enumerate(terms) if topic and " " not in term and topic.is_mentioned_in(term)
        ]

    def run(self) -> None:
        head = self._reader.column(_HEAD, MOST_SOURCES // 2, MOST_RESCORED // 4)
        parents = list(dict.fromkeys(self._reader.parents_of(head)))
        self._done.update(parents)
        self._take(chain(self._reader.in_sitemaps(head), self._reader.on_pages(parents)), MOST_RESCORED // 2)
        self._take(self._sweep(), MOST_RESCORED)

    def _sweep(self) -> Iterator[Showing]:
        seqs = self._reader.column(
            "SELECT seq FROM pages WHERE seq > ? ORDER BY seq LIMIT ?", self.swept_seq, MOST_SOURCES
        )
        for seq in seqs:
            self.swept_seq = seq
            page_ids = self._reader.column("SELECT id FROM pages WHERE seq = ?", seq)
            yield from self._reader.on_pages(set(page_ids) - self._done)
        if len(seqs) < MOST_SOURCES:
            self.swept_seq = 0

    def _take(self, showings: Iterable[Showing], most: int) -> None:
        for showing in showings:
            self._rescore(showing)
            if self._scored >= most:
                return

    def _rescore(self, showing: Showing) -> None:
        waiting = {
            place: target
            for place, target in enumerate(showing.targets)
            if target and target.fate == Fate.WAITING and target.depth > 0
        }
        if not waiting:
            return
        self._scored += len(waiting)
        for target, worth in zip(waiting.values(), self._worths(showing, list(waiting)), strict=True):
            score = link_score(worth, target.depth, self._settings)
            # A link keeps the best of its sightings, so only the page that it was found on may lower it.
            if target.parent_id == showing.id or score > target.score:
                self.scores[target.id] = max(score, self.scores.get(target.id, 0.0))

    def _worths(self, showing: Showing, places: list[int]) -> list[float]:
        source, findings, topic = showing.source, self._findings, self._scorer.topic
        all_features = link_features(showing.links, source)
        links, features = [showing.links[place] for place in places], [all_features[place] for place in places]
        odds = np.array([log_odds(findings.model.worth, of_link) for of_link in features])
        matches = topic.chances(links, source) if topic else None
        if forecaster := findings.forecaster:
            like_posts, on_topic = [], []
            for chances in forecaster.chances(forecaster.vectorise([Sighting(link, source) for link in links])):
                like_posts.append(findings.content[0].of(chances) if findings.content else chances[:, 0])
                on_topic.append(1 - (1 - chances[:, self._topic_columns]).prod(axis=1))
            if findings.content:
                odds = findings.content[1].apply(odds, np.concatenate(like_posts))
            if matches is not None:
                matches = np.maximum(matches, np.concatenate(on_topic)).tolist()
        return self._scorer.favour_wanted(links, source, features, list(map(to_chance, odds.tolist())), matches)
