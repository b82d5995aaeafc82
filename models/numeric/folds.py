"""Splitting by site. Pages of one site share a template, so a model must be scored on sites that it has not seen."""

from functools import lru_cache
from hashlib import sha1

import numpy as np
from numpy.typing import ArrayLike

from blogtrawl.models.numeric.arrays import Indices

FOLDS = 5


@lru_cache(maxsize=4096)
def site_number(site: str) -> int:
    """A number that fits 63 bits, and whose remainder by `FOLDS` is the site's standard fold."""
    return int(sha1(site.encode(errors="replace")).hexdigest(), 16) % (FOLDS * 2**60)


def group_folds(groups: ArrayLike, folds: int, random: np.random.Generator | None = None) -> Indices:
    """A fold for each sample, the same for a whole group. The groups take the folds in turn, sorted or shuffled."""
    names, group_of = np.unique(groups, return_inverse=True)
    turns = np.arange(len(names)) if random is None else random.permutation(len(names))
    return turns[group_of] % folds
