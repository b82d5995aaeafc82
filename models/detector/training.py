"""Training a model from labelled vectors, with NumPy alone. The same examples give the same model."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from blogtrawl.models.detector.hashing import Terms
from blogtrawl.models.detector.linear import TABLE_ROWS, Floats, fit_machines
from blogtrawl.models.detector.model import INPUTS_OF_URL, QUESTIONS, WEIGHT_UNIT, PageModel, network_inputs
from blogtrawl.models.detector.network import fit_network
from blogtrawl.models.detector.vectors import Example

PARTS = 4
LEAST_SITES = 3  # a term seen on fewer sites names a site, not a sort of page

_SIGNS = {"index": 1, "post": -1, "personal": 1, "organisation": -1, None: 0}


def train(examples: Sequence[Example], version: str) -> PageModel:
    """The network must learn how far to trust the machines on a new site. So the sites are dealt into parts, each
    part's margins come from machines fitted on the others, and the model's machines are the mean of those.
    """
    signs = _answers(examples)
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
    inputs = np.array([network_inputs(own, example.vector) for own, example in zip(margins, examples, strict=True)])
    network = fit_network(inputs, signs, importance, INPUTS_OF_URL)
    weights = (_by_part(machines.weights).mean(axis=-1) / WEIGHT_UNIT).round().clip(-32767, 32767).astype(np.int16)
    return PageModel(version, machines.terms, weights, _by_part(machines.biases).mean(axis=-1), network)


def _answers(examples: Sequence[Example]) -> Floats:
    """Pages by `QUESTIONS`: 1 for yes, -1 for no and 0 where it is not known or does not apply."""
    blogs = {example.site for example in examples if example.label == "blog"}
    mixed = blogs & {example.site for example in examples if example.label != "blog"}
    answers = []
    for example in examples:
        if example.label == "blog":
            answers.append((1, _SIGNS[example.kind], _SIGNS[example.author_type], int(example.site in mixed)))
        else:
            answers.append((-1, 0, 0, -(example.site in mixed)))
    return np.array(answers, np.float32)


def _weights(examples: Sequence[Example]) -> Floats:
    """A site's pages of one sort are much alike: n of them count as the square root of n."""
    sizes = Counter((example.site, example.label, example.kind) for example in examples)
    return np.array([each.weight / sizes[each.site, each.label, each.kind] ** 0.5 for each in examples], np.float32)


def _parts(examples: Sequence[Example]) -> NDArray[np.intp]:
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
