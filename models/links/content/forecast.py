"""A fitted predictor with its vocabulary: from links as they are seen to the words expected behind them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from blogtrawl.models.links.content.blend import BlendedWords
from blogtrawl.models.links.content.estimator import BATCH_LINKS, batches
from blogtrawl.models.links.content.pairs import Pairs
from blogtrawl.models.links.content.terms import address_text
from blogtrawl.models.links.content.vectors import Links, Vectoriser
from blogtrawl.models.links.sightings import Sighting
from blogtrawl.models.numeric.arrays import Floats, Indices, open_arrays, save_arrays
from blogtrawl.models.numeric.network import Network
from blogtrawl.models.text.language import detect_language, guess_language
from blogtrawl.models.text.words import content_words, rejoined
from blogtrawl.storage.records import Link

SHOWN_TERMS = 20
LEAST_LIFT = 1.9  # a shown term's chance, over its share of the pages in that language
LEAST_CHANCE = 0.08
SURE_CHANCE = 0.5  # it needs no support: such a chance comes from the page that the link stands on
LEAST_SUPPORT = 2.5  # see `PairIndex.support`
LEAST_TERMS = 3  # one or two pass by chance
_GRAMMAR = re.compile("[\u3041-\u309f ]+")  # hiragana spells endings and particles
_NETWORK_ARRAYS = ("network_hidden", "network_hidden_bias", "network_output", "network_output_bias")


class Forecast(NamedTuple):
    words: list[str]  # the link's own, then the predicted words and pairs of words, the most telling first
    lang: str | None
    knows_enough: bool  # if not, the words are only the link's own


@dataclass
class Forecaster:
    pairs: Pairs
    predictor: BlendedWords
    _predictors: dict[str | None, BlendedWords] = field(default_factory=dict)  # by language, once asked for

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

    def forecast(self, sightings: Sequence[Sighting]) -> list[Forecast]:
        """Each link is compared only with the pages in its own language."""
        by_language = defaultdict(list)
        for place, sighting in enumerate(sightings):
            by_language[self._language_of(sighting)].append(place)
        found = {}
        for lang, places in by_language.items():
            expected = self._expected([sightings[place] for place in places], lang)
            for place, terms in zip(places, expected, strict=True):
                found[place] = _forecast(sightings[place].link, lang, terms)
        return [found[place] for place in range(len(sightings))]

    def _expected(self, sightings: Sequence[Sighting], lang: str | None) -> Iterator[list[str]]:
        """For each link, the other terms that it makes likelier than usual, the best supported first."""
        if (predictor := self._predictor_in(lang)) is None:
            yield from ([] for _ in sightings)
            return
        terms, index = self.pairs.vocabulary.terms, predictor.index_
        for links in batches(self.vectorise(sightings), BATCH_LINKS):
            votes = index.votes(links)
            supports = index.support(votes)
            link, term, _ = candidates = index.candidates(links, votes, favoured=supports >= LEAST_SUPPORT)
            # Rounded, or the last bit would part equal terms, and it depends on the link's place in its batch.
            chance, support = predictor.chances_of(candidates).round(3), supports[link, term]
            is_own = (links.anchor + links.address)[:, : len(terms)].toarray()[link, term] > 0
            is_backed = (support >= LEAST_SUPPORT) | (chance >= SURE_CHANCE)
            shown = np.flatnonzero(
                is_backed & ~is_own & (chance >= (LEAST_LIFT * index.prior[term]).clip(LEAST_CHANCE))
            )
            shown = shown[np.lexsort((-(chance * (support + 1))[shown], link[shown]))]
            for columns in np.split(term[shown], link[shown].searchsorted(np.arange(1, len(links)))):
                yield [terms[column] for column in columns[:SHOWN_TERMS].tolist()]

    def _language_of(self, sighting: Sighting) -> str | None:
        link, source = sighting
        text = " ".join(filter(None, (link.anchor, link.item))) or address_text(link.url)
        if source.lang:
            return detect_language(text, source.lang)
        return guess_language(text, {lang: len(pairs) for lang, pairs in self._pairs_by_language.items()})

    def _predictor_in(self, lang: str | None) -> BlendedWords | None:
        if not self._pairs_by_language:  # its texts are too short to tell
            return self.predictor
        if lang in self._pairs_by_language and lang not in self._predictors:
            some = self.pairs[self._pairs_by_language[lang]]
            self._predictors[lang] = replace(self.predictor).restore(some.links, some.targets, self.predictor.network_)
        return self._predictors.get(lang)

    @cached_property
    def _pairs_by_language(self) -> dict[str, Indices]:
        """A page's language is read off its terms, which are all that a saved predictor holds of it.

        A page with too few to tell counts for every language.
        """
        terms, table = np.array(self.pairs.vocabulary.terms, object), self.pairs.targets.table
        rows, row_of_pair = np.unique(self.pairs.targets.rows, return_inverse=True)
        of_pages = (terms[table.indices[table.indptr[row] : table.indptr[row + 1]]] for row in rows)
        languages = np.array([detect_language(" ".join(found)) or "" for found in of_pages])[row_of_pair]
        return {str(lang): np.flatnonzero(np.isin(languages, (lang, ""))) for lang in np.unique(languages) if lang}


def _forecast(link: Link, lang: str | None, terms: list[str]) -> Forecast:
    own = rejoined(content_words(link.anchor or address_text(link.url)))
    terms = [term for term in terms if term.isascii() or not _GRAMMAR.fullmatch(term)]
    knows_enough = len(terms) >= LEAST_TERMS
    words = [*own[: SHOWN_TERMS // 2], *rejoined(terms)] if knows_enough else own
    return Forecast(list(dict.fromkeys(words))[:SHOWN_TERMS], lang, knows_enough)
