"""The pages of some sites as columns, and the groups that they form. No group reaches across two sites."""

from collections.abc import Sequence
from functools import cache, cached_property
from operator import attrgetter

import numpy as np
from numpy.typing import ArrayLike

from blogtrawl.models.detector.features.vectors import CUES, TRAITS
from blogtrawl.models.numeric.arrays import Floats, Indices
from blogtrawl.storage.records import Member

_CUE_NUMBERS = {name: number for number, name in enumerate(CUES)}
_MENU_PAGES = 2  # other pages that must have been seen before their menus say anything


class Groups:
    """Every method gives a value for each page: that of the page's group."""

    def __init__(self, numbers: Indices) -> None:
        self.numbers = numbers

    def split(self, *keys: ArrayLike) -> "Groups":
        """Keys have 32 bits at most."""
        numbers = self.numbers
        for key in keys:
            numbers = np.unique(numbers << 32 | np.asarray(key, np.int64), return_inverse=True)[1]
        return Groups(numbers)

    def total(self, values: ArrayLike = 1) -> Floats:
        sums = np.bincount(self.numbers, np.broadcast_to(values, self.numbers.shape))
        return sums[self.numbers].astype(float)

    def mean(self, values: ArrayLike, weights: ArrayLike = 1, doubt: float = 1e-9) -> Floats:
        """`doubt` is the weight of an imagined page of value 0, which keeps a small group's mean modest."""
        return self.total(np.multiply(values, weights, dtype=float)) / (self.total(weights) + doubt)

    def distinct(self, keys: Indices) -> Floats:
        """How many keys other than 0."""
        return self.total((keys != 0) / self.split(keys).total())


class Pages:
    def __init__(self, members: Sequence[Member]) -> None:
        """Ordered by id, so that every sum is taken in one order."""
        self.members = members
        self.traits = np.frombuffer(b"".join([member.traits for member in members]), TRAITS)
        self.site = Groups(np.unique([member.site_id for member in members], return_inverse=True)[1])
        self.folder = self.site.split(self.traits["folder"])
        self.pattern = self.site.split(self.traits["pattern"])
        self.section = self.pattern.split(self.traits["template"])
        self.column = cache(lambda field: np.array(list(map(attrgetter(field), members)), float))

    def has(self, *cues: str, least: int = 1) -> Floats:
        """1 where these counts together reach `least`, and otherwise 0."""
        counts: Floats = self.traits["cues"][:, [_CUE_NUMBERS[cue] for cue in cues]].sum(axis=1, dtype=float)
        return (counts >= least).astype(float)

    @cached_property
    def first_entries(self) -> Indices:
        """The row of the first page that each lists, or else its own."""
        rows = {member.id: row for row, member in enumerate(self.members)}
        return np.array([rows.get(member.first_entry or member.id, row) for row, member in enumerate(self.members)])

    @cached_property
    def in_menus(self) -> Floats:
        """The share of the site's pages whose menus link to each page."""
        sites = self.site.numbers << 16
        menus = np.sort(self.traits["menu"], axis=1)
        shown = np.sort((sites[:, None] | menus)[np.diff(menus, axis=1, prepend=0) != 0])
        links = sites | self.traits["link"]
        counts = shown.searchsorted(links, "right") - shown.searchsorted(links)
        shares: Floats = counts / (self.site.total() + _MENU_PAGES)
        return shares
