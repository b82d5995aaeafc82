"""The learning half of a round: a candidate link model and a content predictor, judged on held-out links."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from blogtrawl.crawler.workers.links.lessons import PairCollector, examples_in, sample_pages, showings_around
from blogtrawl.crawler.workers.links.predicting import LEAST_PAIRS
from blogtrawl.crawler.workers.links.stored import LinkReader, Showing
from blogtrawl.models.links.content.estimator import Mask
from blogtrawl.models.links.content.forecast import Forecaster
from blogtrawl.models.links.content.likeness import Correction, PostLikeness
from blogtrawl.models.links.content.pairs import Pairs
from blogtrawl.models.links.content.vectors import NO_DOCUMENT, Indices
from blogtrawl.models.links.model import LinkModel
from blogtrawl.models.links.training import Example, loss, train, worth_odds

MOST_PAGES = 8000
MOST_EXAMPLES = 30_000
MOST_JUDGED = 2000
LEAST_JUDGED = 30
CREDITED_PAGES = 200_000  # a list is credited with the posts among so many of the newest pages
HELD_OUT_ONE_IN = 8


class Lessons(NamedTuple):
    """Three views of the same links, in one order."""

    examples: list[Example]
    vectors: Pairs
    target_ids: Indices


@dataclass
class Findings:
    model: LinkModel  # the better of the incumbent and the candidate
    forecaster: Forecaster | None = None
    content: tuple[PostLikeness, Correction] | None = None
    incumbent_loss: float | None = None
    candidate_loss: float | None = None
    content_loss: float | None = None


def gather_lessons(reader: LinkReader, last_seq: int, topic_words: Sequence[str] = ()) -> Lessons:
    """A bounded sample, however large the crawl."""
    page_ids = sample_pages(reader, MOST_PAGES)
    posts_by_parent = reader.posts_by_parent(last_seq - CREDITED_PAGES)
    return lessons_from(reader, page_ids, showings_around(reader, page_ids), posts_by_parent, topic_words)


def lessons_from(
    reader: LinkReader,
    page_ids: Sequence[int],
    showings: Iterable[Showing],
    posts_by_parent: Mapping[int, int],
    topic_words: Sequence[str] = (),
) -> Lessons:
    """The pages give the vocabulary, which always holds the topic's words."""
    collector = PairCollector(reader, page_ids, topic_words)
    examples, target_ids = [], []
    for showing in showings:
        for place, target, example in examples_in(showing, posts_by_parent):
            collector.add(showing, place, target)
            examples.append(example)
            target_ids.append(target.page_id or target.id)
        if len(examples) >= MOST_EXAMPLES or collector.pages_read >= MOST_PAGES:
            break
    return Lessons(examples, collector.build(), np.array(target_ids, np.int64))


def study(lessons: Lessons, incumbent: LinkModel, is_held_out: Mask) -> Findings:
    """The candidate goes on from the incumbent, and replaces it only if it does better on the held-out links."""
    findings = Findings(incumbent)
    is_paired = ~is_held_out & (lessons.vectors.targets.rows != NO_DOCUMENT)
    if is_paired.sum() >= LEAST_PAIRS:
        findings.forecaster = Forecaster.fit(lessons.vectors[np.flatnonzero(is_paired)])
    judged = judged_rows(is_held_out)
    if len(judged) < LEAST_JUDGED or is_held_out.all():
        return findings

    test = [lessons.examples[row] for row in judged]
    candidate = train([lessons.examples[row] for row in np.flatnonzero(~is_held_out)], incumbent, for_these_sites=True)
    findings.incumbent_loss = loss(worth_odds(incumbent, test), test)
    findings.candidate_loss = loss(worth_odds(candidate, test), test)
    if findings.candidate_loss < findings.incumbent_loss:
        findings.model = candidate

    if forecaster := findings.forecaster:
        is_post = np.array([example.is_post for example in lessons.examples])
        likeness = PostLikeness.fit(forecaster.pairs.targets, is_post[is_paired])
        like_posts = likeness.of_all(forecaster.chances(lessons.vectors.links[judged]))
        odds = worth_odds(findings.model, test)
        correction = Correction.fit(odds, like_posts, np.array([example.worth for example in test]))
        findings.content_loss = loss(correction.apply(odds, like_posts), test)
        findings.content = likeness, correction
    return findings


def judged_rows(is_held_out: Mask) -> Indices:
    rows = np.flatnonzero(is_held_out)
    return rows[:: len(rows) // MOST_JUDGED + 1]


def held_out(lessons: Lessons) -> Mask:
    """By target, and the same in every round, so that no incumbent has seen the links that judge it."""
    is_held_out: Mask = lessons.target_ids % HELD_OUT_ONE_IN == 0
    return is_held_out
