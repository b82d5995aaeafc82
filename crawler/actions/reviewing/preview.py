"""A stored page as lines of plain text, with the evidence for its label. Its markup never leaves the server."""

import sqlite3
from contextlib import closing
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct

from blogtrawl.crawler.cluster.views import ask_any
from blogtrawl.crawler.workers.pages.choice import model_in_use
from blogtrawl.models.detector.model import PageModel
from blogtrawl.models.heuristic import detect
from blogtrawl.models.reading.page import Reading, read_page
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import public_id, stored_id
from blogtrawl.storage.labels import read_standing
from blogtrawl.storage.queries.stored import PageReader
from blogtrawl.storage.records import UserError

MOST_LINES = 2000
MOST_STRETCH_LINES = 300  # so that a long menu leaves room for the text
MOST_CHARS = 3000  # of one line
MOST_ENTRIES = 30
EXCERPT_CHARS = 300

PageId = Annotated[str, Meta(pattern=r"\A[0-9a-f]{16}\Z")]

_COLUMNS = ("url", "site", "score", "model", "heuristic_label", "heuristic_rule", "withheld")
_HEADINGS = {f"h{level}" for level in range(1, 7)}

GONE = "This page is no longer in the crawl. Its site may have been blocked."


class Look(Struct):
    page: PageId


def preview_page(folder: Folder, look: Look) -> dict[str, Any]:
    return ask_any(folder, _preview_held_page, look)


def _preview_held_page(folder: Folder, look: Look) -> dict[str, Any]:
    with closing(folder.read()) as stored:
        page = PageReader(stored).get(stored_id(look.page))
    if page is None or page.row["is_feed"]:
        raise UserError(GONE)
    content, reading = page.content, read_page(page.document)
    reasons = _model(model_in_use(folder)).explain(reading, detect(reading)) if page.row["model"] else []
    return {
        **{name: page.row[name] for name in _COLUMNS},
        **_label(folder, page.row),
        "page": public_id(page.row["id"]),
        "title": content.title,
        "site_title": content.site_title,
        "author": content.author,
        "published": content.published,
        "lang": content.lang,
        "entries": [
            {"title": entry.title, "published": entry.published, "excerpt": entry.text[:EXCERPT_CHARS]}
            for entry in content.listed[:MOST_ENTRIES]
        ],
        "stretches": _stretches(reading),
        "reasons": [reason._asdict() for reason in reasons],
    }


def _label(folder: Folder, row: sqlite3.Row) -> dict[str, str | None]:
    """The user's label is taken from the second file, since the crawl's writer may not have applied it yet."""
    with closing(folder.read_control()) as control:
        kept = read_standing(control, row["url"])
    label = kept.label if kept else row["wide_label"] or row["model_label"] or row["heuristic_label"]
    detector = "model" if row["model"] else "heuristic"
    return {
        "label": label,
        "kind": row["kind"] if label == row["label"] else None,
        "label_source": "user" if kept or row["wide_label"] else detector,
    }


def _stretches(reading: Reading) -> list[dict[str, Any]]:
    """The whole page from top to bottom: its menus and comments tell a blog as much as its text does."""
    main = set(reading.main_lines)
    places = ["text" if number in main else place for number, place in enumerate(reading.places)]
    stretches, room = [], MOST_LINES
    for place, numbers in groupby(range(len(places)), key=places.__getitem__):
        lines = [reading.lines[number] for number in numbers][: min(room, MOST_STRETCH_LINES)]
        shown = [{"text": line.text[:MOST_CHARS], "is_heading": line.box.tag in _HEADINGS} for line in lines]
        stretches.append({"place": place, "lines": shown})
        if not (room := room - len(lines)):
            break
    return stretches


@lru_cache(maxsize=1)
def _model(file: Path | None) -> PageModel:
    return PageModel.load(file)
