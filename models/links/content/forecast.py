"""A fitted predictor with its vocabulary: from links as they are seen to the words expected behind them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from blogtrawl.models.links.content.blend import BlendedWords, best_cut
from blogtrawl.models.links.content.estimator import BATCH_LINKS, batches
from blogtrawl.models.links.content.pairs import Pairs
from blogtrawl.models.links.content.vectors import Links, Vectoriser
from blogtrawl.models.links.sightings import Sighting
from blogtrawl.models.numeric.arrays import Floats, open_arrays, save_arrays
from blogtrawl.models.numeric.network import Network
from blogtrawl.models.text.words import content_words

SHOWN_TERMS = 20
_NETWORK_ARRAYS = ("network_hidden", "network_hidden_bias", "network_output", "network_output_bias")


@dataclass
class Forecaster:
    pairs: Pairs
    predictor: BlendedWords

    @classmethod
    def fit(cls, pairs: Pairs) -> "Forecaster":
        return cls(pairs, BlendedWords().fit(pairs.links, pairs.targets))

    @classmethod
    def load(cls, path: Path) -> "Forecaster":
        with open_arrays(path, "a link predictor") as arrays:
            pairs = Pairs.from_arrays(arrays)
            network = Network(*(arrays[name] for name in _NETWORK_ARRAYS))
            return cls(pairs, BlendedWords().restore(pairs.links, pairs.targets, network))

    def save(self, path: Path) -> None:
        network = dict(zip(_NETWORK_ARRAYS, self.predictor.network_, strict=True))
        save_arrays(path, {**self.pairs.as_arrays(), **network})

    def vectorise(self, sightings: Sequence[Sighting]) -> Links:
        vectoriser = Vectoriser(self.pairs.vocabulary)
        rows = {text: vectoriser.add_document(text) for text in {source.text for _, source in sightings}}
        for link, source in sightings:
            vectoriser.add_link(link, rows[source.text])
        return vectoriser.build()[0]

    def chances(self, links: Links) -> Iterator[Floats]:
        """For each batch of the links, the probability of every term."""
        return map(self.predictor.predict_proba, batches(links, BATCH_LINKS))

    def words(self, sightings: Sequence[Sighting]) -> list[list[str]]:
        """The anchor's own rare words, then the predicted terms, those first that set the page most apart."""
        terms, prior = self.pairs.vocabulary.terms, self.predictor.index_.prior
        predicted = []
        for chances in self.chances(self.vectorise(sightings)):
            for row, chosen in zip(chances, best_cut(chances), strict=True):
                columns = np.flatnonzero(chosen)
                divergence = row[columns] * np.log(row[columns] / (prior[columns] + 1e-3))
                predicted.append([terms[column] for column in columns[np.argsort(-divergence)[:SHOWN_TERMS]]])
        return [
            [*self._rare_words(link.anchor), *found][:SHOWN_TERMS]
            for (link, _), found in zip(sightings, predicted, strict=True)
        ]

    def _rare_words(self, anchor: str) -> list[str]:
        rare = [word for word in dict.fromkeys(content_words(anchor)) if word not in self.pairs.vocabulary]
        return rare[: SHOWN_TERMS // 2]
