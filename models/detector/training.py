"""Training a model from labelled vectors, with NumPy alone. The same examples give the same model."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from blogtrawl.models.detector.fields import VIEWS
from blogtrawl.models.detector.hashing import Terms
from blogtrawl.models.detector.linear import TABLE_ROWS, Floats, fit_machines
from blogtrawl.models.detector.model import QUESTIONS, WEIGHT_UNIT, PageModel
from blogtrawl.models.detector.trees import Forest, fit_forest
from blogtrawl.models.detector.vectors import FACTS_OF_URL, UNKNOWN, Example

PARTS = 4
LEAST_SITES = 3  # a term seen on fewer sites names a site, not a sort of page
_EVERY_NTH_WITHOUT_URL = 5


def train(examples: Sequence[Example], version: str) -> PageModel:
    """The trees must learn how far to trust the machines on a new site. So the sites are dealt into parts, each
    part's margins come from machines fitted on the others, and the model's machines are the mean of those.
    """
    signs = np.array([_answers(example) for example in examples], np.float32)
    importance = np.abs(signs) * _weights(examples)[:, None]
    part = _parts(examples)
    outside = part[:, None] != np.arange(PARTS)
    machines = fit_machines(
        [example.vector.terms for example in examples],
        _common_terms(examples),
        signs.repeat(PARTS, axis=1),
        importance.repeat(PARTS, axis=1) * np.tile(outside, len(QUESTIONS)),
    )
    margins = _by_part(machines.margins)[np.arange(len(examples)), ..., part]
    facts = np.array([example.vector.facts for example in examples])
    forest = _fit_forests(margins, facts, signs, importance)
    weights = (_by_part(machines.weights).mean(axis=-1) / WEIGHT_UNIT).round().clip(-32767, 32767).astype(np.int16)
    typical = np.concatenate((np.zeros(margins[0].size), np.median(facts, axis=0)), dtype=np.float32)
    return PageModel(version, machines.terms, weights, _by_part(machines.biases).mean(axis=-1), forest, typical)


def _answers(example: Example) -> tuple[int, int, int]:
    """To each of `QUESTIONS`: 1 for yes, -1 for no and 0 where it is not known or does not apply."""
    if example.label != "blog":
        return -1, 0, 0
    index = {"index": 1, "post": -1, None: 0}[example.kind]
    return 1, index, {"personal": 1, "organisation": -1, None: 0}[example.author_type]


def _weights(examples: Sequence[Example]) -> Floats:
    """A site's pages of one sort are much alike: n of them count as the square root of n."""
    sizes = Counter((example.site, example.label, example.kind) for example in examples)
    return np.array([each.weight / sizes[each.site, each.label, each.kind] ** 0.5 for each in examples], np.float32)


def _parts(examples: Sequence[Example]) -> np.ndarray[tuple[int], np.dtype[np.intp]]:
    """Dealt in turn, blogs first and large sites first, so that even a small set's parts are alike."""
    blogs = Counter(example.site for example in examples if example.label == "blog")
    pages = Counter(example.site for example in examples)
    sites = sorted(pages, key=lambda site: (-blogs[site], -pages[site], site))
    part_of = {site: number % PARTS for number, site in enumerate(sites)}
    return np.array([part_of[example.site] for example in examples])


def _common_terms(examples: Sequence[Example]) -> Terms:
    by_site = defaultdict(list)
    for example in examples:
        by_site[example.site].append(example.vector.terms)
    sites = np.zeros(TABLE_ROWS, np.int32)
    for pages in by_site.values():
        sites[np.concatenate(pages)] += 1  # a repeated index adds once
    return (sites >= LEAST_SITES).nonzero()[0].astype(np.uint32)


def _by_part(columns: Floats) -> Floats:
    return columns.reshape(*columns.shape[:-1], len(QUESTIONS), PARTS)


def _fit_forests(margins: Floats, facts: Floats, signs: Floats, importance: Floats) -> Forest:
    """Some pages come a second time with no address, as a saved file may."""
    rows = np.concatenate((np.arange(len(facts)), np.arange(0, len(facts), _EVERY_NTH_WITHOUT_URL)))
    copies = slice(len(facts), None)
    margins, facts, signs, importance = margins[rows], facts[rows], signs[rows], importance[rows]
    margins[copies, VIEWS.index("url")] = 0
    facts[copies, FACTS_OF_URL] = UNKNOWN
    inputs = np.hstack((margins.reshape(len(rows), -1), facts))
    forests = []
    for sign, weight, trees in zip(signs.T, importance.T, QUESTIONS.values(), strict=True):
        asked = weight > 0
        forests.append(fit_forest(inputs[asked], sign[asked] > 0, weight[asked], trees))
    return Forest(*map(np.concatenate, zip(*forests, strict=True)))
