"""The test that a new model must pass: no worse than the one in use, on labelled sites that neither has seen.

A model that labels pages has learned from every site. Its twin is trained in the same way without the gate's sites,
and takes the test in its place.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from blogtrawl.models.detector.features.vectors import Example
from blogtrawl.models.detector.model import SHIPPED, PageModel
from blogtrawl.models.detector.training import train
from blogtrawl.models.urls.sites import site_of

ONE_SITE_IN = 4
SHIPPED_TWIN = SHIPPED.with_name("twin.npz")


class GateResult(NamedTuple):
    pages: int
    candidate: float  # accuracy, by the examples' weights
    incumbent: float

    @property
    def passed(self) -> bool:
        return self.pages > 0 and self.candidate >= self.incumbent


@lru_cache(maxsize=8192)
def is_gate_site(name: str) -> bool:
    """A host goes with its site, since the starter set names some sites by their host.

    The twins in users' folders were trained without exactly these sites, so this choice cannot change.
    """
    return crc32(f"gate {site_of(f'https://{name}/')}".encode()) % ONE_SITE_IN == 0


def train_twin(examples: Sequence[Example]) -> PageModel:
    return train([example for example in examples if not is_gate_site(example.site)], "twin")


def compare_twins(candidate: PageModel, incumbent: PageModel, labelled: Sequence[Example]) -> GateResult:
    """`labelled` holds no machine label."""
    unseen = [example for example in labelled if is_gate_site(example.site)]
    return GateResult(len(unseen), _accuracy(candidate, unseen), _accuracy(incumbent, unseen))


def _accuracy(model: PageModel, examples: Sequence[Example]) -> float:
    right = sum(each.weight for each in examples if model.judge_vector(each.vector).label == each.label)
    return right / (sum(each.weight for each in examples) or 1)
