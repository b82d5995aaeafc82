"""WARC 1.1: each page's response, followed by a metadata record that holds its labels."""

import re
import uuid
from collections.abc import Iterable, Iterator
from http.client import responses
from importlib.metadata import version
from io import BytesIO
from typing import IO

import msgspec
from warcio.recordbuilder import RecordBuilder
from warcio.recordloader import ArcWarcRecord
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from blogtrawl.storage.export.formats.streams import compressing
from blogtrawl.storage.export.records import PageRecord
from blogtrawl.storage.packing import Source

# The body is stored decoded. Headers that describe it as it travelled are kept under Common Crawl's prefix.
_OF_THE_WIRE = {"content-encoding", "transfer-encoding"}
_WIRE_PREFIX = "X-Crawler-"
_SECRET = {"set-cookie", "set-cookie2", "cookie", "authorization", "proxy-authorization", "authentication-info"}
_LINE_BREAKS = re.compile(r"[\r\n]+\s*")
_BUILDER = RecordBuilder(warc_version="1.1")


def write_warc(file: IO[bytes], pages: Iterable[tuple[PageRecord, Source]], name: str, format_name: str) -> None:
    for record in _records(pages, name):
        with compressing(file, format_name) as member:  # one gzip member for each, so that readers can seek
            WARCWriter(member, gzip=False).write_record(record)


def _records(pages: Iterable[tuple[PageRecord, Source]], name: str) -> Iterator[ArcWarcRecord]:
    about = {
        "software": f"blogtrawl/{version('blogtrawl')}",
        "format": "WARC File Format 1.1",
        "description": f"Bodies are decoded; the headers of their encoding have the prefix {_WIRE_PREFIX}",
    }
    yield _BUILDER.create_warcinfo_record(name, about)
    for page, source in pages:
        yield _record("response", page, source.body, {}, _http_headers(source))
        labels = {key: value for key, value in msgspec.to_builtins(page).items() if key not in ("text", "entries")}
        fields = {"WARC-Refers-To": _record_id("response", page), "Content-Type": "application/json"}
        yield _record("metadata", page, msgspec.json.encode(labels), fields)


def _record(
    kind: str, page: PageRecord, payload: bytes, fields: dict[str, str], http_headers: StatusAndHeaders | None = None
) -> ArcWarcRecord:
    identity = {"WARC-Type": kind, "WARC-Record-ID": _record_id(kind, page), "WARC-Date": page.fetched_at}
    return _BUILDER.create_warc_record(
        page.url,
        kind,
        BytesIO(payload),
        len(payload),
        warc_content_type=fields.get("Content-Type", ""),
        warc_headers_dict=identity | fields,
        http_headers=http_headers,
    )


def _record_id(kind: str, page: PageRecord) -> str:
    return f"<{uuid.uuid5(uuid.NAMESPACE_URL, f'{kind} {page.fetched_at} {page.url}').urn}>"


def _http_headers(source: Source) -> StatusAndHeaders:
    length = str(len(source.body))
    headers = []
    for name, value in source.headers:
        key = name.lower()
        if key in _SECRET or not name.isascii():
            continue
        is_stale = key in _OF_THE_WIRE or (key == "content-length" and value != length)
        headers.append((_WIRE_PREFIX + name if is_stale else name, _LINE_BREAKS.sub(" ", value)))
    if not any(name.lower() == "content-length" for name, _ in headers):
        headers.append(("Content-Length", length))
    return StatusAndHeaders(f"{source.status} {responses.get(source.status, '')}", headers, protocol="HTTP/1.1")
