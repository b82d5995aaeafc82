"""Stored pages as the learners see them: by their stored vectors, or read again."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import NamedTuple

from blogtrawl.crawler.stores.vectors import unpack_vector
from blogtrawl.models.detector.features.vectors import Vector, vectorise
from blogtrawl.models.heuristic import detect
from blogtrawl.models.learning.agreement import Page
from blogtrawl.models.learning.pool import Form, form_of
from blogtrawl.models.paper.attributes import observe
from blogtrawl.models.paper.pages import PaperPage
from blogtrawl.models.reading.page import Reading, read_page
from blogtrawl.models.urls.patterns import pattern_of
from blogtrawl.storage.queries.learning import entries_on_page, listed_entries, pages_with_vectors
from blogtrawl.storage.queries.stored import PageReader
from blogtrawl.storage.records import Refused, Verdict

SITE_PAGES = 500  # a site's feeds and lists are sought among so many of its first pages, and of its latest


class Reread(NamedTuple):
    row: sqlite3.Row
    reading: Reading
    verdict: Verdict

    @property
    def form(self) -> Form:
        return form_of(bool(self.reading.content.listed), self.reading.content.published)

    def vector(self) -> Vector:
        return vectorise(self.reading, self.verdict)

    def for_paper(self) -> PaperPage:
        is_blog = None if self.row["user_label"] is None else self.row["user_label"] == "blog"
        return PaperPage(self.row["site"], observe(self.reading), self.verdict.label == "blog", is_blog)


class Rereader:
    def __init__(self, stored: sqlite3.Connection) -> None:
        self._stored = stored
        self._reader = PageReader(stored)
        self._listed_by = lru_cache(maxsize=4)(partial(listed_entries, stored, pages=SITE_PAGES))

    def read(self, ids: Iterable[int]) -> Iterator[Reread]:
        """Those that are still stored and within this release's limits. Ask site by site, which is quicker."""
        for page in filter(None, map(self._reader.get, ids)):
            with suppress(Refused):
                reading = read_page(page.document)
                yield Reread(page.row, reading, detect(reading))

    def vectors(self, ids: Sequence[int]) -> Iterator[tuple[sqlite3.Row, Vector]]:
        """Only a page with no usable stored vector is read again."""
        for row in pages_with_vectors(self._stored, ids):
            if vector := unpack_vector(row["vector"], row["spam"], row["traits"]):
                yield row, vector
            else:
                yield from ((row, page.vector()) for page in self.read([row["id"]]))

    def for_voters(self, row: sqlite3.Row, vector: Vector) -> Page:
        is_in_feed = self._listed_by(row["site_id"])
        entries = entries_on_page(self._stored, row["seq"])
        listed = [entry for entry in entries if entry["position"]]
        return Page(
            id=row["id"],
            site=row["site"],
            vector=vector,
            form=form_of(bool(listed), row["published"]),
            pattern=pattern_of(row["url"]),
            in_feed=any(is_in_feed.get(entry["id"]) for entry in entries),
            listed=row["folded_id"] in is_in_feed or any(entry["published"] for entry in listed),
        )

    def voters_pages(self, ids: Sequence[int]) -> list[Page]:
        return [self.for_voters(row, vector) for row, vector in self.vectors(ids)]
