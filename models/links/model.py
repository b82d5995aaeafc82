"""The link model: two logistic regressions over the same named features."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path

import numpy as np

from blogtrawl.models.links.priors import read_priors
from blogtrawl.models.numeric.arrays import Arrays, open_arrays, pack_lines, save_arrays, unpack_lines

SHIPPED = Path(__file__).with_name("link-model.npz")
FORMAT = 1

Weights = dict[str, float]


@dataclass(frozen=True)
class LinkModel:
    worth: Weights  # of fetching the link; both have the same names, in the same order
    post: Weights  # the chance that it leads to a blog post

    @classmethod
    def load(cls, path: Path | None = None) -> "LinkModel":
        with open_arrays(path or SHIPPED, "a link model") as arrays:
            if arrays["link_model_format"] != FORMAT:
                raise ValueError("another format")
            names = unpack_lines(arrays["names"])
            return cls(*(dict(zip(names, arrays[head].tolist(), strict=True)) for head in ("worth", "post")))

    @classmethod
    def prior(cls) -> "LinkModel":
        """The model before any training."""
        weights = read_priors().weights
        return cls(weights, weights)

    def save(self, path: Path) -> None:
        arrays: Arrays = {
            "link_model_format": np.array(FORMAT),
            "names": pack_lines(self.worth),
            "worth": np.array(list(self.worth.values()), np.float16),
            "post": np.array(list(self.post.values()), np.float16),
        }
        save_arrays(path, arrays)


def log_odds(weights: Weights, features: Iterable[str]) -> float:
    return sum(map(weights.get, features, repeat(0.0)))


def chance(weights: Weights, features: Iterable[str]) -> float:
    return to_chance(log_odds(weights, features))


def to_chance(odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(odds / 2)
