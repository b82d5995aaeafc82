"""The paper's attributes, reconstructed from its text (section 3.2): its table of them is lost.

`observe` notes what a page shows. `PaperAttributes` holds the term lists and hosts learned from training pages,
and turns observations into rows.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from blogtrawl.models.reading.page import Reading
from blogtrawl.models.text.words import words
from blogtrawl.models.urls.sites import host_of, operator_of

Terms = NDArray[np.uint32]

TERM_IDS = 1 << 20  # a term is known by its hash
FREQUENT_TERMS = 100
CONTENT_SHARE = 0.6
PROFILE_TERMS = 300
HOSTS = 30

# The paper's "characteristic phrases". It names the first two; the others stand for attributes that it does not name.
PHRASES = {
    "comments": re.compile(r"comments\b"),
    "archives": re.compile(r"archives\b"),
    "permalink": re.compile(r"permalink|trackback"),
    "postedBy": re.compile(r"posted (?:by|on|in|at)\b"),
    "blog": re.compile(r"blog\b"),
}
POST_MEASURES = ("nrOfPosts", "minPostLength", "maxPostLength", "avgPostLength")
FLAGS = ("styleSheet", "feed", *PHRASES)


class Column(NamedTuple):
    name: str
    binary: bool


class Observation(NamedTuple):
    """What a page shows, before anything is learned."""

    host: str  # the platform or registered domain, so that all of LiveJournal is one host
    measures: tuple[float, ...]  # POST_MEASURES, then FLAGS
    first_lines: Terms  # the terms in the first line of each post
    last_lines: Terms
    terms: Terms  # the distinct terms of the whole text
    counts: NDArray[np.uint8]  # how often each occurs, up to 255


def observe(reading: Reading) -> Observation:
    posts = _posts(reading)
    lengths = [len(post) for post in posts] or [0]
    flags = (
        "style" in reading.tags or any("stylesheet" in (link.get("rel") or "") for link in reading.head_links),
        reading.content.feed is not None,
        *(phrase.search(reading.visible) is not None for phrase in PHRASES.values()),
    )
    terms, counts = np.unique(_term_ids([reading.visible]), return_counts=True)
    return Observation(
        host=operator_of(host_of(reading.url)),
        measures=(len(posts), min(lengths), max(lengths), sum(lengths) // len(lengths), *flags),
        first_lines=_term_ids(post.partition("\n")[0] for post in posts),
        last_lines=_term_ids(post.rpartition("\n")[2] for post in posts),
        terms=terms,
        counts=counts.clip(max=255).astype(np.uint8),
    )


@dataclass(frozen=True)
class PaperAttributes:
    first_line_terms: Terms
    last_line_terms: Terms
    content_terms: Terms
    profile_terms: Terms
    profile_weights: NDArray[np.float64]  # each term's share of the profile's document frequencies
    hosts: list[str]

    @classmethod
    def learn(cls, observations: Sequence[Observation], is_blog: Iterable[bool]) -> Self:
        """Term lists from the blogs among these training pages, and hosts from all of them."""
        blogs = [page for page, blog in zip(observations, is_blog, strict=True) if blog]
        terms = _joined([page.terms for page in blogs])
        counts = _joined([page.counts for page in blogs])
        profile_terms, frequencies = _commonest(terms, PROFILE_TERMS)
        return cls(
            first_line_terms=_commonest(_joined([page.first_lines for page in blogs]), FREQUENT_TERMS)[0],
            last_line_terms=_commonest(_joined([page.last_lines for page in blogs]), FREQUENT_TERMS)[0],
            content_terms=_commonest(terms, FREQUENT_TERMS, counts)[0],
            profile_terms=profile_terms,
            profile_weights=frequencies / max(frequencies.sum(), 1),
            hosts=[host for host, _ in Counter(page.host for page in observations).most_common(HOSTS)],
        )

    @property
    def columns(self) -> list[Column]:
        """45 of them, or fewer if the training pages have fewer than 30 hosts. The class is the paper's 46th."""
        return [
            *(Column(name, False) for name in POST_MEASURES),
            *(Column(name, True) for name in FLAGS),
            Column("firstLine", False),
            Column("lastLine", False),
            Column("contentType", True),
            Column("frequencyProfile", False),
            *(Column(f"host={host}", True) for host in self.hosts),
        ]

    def rows(self, observations: Sequence[Observation]) -> NDArray[np.float64]:
        measures = np.array([page.measures for page in observations], dtype=np.float64)
        measures = measures.reshape(-1, len(POST_MEASURES) + len(FLAGS))
        posts = np.maximum(measures[:, 0], 1)
        texts = [page.terms for page in observations]
        hosts = np.array([page.host for page in observations], dtype=str)
        return np.column_stack(
            [
                measures,
                _found([page.first_lines for page in observations], self.first_line_terms) / posts,
                _found([page.last_lines for page in observations], self.last_line_terms) / posts,
                _found(texts, self.content_terms) > CONTENT_SHARE * FREQUENT_TERMS,
                _found(texts, self.profile_terms, self.profile_weights),
                *(hosts == host for host in self.hosts),
            ]
        )


def _posts(reading: Reading) -> list[str]:
    """The page's "date-entry combinations": the dated entries that it lists, or itself if it is dated."""
    content = reading.content
    listed = [entry.text or entry.title or "" for entry in content.listed if entry.published]
    return listed or ([content.text] if content.published and content.text else [])


def _term_ids(texts: Iterable[str]) -> Terms:
    hashes = [crc32(word.encode(errors="replace")) for text in texts for word in words(text)]
    return np.array(hashes, dtype=np.uint32) % np.uint32(TERM_IDS)


def _joined(arrays: Sequence[Terms | NDArray[np.uint8]]) -> Terms:
    return np.concatenate([np.empty(0, np.uint32), *arrays], dtype=np.uint32)


def _commonest(terms: Terms, number: int, counts: Terms | None = None) -> tuple[Terms, NDArray[np.float64]]:
    totals = np.bincount(terms, counts).astype(np.float64)
    seen = np.flatnonzero(totals)
    best = seen[np.argsort(-totals[seen], kind="stable")[:number]]
    return best.astype(np.uint32), totals[best]


def _found(pages: Sequence[Terms], listed: Terms, weights: NDArray[np.float64] | float = 1.0) -> NDArray[np.float64]:
    """For each page, the weight of its terms that are on the list."""
    weight_of = np.zeros(TERM_IDS, dtype=np.float32)
    weight_of[listed] = weights
    return np.array([weight_of[terms].sum() for terms in pages], dtype=np.float64)
