"""Training a model from labelled vectors. The same examples give the same model."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from blogtrawl.models.detector.features.hashing import Terms
from blogtrawl.models.detector.features.vectors import FACTS, Example
from blogtrawl.models.detector.linear import TABLE_ROWS, TermMatrix
from blogtrawl.models.detector.model import INPUTS_OF_URL, QUESTIONS, WEIGHT_UNIT, PageModel, network_inputs
from blogtrawl.models.detector.scaling import Scaler
from blogtrawl.models.numeric.arrays import Floats, Indices, Mask
from blogtrawl.models.numeric.fitting import NetworkSettings, fit_network
from blogtrawl.models.numeric.folds import group_folds
from blogtrawl.models.numeric.network import Network

INNER_FOLDS = 4
LEAST_SITES = 3  # a term seen on fewer sites names a site, not a sort of page

# For each of the model's outputs, the hidden units of the networks that are averaged.
ENSEMBLES = {"blog": (40, 40, 40), "index": (16,), "personal": (16,)}
EPOCHS = 25
LEAST_STEPS = 50
BATCH_SIZE = 256
LEARNING_RATE = 0.006
DROPOUT = 0.5
HIDE_ADDRESS_ONE_IN = 10  # as for a saved file that does not say where it came from

# A one-line note, a poem and a list of links are posts like any other, so the networks do not see these facts.
UNHEEDED = ("text_length", "text_lines", "text_line_length", "page_length", "main_text_share", "link_density")
_UNHEEDED_INPUTS = [FACTS.index(name) - len(FACTS) for name in UNHEEDED]


def train(examples: Sequence[Example], version: str) -> PageModel:
    """The network must learn how far to trust the SVMs on a new site. So it learns from out-of-fold margins, and the
    model's SVMs are the mean of the folds'.
    """
    labels, is_known = _labels(examples)
    sample_weight = is_known * _sample_weights(examples)[:, None]
    vocabulary = _common_terms(examples)
    matrix = TermMatrix([example.vector.terms for example in examples], vocabulary)
    folds = _inner_folds(examples)
    svms = [matrix.fit(labels, sample_weight * (folds != fold)[:, None]) for fold in range(INNER_FOLDS)]

    margins = [svms[fold].margins[row] for row, fold in enumerate(folds)]
    inputs = np.array([network_inputs(own, example.vector) for own, example in zip(margins, examples, strict=True)])
    scaler = Scaler.fit(inputs)
    scaler.spreads[_UNHEEDED_INPUTS] = np.inf
    network = _fit_ensembles(scaler.standardise(inputs), labels, sample_weight)

    weights = np.mean([each.weights for each in svms], axis=0) / WEIGHT_UNIT
    biases = np.mean([each.biases for each in svms], axis=0)
    return PageModel(version, vocabulary, weights.round().clip(-32767, 32767).astype(np.int16), biases, scaler, network)


def _labels(examples: Sequence[Example]) -> tuple[Mask, Mask]:
    """Pages by `QUESTIONS`: the answer, and whether there is one."""
    with_blog = {example.site for example in examples if example.label == "blog"}
    mixed = with_blog & {example.site for example in examples if example.label != "blog"}
    labels, is_known = [], []
    for each in examples:
        is_blog = each.label == "blog"
        labels.append((is_blog, each.kind == "index", each.author_type == "personal", is_blog))
        is_known.append((True, is_blog and bool(each.kind), is_blog and bool(each.author_type), each.site in mixed))
    return np.array(labels), np.array(is_known)


def _sample_weights(examples: Sequence[Example]) -> Floats:
    """A site's pages of one sort are much alike: n of them count as the square root of n."""
    sizes = Counter((example.site, example.label, example.kind) for example in examples)
    return np.array([each.weight / sizes[each.site, each.label, each.kind] ** 0.5 for each in examples], np.float32)


def _inner_folds(examples: Sequence[Example]) -> Indices:
    """Sites take the folds in turn, blogs first and large sites first, so that even a small set's folds are alike."""
    blogs = Counter(example.site for example in examples if example.label == "blog")
    pages = Counter(example.site for example in examples)
    sites = sorted(pages, key=lambda site: (-blogs[site], -pages[site], site))
    rank_of = {site: rank for rank, site in enumerate(sites)}
    return group_folds([rank_of[example.site] for example in examples], INNER_FOLDS)


def _common_terms(examples: Sequence[Example]) -> Terms:
    by_site = defaultdict(list)
    for example in examples:
        by_site[example.site].append(example.vector.terms)
    sites = np.zeros(TABLE_ROWS, np.int32)
    for pages in by_site.values():
        sites[np.concatenate(pages)] += 1  # a repeated index adds once
    return (sites >= LEAST_SITES).nonzero()[0].astype(np.uint32)


def _fit_ensembles(features: Floats, labels: Mask, sample_weight: Floats) -> Network:
    """Small networks side by side in one, whose outputs are the means of `ENSEMBLES`."""
    members = []
    for question, sizes in ENSEMBLES.items():
        column = QUESTIONS.index(question)
        rows = np.flatnonzero(sample_weight[:, column])
        steps = max(LEAST_STEPS, EPOCHS * len(rows) // BATCH_SIZE)
        share = np.eye(len(ENSEMBLES), dtype=np.float32)[column] / len(sizes)  # of each output
        for seed, units in enumerate(sizes):
            settings = NetworkSettings(units, steps, BATCH_SIZE, LEARNING_RATE, _drop_inputs)
            member = fit_network(features[rows], labels[rows, column], settings, seed, sample_weight[rows, column])
            output, output_biases = np.outer(member.output, share), member.output_biases * share
            members.append(member._replace(output=output, output_biases=output_biases))
    hidden, hidden_biases, outputs, biases = zip(*members, strict=True)
    return Network(np.hstack(hidden), np.hstack(hidden_biases), np.vstack(outputs), np.sum(biases, axis=0))


def _drop_inputs(features: Floats, random: np.random.Generator) -> None:
    features *= random.integers(256, size=features.shape, dtype=np.uint8) >= round(256 * DROPOUT)
    features[::HIDE_ADDRESS_ONE_IN, INPUTS_OF_URL] = 0
    features /= 1 - DROPOUT
