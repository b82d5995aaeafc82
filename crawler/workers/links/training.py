"""The learning half of a round: a candidate link model and a content predictor, tested on held-out links."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from blogtrawl.crawler.workers.links.examples import PairCollector, examples_in, links_around, sample_pages
from blogtrawl.crawler.workers.links.predicting import LEAST_PAIRS
from blogtrawl.crawler.workers.links.stored import LinkReader, SourceLinks
from blogtrawl.models.links.content.forecast import Forecaster
from blogtrawl.models.links.content.likeness import Correction, PostLikeness
from blogtrawl.models.links.content.pairs import Pairs
from blogtrawl.models.links.content.vectors import NO_DOCUMENT
from blogtrawl.models.links.model import LinkModel
from blogtrawl.models.links.training import LinkExample, loss, train, worth_odds
from blogtrawl.models.numeric.arrays import Indices, Mask
from blogtrawl.storage.queries.links import count_posts_by_parent

MOST_PAGES = 8000
MOST_EXAMPLES = 30_000
MOST_VALIDATED = 2000
LEAST_VALIDATED = 30
CREDITED_PAGES = 200_000  # a list is credited with the posts among so many of the newest pages
HELD_OUT_ONE_IN = 8


class LinkDataset(NamedTuple):
    """Three views of the same links, in one order."""

    examples: list[LinkExample]
    vectors: Pairs
    target_ids: Indices


@dataclass
class LinkModels:
    model: LinkModel  # the better of the incumbent and the candidate
    forecaster: Forecaster | None = None
    content: tuple[PostLikeness, Correction] | None = None
    incumbent_loss: float | None = None
    candidate_loss: float | None = None
    content_loss: float | None = None


def sample_dataset(reader: LinkReader, last_seq: int, topic_words: Sequence[str] = ()) -> LinkDataset:
    """A bounded sample, however large the crawl."""
    page_ids = sample_pages(reader, MOST_PAGES)
    posts_by_parent = count_posts_by_parent(reader.stored, last_seq - CREDITED_PAGES)
    return dataset_of(reader, page_ids, links_around(reader, page_ids), posts_by_parent, topic_words)


def dataset_of(
    reader: LinkReader,
    page_ids: Sequence[int],
    groups: Iterable[SourceLinks],
    posts_by_parent: Mapping[int, int],
    topic_words: Sequence[str] = (),
) -> LinkDataset:
    """The pages give the vocabulary, which always holds the topic's words."""
    collector = PairCollector(reader, page_ids, topic_words)
    examples, target_ids = [], []
    for group in groups:
        for place, target, example in examples_in(group, posts_by_parent):
            collector.add(group, place, target)
            examples.append(example)
            target_ids.append(target.page_id or target.id)
        if len(examples) >= MOST_EXAMPLES or collector.pages_read >= MOST_PAGES:
            break
    return LinkDataset(examples, collector.build(), np.array(target_ids, np.int64))


def fit_models(dataset: LinkDataset, incumbent: LinkModel, is_held_out: Mask) -> LinkModels:
    """The candidate goes on from the incumbent, and replaces it only if it does better on the held-out links."""
    models = LinkModels(incumbent)
    is_paired = ~is_held_out & (dataset.vectors.targets.rows != NO_DOCUMENT)
    if is_paired.sum() >= LEAST_PAIRS:
        models.forecaster = Forecaster.fit(dataset.vectors[np.flatnonzero(is_paired)])
    validation = validation_rows(is_held_out)
    if len(validation) < LEAST_VALIDATED or is_held_out.all():
        return models

    test = [dataset.examples[row] for row in validation]
    candidate = train([dataset.examples[row] for row in np.flatnonzero(~is_held_out)], incumbent, for_these_sites=True)
    models.incumbent_loss = loss(worth_odds(incumbent, test), test)
    models.candidate_loss = loss(worth_odds(candidate, test), test)
    if models.candidate_loss < models.incumbent_loss:
        models.model = candidate

    if forecaster := models.forecaster:
        is_post = np.array([example.is_post for example in dataset.examples])
        likeness = PostLikeness.fit(forecaster.pairs.targets, is_post[is_paired])
        like_posts = likeness.of_all(forecaster.chances(dataset.vectors.links[validation]))
        odds = worth_odds(models.model, test)
        correction = Correction.fit(odds, like_posts, np.array([example.worth for example in test]))
        models.content_loss = loss(correction.apply(odds, like_posts), test)
        models.content = likeness, correction
    return models


def validation_rows(is_held_out: Mask) -> Indices:
    rows = np.flatnonzero(is_held_out)
    return rows[:: len(rows) // MOST_VALIDATED + 1]


def held_out(dataset: LinkDataset) -> Mask:
    """By target, and the same in every round, so that no incumbent has seen the links that judge it."""
    is_held_out: Mask = dataset.target_ids % HELD_OUT_ONE_IN == 0
    return is_held_out
