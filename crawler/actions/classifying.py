"""Judging pages with no crawl folder: addresses, saved pages, folders and WARC files. Each page is judged alone."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple
from urllib.parse import unquote

from blogtrawl.crawler.actions.exporting.texts import WRITERS
from blogtrawl.crawler.actions.inputs.addresses import parse_address, quoted
from blogtrawl.crawler.analysis.judging import Judge, JudgedPage
from blogtrawl.crawler.fetching import responses
from blogtrawl.models.reading.templates.template import Template
from blogtrawl.models.screening.site_files import is_site_file
from blogtrawl.models.urls.normalise import normalise
from blogtrawl.models.urls.sites import site_of
from blogtrawl.storage.export.presenting import Presenter
from blogtrawl.storage.export.records import PageRecord, TextForm, page_record
from blogtrawl.storage.records import Document, Fate, Refused, UserError
from blogtrawl.storage.sources import read_documents

if TYPE_CHECKING:
    from blogtrawl.models.detector.evidence import Reason

Report = Callable[[str], None]
_Fetched = Iterator[Document | tuple[str, Refused]]


class Classified(NamedTuple):
    record: PageRecord
    page: JudgedPage


class Classifier:
    def __init__(self, detector: Literal["model", "heuristic"] = "model", text: TextForm = "plain") -> None:
        self._judge = Judge(detector)
        self._presenter = Presenter(WRITERS[text])

    def classify(self, document: Document) -> Classified:
        """Raises `Refused` for what is no page, is past a limit, or stands in the place of a page."""
        _check(document)
        page = self._judge.judge(document)
        url, content = document.url, page.reading.content
        if page.kind == "post":
            content = Template().read_post(content)
        record = page_record(
            url, site_of(url), document.fetched_at, content, page.verdict, page.judgement, page.wishes, self._presenter
        )
        return Classified(record, page)

    def reasons(self, classified: Classified) -> "list[Reason]":
        """The model's evidence. The heuristic has none but its rule."""
        model, page = self._judge.model, classified.page
        return model.explain(page.reading, page.verdict) if model else []

    def classify_inputs(self, inputs: Sequence[str], on_skip: Report, on_failure: Report) -> Iterator[Classified]:
        """In the order given. An input that yields no page goes to `on_failure`, and the rest go on."""
        inputs = [unquote(name.removeprefix("file://")) if name.startswith("file:///") else name for name in inputs]
        urls = [None if os.path.lexists(name) else parse_address(name) for name in inputs]
        fetched = _fetch([url for url in urls if url])
        for name, url in zip(inputs, urls, strict=True):
            try:
                if url:
                    yield self._classify_fetched(url, next(fetched))
                else:
                    yield from self._classify_path(name, on_skip)
            except UserError as error:
                on_failure(str(error))

    def _classify_fetched(self, url: str, answer: Document | tuple[str, Refused]) -> Classified:
        try:
            if not isinstance(answer, Document):
                raise answer[1]
            return self.classify(answer)
        except Refused as refusal:
            raise UserError(f"Cannot judge {url}: {refusal.detail}. Check the address, or pass a saved copy.") from None

    def _classify_path(self, name: str, on_skip: Report) -> Iterator[Classified]:
        if not os.path.lexists(name):
            raise UserError(f"{quoted(name)} is neither a file nor a web address. Check its spelling.")
        judged = 0
        for document in read_documents(Path(name), on_skip):
            if is_site_file(document.url):
                continue
            try:
                yield self.classify(document)
                judged += 1
            except Refused as refusal:
                on_skip(f"{document.url} in {name}: {refusal.detail}")
        if not judged:
            raise UserError(f"{name} holds no page that can be judged. Pass HTML pages or a WARC file of them.")


def _fetch(urls: list[str]) -> _Fetched:
    from blogtrawl.crawler.fetching.single import fetch_documents  # aiohttp is slow to import

    yield from fetch_documents(urls, limit=responses.PAGE_LIMIT)


def _check(document: Document) -> None:
    """Normalise the address, and refuse a response that is no page."""
    try:
        url = normalise(document.url)
    except ValueError:
        url = None
    if url is None:
        raise Refused(Fate.UNREADABLE, "its address is no web address")
    document.url = url
    if not responses.is_page(document.status):
        raise responses.status_failure(document.status)
    media_type = responses.media_type_of(document)
    if media_type and media_type not in responses.PAGE_TYPES:
        raise Refused(Fate.NOT_HTML, f"it is {media_type}, not HTML")
    if not document.body.strip():
        raise Refused(Fate.UNREADABLE, "it is empty")
    responses.within(responses.PAGE_LIMIT, document.body)
