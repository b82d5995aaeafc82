"""Judging HTML that the caller already has."""

import time
from functools import cache
from typing import Literal

from blogtrawl.crawler.actions.classifying import Classifier
from blogtrawl.crawler.actions.inputs.seeds import seed_url
from blogtrawl.storage.export.records import PageRecord
from blogtrawl.storage.records import Document, UserError

UNKNOWN_URL = "http://unknown.invalid/page"  # the model ignores an address under .invalid

_classifier = cache(Classifier)


def classify(
    html: str | bytes, url: str | None = None, detector: Literal["model", "heuristic"] = "model"
) -> PageRecord:
    """The record of one page. Raises `Refused` for a page past a limit, and for a wall in the place of a page."""
    if detector not in ("model", "heuristic"):
        raise UserError(f'detector cannot be {detector!r}. Give "model" or "heuristic".')
    if not isinstance(html, str | bytes) or (isinstance(html, str) and "<" not in html):
        raise UserError("classify takes HTML, as text or bytes. Read a file first; for an address, use the command.")
    document = Document(seed_url(url) if url else UNKNOWN_URL, b"", fetched_at=time.time())
    if isinstance(html, str):
        # The header overrules a <meta charset> that was true of the bytes that this text came from.
        document.body, document.headers = html.encode(errors="replace"), [("Content-Type", "text/html; charset=utf-8")]
    else:
        document.body = html
    return _classifier(detector).classify(document).record
