"""Handing out pages, and taking or undoing the user's answers."""

import random
from contextlib import closing
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from blogtrawl.crawler.actions.reviewing import accuracy, queue
from blogtrawl.crawler.actions.reviewing.preview import GONE, PageId
from blogtrawl.crawler.cluster.views import ask_any, ask_owner
from blogtrawl.crawler.folder.control import see_applied
from blogtrawl.models.urls.sites import home_of, site_of
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import public_id, stored_id
from blogtrawl.storage.labels import last_change, read_standing, record_labels, undo_change
from blogtrawl.storage.queries import labelling
from blogtrawl.storage.queries.sites import read_site
from blogtrawl.storage.records import Label, UserError, UserLabel

HANDFUL = 10


class Ask(Struct):
    mode: Literal["queue", "sample"]
    skipped: Annotated[list[PageId], Meta(max_length=10_000)] = []


class Answer(Struct):
    page: PageId
    label: Label
    origin: Literal["queue", "sample", "page"] = "page"  # from the queue, a random draw, or opened by the user


class SiteAnswer(Struct):
    site: str
    label: Label


class Undo(Struct):
    undo: Annotated[str, Meta(pattern=r"\A[0-9]{1,18}\Z")]  # a change's number in the history of labels


class Desk:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._chance = random.Random()

    def hand_out(self, ask: Ask) -> dict[str, Any]:
        choose = queue.doubtful_pages if ask.mode == "queue" else queue.random_pages
        with closing(self._folder.read_control()) as control, closing(self._folder.read()) as stored:
            asked = queue.read_asked(control, [stored_id(page) for page in ask.skipped])
            pages = choose(stored, asked, HANDFUL, self._chance)
        return {"pages": [public_id(page) for page in pages]} | self._tally()

    def label_page(self, answer: Answer) -> dict[str, Any]:
        page = ask_any(self._folder, _find_page, answer.page)
        with self._folder.control() as control:
            given = UserLabel(page.url, answer.label)
            if (kept := read_standing(control, page.url)) and kept.label == answer.label:
                given = kept.given  # a table of labels may have said more
            if answer.origin == "sample":
                labelling.note_check(control, page)
            seq, change = record_labels(control, [given], answer.origin), last_change(control)
        return self._finish(seq) | {"undo": str(change)}

    def label_site(self, answer: SiteAnswer) -> dict[str, Any]:
        if not ask_owner(self._folder, home_of(answer.site), _holds_site, answer.site):
            raise UserError(f"This crawl holds no page of {answer.site}. It may have been blocked.")
        with self._folder.control() as control:
            # A folder of the first release holds a site's label page by page, which would beat this one.
            stale = [UserLabel(url, None) for url in labelling.labelled_by_site(control) if site_of(url) == answer.site]
            seq = record_labels(control, [*stale, UserLabel(answer.site, answer.label)], "site")
            change = last_change(control)
        return self._finish(seq) | {"undo": str(change), "site": answer.site}

    def undo(self, request: Undo) -> dict[str, Any]:
        with self._folder.control() as control:
            seq = undo_change(control, int(request.undo))
        return self._finish(seq)

    def _finish(self, seq: int) -> dict[str, Any]:
        see_applied(self._folder, seq, patience=0)  # a running crawl does it within a second
        return self._tally()

    def _tally(self) -> dict[str, Any]:
        with closing(self._folder.read_control()) as control:
            return {"labels": labelling.count_labels(control), "accuracy": accuracy.read_accuracy(control)}


def _find_page(folder: Folder, page_id: str) -> labelling.PageToLabel:
    with closing(folder.read()) as stored:
        page = labelling.read_page_to_label(stored, stored_id(page_id))
    if page is None:
        raise UserError(GONE)
    return page


def _holds_site(folder: Folder, site: str) -> bool:
    with closing(folder.read()) as stored:
        return read_site(stored, site) is not None
