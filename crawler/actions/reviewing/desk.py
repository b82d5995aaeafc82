"""Handing out pages, and taking or undoing the user's answers."""

import random
import secrets
import threading
from collections import defaultdict
from contextlib import closing
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from blogtrawl.crawler.actions.reviewing import accuracy, queue
from blogtrawl.crawler.actions.reviewing.preview import GONE, PageId
from blogtrawl.crawler.cluster.views import ask_any, ask_owner
from blogtrawl.crawler.folder.control import see_applied
from blogtrawl.models.urls.sites import home_of
from blogtrawl.storage.commands import record_labels
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import name_id, public_id, stored_id
from blogtrawl.storage.queries import labelling
from blogtrawl.storage.records import Label, UserError, UserLabel

HANDFUL = 10
MOST_SITE_PAGES = 20_000
UNDO_DEPTH = 100

_Earlier = dict[str, list[UserLabel]]  # by origin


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
    undo: str


class Desk:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._chance = random.Random()
        self._undoable: dict[str, _Earlier] = {}
        self._lock = threading.Lock()

    def hand_out(self, ask: Ask) -> dict[str, Any]:
        choose = queue.doubtful_pages if ask.mode == "queue" else queue.random_pages
        with closing(self._folder.read_control()) as control, closing(self._folder.read()) as stored:
            asked = queue.read_asked(control, [stored_id(page) for page in ask.skipped])
            pages = choose(stored, asked, HANDFUL, self._chance)
        return {"pages": [public_id(page) for page in pages]} | self._tally()

    def label_page(self, answer: Answer) -> dict[str, Any]:
        page = ask_any(self._folder, _find_page, answer.page)
        with self._folder.control() as control:
            earlier = labelling.read_kept_labels(control, [page.id])
            given = UserLabel(page.url, answer.label)
            if (kept := earlier.get(page.id)) and kept.given.label == answer.label:
                given = kept.given  # a table of labels may have said more
            if answer.origin == "sample":
                labelling.note_check(control, page)
            seq = record_labels(control, [given], answer.origin)
        return self._finish(seq, {page.id: page.url}, earlier)

    def label_site(self, answer: SiteAnswer) -> dict[str, Any]:
        """Every stored page of the site, but for those that were labelled one by one."""
        pages = ask_owner(self._folder, home_of(answer.site), _pages_of_site, answer.site)
        if not pages:
            raise UserError(f"This crawl holds no page of {answer.site}. It may have been blocked.")
        if len(pages) > MOST_SITE_PAGES:
            raise UserError(f"{answer.site} has over {MOST_SITE_PAGES:,} pages. Label them with `blogtrawl label`.")
        with self._folder.control() as control:
            earlier = labelling.read_kept_labels(control, pages)
            pages = {page: url for page, url in pages.items() if page not in earlier or earlier[page].origin == "site"}
            seq = record_labels(control, [UserLabel(url, answer.label) for url in pages.values()], "site")
        return self._finish(seq, pages, earlier)

    def undo(self, request: Undo) -> dict[str, Any]:
        with self._lock:
            earlier = self._undoable.pop(request.undo, None)
        if earlier is None:
            raise UserError("That can no longer be undone. Open the page and give it the right label.")
        with self._folder.control() as control:
            seqs = [record_labels(control, labels, origin) for origin, labels in earlier.items()]
            labelling.forget_checks(control)
        see_applied(self._folder, max(seqs, default=0), patience=0)
        return self._tally()

    def _finish(self, seq: int, pages: dict[int, str], earlier: dict[int, labelling.KeptLabel]) -> dict[str, Any]:
        before: _Earlier = defaultdict(list)
        for page, url in pages.items():
            given, origin = earlier.get(page, (UserLabel(url, None), ""))
            before[origin].append(given)
        key = secrets.token_hex(8)
        with self._lock:
            self._undoable[key] = before
            if len(self._undoable) > UNDO_DEPTH:
                del self._undoable[next(iter(self._undoable))]
        see_applied(self._folder, seq, patience=0)  # a running crawl does it within a second
        return {"undo": key, "labelled": len(pages)} | self._tally()

    def _tally(self) -> dict[str, Any]:
        with closing(self._folder.read_control()) as control:
            return {"labels": labelling.count_labels(control), "accuracy": accuracy.read_accuracy(control)}


def _find_page(folder: Folder, page_id: str) -> labelling.PageToLabel:
    with closing(folder.read()) as stored:
        page = labelling.read_page_to_label(stored, stored_id(page_id))
    if page is None:
        raise UserError(GONE)
    return page


def _pages_of_site(folder: Folder, site: str) -> dict[int, str]:
    with closing(folder.read()) as stored:
        return labelling.urls_of_site(stored, name_id(site), MOST_SITE_PAGES + 1)
