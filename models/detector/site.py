"""What a site's earlier pages say about its next one."""

import math
from typing import TypeVar

from blogtrawl.models.detector.features.vectors import Vector

SHAPE_SHRINKAGE = 0.3  # towards the mean of the earlier pages of the same shape
LISTING_SHRINKAGE = 0.4  # towards the page that listed this one as an entry
MOST_SHAPES = 32
MOST_LISTED = 128

_Value = TypeVar("_Value")


class SiteEvidence:
    """A small running summary of one site, which `PageModel.judge` reads and updates.

    It holds what each page was judged alone, so an early mistake does not feed on itself.
    """

    __slots__ = ("_listed", "_personal", "_shapes")

    def __init__(self) -> None:
        self._shapes: dict[int, tuple[int, float]] = {}  # pages, and the sum of their log odds
        self._listed: dict[int, float] = {}
        self._personal = 0.0

    def weigh(self, vector: Vector, blog: float, personal: float) -> tuple[float, float]:
        """From a page's own log odds to those in the light of its site. Only the second's sign has a meaning."""
        pages, total = self._shapes.pop(vector.shape, (0, 0.0))
        shift = SHAPE_SHRINKAGE * (total - pages * blog) / (pages + 1)
        shift += LISTING_SHRINKAGE * (self._listed.pop(vector.own, blog) - blog)

        self._shapes[vector.shape] = pages + 1, total + blog
        for entry in vector.listed:
            self._listed.setdefault(entry, blog)
        _forget_oldest(self._shapes, MOST_SHAPES)
        _forget_oldest(self._listed, MOST_LISTED)
        self._personal += personal * (1 + math.tanh(blog / 2))  # the likelier a blog's page, the more it weighs
        return blog + shift, self._personal


def _forget_oldest(items: dict[int, _Value], most: int) -> None:
    while len(items) > most:
        del items[next(iter(items))]
