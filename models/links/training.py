"""Training the link model, from the priors or onward from another model."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from blogtrawl.models.links.features import LOCAL
from blogtrawl.models.links.model import LinkModel, Weights, log_odds
from blogtrawl.models.numeric.arrays import Floats, Sparse
from blogtrawl.models.numeric.fitting import fit_logistic, log_losses
from blogtrawl.models.numeric.sparse import RowBuilder

MAX_NEW_FEATURES = 20_000
MAX_FEATURES = 50_000  # past it, those with the least weight are forgotten
_LIST_WORTH = 0.6  # of a page that leads to very many posts: less than a post, which needs no second request
_L2 = 1.5


class LinkExample(NamedTuple):
    features: list[str]
    site: str
    worth: float
    is_post: bool


def worth_of_list(new_posts: float) -> float:
    """The worth of a page, feed or sitemap that was the first to lead to so many posts."""
    return _LIST_WORTH * (1 - math.exp(-new_posts / 4))


def train(examples: Sequence[LinkExample], start: LinkModel, *, for_these_sites: bool) -> LinkModel:
    """Logistic regressions with an L2 penalty on the distance of their weights from those of `start`.

    Unless the model is `for_these_sites`, it learns only from features that several sites share.
    """
    names = list(dict.fromkeys([*start.worth, *_useful_features(examples, for_these_sites)]))
    matrix = _matrix(examples, names)
    sample_weight = _sample_weights(examples)

    def fit(first: Weights, targets: list[float]) -> Weights:
        prior = np.array([first.get(name, 0.0) for name in names])
        weights = fit_logistic(matrix, np.array(targets, float), sample_weight, prior, _L2)
        return dict(zip(names, weights.tolist(), strict=True))

    worth = fit(start.worth, [example.worth for example in examples])
    post = fit(start.post, [example.is_post for example in examples])
    heaviest_first = sorted(names, key=lambda name: -abs(worth[name]) - abs(post[name]))
    kept = sorted(heaviest_first[:MAX_FEATURES])
    return LinkModel({name: worth[name] for name in kept}, {name: post[name] for name in kept})


def worth_odds(model: LinkModel, examples: Sequence[LinkExample]) -> Floats:
    return np.array([log_odds(model.worth, example.features) for example in examples])


def loss(odds: Floats, examples: Sequence[LinkExample]) -> float:
    """The mean log loss of these log-odds of the examples' worth."""
    return float(log_losses(odds, np.array([example.worth for example in examples])).mean())


def _useful_features(examples: Sequence[LinkExample], for_these_sites: bool) -> list[str]:
    by_site: dict[str, set[str]] = {}
    for example in examples:
        by_site.setdefault(example.site, set()).update(example.features)
    sites = Counter(name for names in by_site.values() for name in names)
    useful = [name for name, count in sites.items() if count >= 3 or (for_these_sites and name.startswith(LOCAL))]
    return sorted(useful, key=lambda name: (-sites[name], name))[:MAX_NEW_FEATURES]


def _matrix(examples: Sequence[LinkExample], names: list[str]) -> Sparse:
    column_of = {name: column for column, name in enumerate(names)}
    rows = RowBuilder(len(names))
    for example in examples:
        rows.add([column_of[name] for name in example.features if name in column_of])
    return rows.build().astype(float)


def _sample_weights(examples: Sequence[LinkExample]) -> Floats:
    """A site's links resemble each other, so a large site must not count in proportion."""
    sizes = Counter(example.site for example in examples)
    return np.array([min(1.0, (20 / sizes[example.site]) ** 0.7) for example in examples])
