"""The link model: two logistic regressions over the same named features."""

import math
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path
from typing import IO

import numpy as np

from blogtrawl.models.links.priors import read_priors
from blogtrawl.storage.records import UserError

SHIPPED = Path(__file__).with_name("link-model.npz")
FORMAT = 1

Weights = dict[str, float]


@dataclass(frozen=True)
class LinkModel:
    worth: Weights  # of fetching the link; both have the same names, in the same order
    post: Weights  # the chance that it leads to a blog post

    @classmethod
    def load(cls, path: Path | None = None) -> "LinkModel":
        try:
            with np.load(path or SHIPPED, allow_pickle=False) as file:
                if file["link_model_format"] != FORMAT:
                    raise ValueError("another format")
                names = file["names"].tobytes().decode().split("\n")
                return cls(*(dict(zip(names, file[head].tolist(), strict=True)) for head in ("worth", "post")))
        except (OSError, ValueError, KeyError, EOFError, TypeError, zipfile.BadZipFile, zlib.error) as error:
            cause = error.strerror if isinstance(error, OSError) else "it is damaged, or another kind of file"
            raise UserError(
                f"{path or SHIPPED} cannot be read as a link model: {cause}. "
                "Name a link model of this release, or leave the option out to use the shipped one."
            ) from None

    @classmethod
    def prior(cls) -> "LinkModel":
        """The model before any training."""
        weights = read_priors().weights
        return cls(weights, weights)

    def save(self, file: IO[bytes]) -> None:
        np.savez_compressed(
            file,
            link_model_format=FORMAT,
            names=np.frombuffer("\n".join(self.worth).encode(errors="replace"), np.uint8),
            worth=np.array(list(self.worth.values()), np.float16),
            post=np.array(list(self.post.values()), np.float16),
        )


def log_odds(weights: Weights, features: Iterable[str]) -> float:
    return sum(map(weights.get, features, repeat(0.0)))


def chance(weights: Weights, features: Iterable[str]) -> float:
    return to_chance(log_odds(weights, features))


def to_chance(odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(odds / 2)
