"""WARC 1.1: each page's response, followed by a metadata record that holds its labels."""

import re
import uuid
from collections.abc import Iterable
from http.client import responses
from importlib.metadata import version
from io import BytesIO
from typing import IO

import msgspec
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from blogtrawl.storage.export.records import PageRecord
from blogtrawl.storage.packing import Source

# The body is stored decoded. Headers that describe it as it travelled are kept under Common Crawl's prefix.
_OF_THE_WIRE = {"content-encoding", "transfer-encoding"}
_WIRE_PREFIX = "X-Crawler-"
_SECRET = {"set-cookie", "set-cookie2", "cookie", "authorization", "proxy-authorization", "authentication-info"}
_LINE_BREAKS = re.compile(r"[\r\n]+\s*")


def write_warc(file: IO[bytes], pages: Iterable[tuple[PageRecord, Source]], name: str, gzipped: bool) -> None:
    writer = WARCWriter(file, gzip=gzipped, warc_version="1.1")
    about = {
        "software": f"blogtrawl/{version('blogtrawl')}",
        "format": "WARC File Format 1.1",
        "description": f"Bodies are decoded; the headers of their encoding have the prefix {_WIRE_PREFIX}",
    }
    writer.write_record(writer.create_warcinfo_record(name, about))
    for page, source in pages:
        response_id = _record_id("response", page)
        _write(writer, "response", page, source.body, {"WARC-Record-ID": response_id}, _http_headers(source))
        labels = {key: value for key, value in msgspec.to_builtins(page).items() if key not in ("text", "entries")}
        fields = {
            "WARC-Record-ID": _record_id("metadata", page),
            "WARC-Refers-To": response_id,
            "Content-Type": "application/json",
        }
        _write(writer, "metadata", page, msgspec.json.encode(labels), fields)


def _write(
    writer: WARCWriter,
    kind: str,
    page: PageRecord,
    payload: bytes,
    fields: dict[str, str],
    http_headers: StatusAndHeaders | None = None,
) -> None:
    record = writer.create_warc_record(
        page.url,
        kind,
        BytesIO(payload),
        len(payload),
        warc_content_type=fields.get("Content-Type", ""),
        warc_headers_dict={"WARC-Type": kind, "WARC-Date": page.fetched_at, **fields},
        http_headers=http_headers,
    )
    writer.write_record(record)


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
