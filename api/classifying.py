"""Judging pages, by the detector or by your own labels."""

import time
from functools import cache
from pathlib import Path
from typing import Literal

from blogtrawl.crawler.actions.classifying import Classifier
from blogtrawl.crawler.actions.exporting.reading import StrPath
from blogtrawl.crawler.actions.inputs.labels import parse_label
from blogtrawl.crawler.actions.inputs.seeds import seed_url
from blogtrawl.crawler.actions.labelling import Labelled, label_from_table, label_pages, list_labels, withdraw_labels
from blogtrawl.crawler.folder.opening import open_folder
from blogtrawl.storage.export.records import PageRecord, TextForm
from blogtrawl.storage.labels import LabelRecord
from blogtrawl.storage.records import AuthorType, Document, UserError

UNKNOWN_URL = "http://unknown.invalid/page"  # the model ignores an address under .invalid

_classifier = cache(Classifier)


def classify(
    html: str | bytes,
    url: str | None = None,
    detector: Literal["model", "heuristic"] = "model",
    text: TextForm = "plain",
) -> PageRecord:
    """The record of one page. Raises `Refused` for a page past a limit, and for a wall in the place of a page."""
    if detector not in ("model", "heuristic"):
        raise UserError(f'detector cannot be {detector!r}. Give "model" or "heuristic".')
    if text not in ("plain", "markdown"):
        raise UserError(f'text cannot be {text!r}. Give "plain" or "markdown".')
    if not isinstance(html, str | bytes) or (isinstance(html, str) and "<" not in html):
        raise UserError("classify takes HTML, as text or bytes. Read a file first; for an address, use the command.")
    document = Document(seed_url(url) if url else UNKNOWN_URL, b"", fetched_at=time.time())
    if isinstance(html, str):
        # The header overrules a <meta charset> that was true of the bytes that this text came from.
        document.body, document.headers = html.encode(errors="replace"), [("Content-Type", "text/html; charset=utf-8")]
    else:
        document.body = html
    return _classifier(detector, text).classify(document).record


def label(folder: StrPath, address: str, label: str = "", *, author_type: AuthorType | None = None) -> Labelled:
    """Label a page's URL, a site ("example.org") or a prefix ("example.org/blog/*"), as a table's row would."""
    if author_type not in (None, "personal", "organisation"):
        raise UserError(f"author_type cannot be {author_type!r}. Give personal or organisation.")
    given = parse_label(address, label, author_type=author_type or "")
    if given is None:
        raise UserError("Give a label, such as blog or non-blog. Only a site or a prefix takes an author type alone.")
    return label_pages(open_folder(folder), [given], "api")


def label_table(folder: StrPath, table: StrPath) -> Labelled:
    """As `blogtrawl label` does. Rows that are left out are logged as warnings."""
    return label_from_table(open_folder(folder), Path(table))


def withdraw(folder: StrPath, *addresses: str) -> Labelled:
    """Narrower labels stay."""
    return withdraw_labels(open_folder(folder), addresses)


def labels(folder: StrPath, history: bool = False) -> list[LabelRecord]:
    """The labels that stand or, with `history`, every change. The oldest is first."""
    return list(list_labels(open_folder(folder), history))
