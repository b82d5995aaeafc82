"""The default predictor: the link's own words, its URL, its page, its site and weighted neighbours, blended."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from blogtrawl.models.links.content.estimator import Mask, WordPredictor, check_pairs
from blogtrawl.models.links.content.evidence import Memory
from blogtrawl.models.links.content.network import Network, fit_network
from blogtrawl.models.links.content.vectors import NO_DOCUMENT, Documents, Floats, Indices, Links

_REHEARSALS = 4
_LINKS_PER_REHEARSAL = 512
_CANDIDATES_PER_LINK = 100  # that a rehearsal keeps, on average


@dataclass
class BlendedWords(WordPredictor):
    """Gives each term a probability, and predicts the set with the best expected F1.

    How far to trust each sign is learned in rehearsals on the training pairs, which hold out pages and whole sites.
    Of more than `max_pairs` pairs, a random sample is used.
    """

    k: int = 15
    steps: int = 2000
    max_pairs: int = 200_000
    random_state: int = 0

    def fit(self, links: Links, targets: Documents) -> Self:
        check_pairs(links, targets)
        random = np.random.default_rng(self.random_state)
        if len(links) > self.max_pairs:
            sample = np.sort(random.choice(len(links), self.max_pairs, replace=False))
            links, targets = links[sample], targets[sample]
        signs, truth = map(np.concatenate, zip(*self._rehearse(links, targets, random), strict=True))
        return self.restore(links, targets, fit_network(signs, truth, self.steps, random))

    def restore(self, links: Links, targets: Documents, network: Network) -> Self:
        """The predictor that was fitted on these pairs, from its network."""
        self.network_ = network
        self.memory_ = Memory(links, targets, self.k)
        return self

    def predict_proba(self, links: Links) -> Floats:
        """Links by vocabulary terms, dense: ask for a few hundred links at a time."""
        candidates = self.memory_.candidates(links)
        chances = np.zeros((len(links), len(self.memory_.prior)), np.float32)
        chances[candidates.link, candidates.term] = self.network_.chances(candidates.signs)
        return chances

    def _predict_batch(self, links: Links) -> Mask:
        return best_cut(self.predict_proba(links))

    def _rehearse(self, links: Links, targets: Documents, random: np.random.Generator) -> Iterator[tuple[Floats, Mask]]:
        """The signs of candidates whose targets the memory has not seen, and whether each was right."""
        for known, asked in _hold_outs(links, targets, random):
            memory = Memory(links[known], targets[known], self.k)
            questions = links[asked]
            # A link that is typed in stands on no page.
            questions.page.rows[random.random(len(asked)) < 0.1] = NO_DOCUMENT
            for start in range(0, len(asked), self.batch_size()):
                batch = slice(start, start + self.batch_size())
                link, term, signs = memory.candidates(questions[batch])
                kept = random.permutation(len(link))[: _CANDIDATES_PER_LINK * self.batch_size()]
                yield signs[kept], targets[asked[batch]].matrix().toarray()[link[kept], term[kept]] > 0


def best_cut(chances: Floats) -> Mask:
    """Each row's likeliest terms, as many as give the highest expected F1."""
    ordered = -np.sort(-chances, axis=1)
    hits = ordered.cumsum(axis=1)
    expected_f1 = hits / (np.arange(1, chances.shape[1] + 1, dtype=np.float32) + hits[:, -1:])
    least = np.take_along_axis(ordered, expected_f1.argmax(axis=1)[:, None], axis=1)
    chosen: Mask = (chances >= least) & (chances > 0)
    return chosen


def _hold_outs(links: Links, targets: Documents, random: np.random.Generator) -> Iterator[tuple[Indices, Indices]]:
    """The pairs to remember and those to ask about: half from unseen sites, half from unseen pages of known ones."""
    site_turn = deal(links.site, _REHEARSALS, random)
    page_turn = deal(targets.rows, 2 * _REHEARSALS, random)
    for turn in range(_REHEARSALS):
        unseen_site = site_turn == turn
        if unseen_site.all():
            unseen_site[:] = False
        unseen_page = (page_turn == turn) & ~unseen_site
        known = ~unseen_site & ~unseen_page
        if not known.any():  # every link leads to one page
            known = ~known
        asked = [random.permutation(np.flatnonzero(held)) for held in (unseen_site, unseen_page)]
        yield np.flatnonzero(known), np.concatenate([some[: _LINKS_PER_REHEARSAL // 2] for some in asked])


def deal(groups: Indices, hands: int, random: np.random.Generator) -> Indices:
    """A hand for each member, the same for a whole group."""
    names, group_of = np.unique(groups, return_inverse=True)
    return (random.permutation(len(names)) % hands)[group_of]
