"""Handing out pages, and taking, listing and undoing the user's answers.

The sender names each change. So one that is sent twice is made once, and one whose reply was lost can still be undone.
"""

import random
import secrets
import sqlite3
from collections.abc import Callable
from contextlib import closing
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from blogtrawl.crawler.actions.reviewing import accuracy, queue
from blogtrawl.crawler.actions.reviewing.preview import GONE, PageId
from blogtrawl.crawler.cluster.views import ask_any, ask_owner
from blogtrawl.crawler.folder.control import see_applied
from blogtrawl.models.urls.sites import home_of, site_of
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import public_id, stored_id
from blogtrawl.storage.labels import find_changes, is_latest, is_recorded, read_standing, record_labels, undo_change
from blogtrawl.storage.queries import labelling
from blogtrawl.storage.queries.sites import read_site
from blogtrawl.storage.records import Label, UserError, UserLabel

HANDFUL = 10
CHANGES_SHOWN = 50

Name = Annotated[str, Meta(pattern=r"\A[0-9A-Za-z-]{8,64}\Z")]


class Ask(Struct):
    mode: Literal["queue", "sample"]
    skipped: Annotated[list[PageId], Meta(max_length=10_000)] = []


class Named(Struct, kw_only=True):
    name: Name = field(default_factory=lambda: secrets.token_hex(8))


class Answer(Named):
    page: PageId
    label: Label
    origin: Literal["queue", "sample", "page"] = "page"  # from the queue, a random draw, or opened by the user


class SiteAnswer(Named):
    site: str
    label: Label


class Withdrawal(Named):
    url: str
    withdraws: Name  # the change that gave the label


class Undo(Struct):
    undo: Name


class LabelSearch(Struct):
    text: Annotated[str, Meta(max_length=300)] = ""
    among: Literal["standing", "all"] = "standing"
    offset: Annotated[int, Meta(ge=0, le=10**9)] = 0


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

        def labels(control: sqlite3.Connection) -> list[UserLabel]:
            if answer.origin == "sample":
                labelling.note_check(control, page)
            kept = read_standing(control, page.url)  # a table of labels may have said more
            return [kept.given if kept and kept.label == answer.label else UserLabel(page.url, answer.label)]

        return self._record(answer.name, answer.origin, labels)

    def label_site(self, answer: SiteAnswer) -> dict[str, Any]:
        if not ask_owner(self._folder, home_of(answer.site), _holds_site, answer.site):
            raise UserError(f"This crawl holds no page of {answer.site}. It may have been blocked.")

        def labels(control: sqlite3.Connection) -> list[UserLabel]:
            # A folder of the first release holds a site's label page by page, which would beat this one.
            stale = [UserLabel(url, None) for url in labelling.labelled_by_site(control) if site_of(url) == answer.site]
            return [*stale, UserLabel(answer.site, answer.label)]

        return self._record(answer.name, "site", labels)

    def withdraw(self, request: Withdrawal) -> dict[str, Any]:
        def labels(control: sqlite3.Connection) -> list[UserLabel]:
            if not is_latest(control, request.url, request.withdraws):
                raise UserError(f"Your label for {request.url} has changed since it was listed. Look at it again.")
            return [UserLabel(request.url, None)]

        return self._record(request.name, "withdrawal", labels)

    def undo(self, request: Undo) -> dict[str, Any]:
        with self._folder.control() as control:
            seq = undo_change(control, request.undo)
        return self._finish(seq)

    def list_changes(self, search: LabelSearch) -> dict[str, Any]:
        with closing(self._folder.read_control()) as control:
            only_standing = search.among == "standing"
            total, changes = find_changes(control, search.text.strip(), only_standing, search.offset, CHANGES_SHOWN)
        return {"total": total, "step": CHANGES_SHOWN, "changes": changes}

    def _record(
        self, name: str, origin: str, labels: Callable[[sqlite3.Connection], list[UserLabel]]
    ) -> dict[str, Any]:
        with self._folder.control() as control:
            seq = 0 if is_recorded(control, name) else record_labels(control, labels(control), origin, name)
        return self._finish(seq) | {"undo": name}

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
