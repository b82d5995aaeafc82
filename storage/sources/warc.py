"""WARC and ARC files, through warcio."""

import gzip
import io
import logging
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from warcio.archiveiterator import ArchiveIterator
from warcio.bufferedreaders import ChunkedDataReader

from blogtrawl.storage.disk.zstd import zstd
from blogtrawl.storage.records import PAGE_STATUSES, Document
from blogtrawl.storage.sources.files import MAX_DOCUMENT_BYTES, READ_ERRORS, TOO_LARGE, describe, open_unpacked

_PAGE_TYPE = re.compile(r"html|(?:/|rss\+|atom\+|rdf\+)xml|opml|feed\+json")
_BULK_ROUTE = re.compile(r"wp/v2/(?:posts|comments)[?&]|/api/read/json\?")  # see models/formats/bulk/
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*+<(?:!doctype|!--|html|head|\?xml)", re.IGNORECASE)
_TRANSPORT_HEADERS = ("content-encoding", "transfer-encoding", "content-length")

logging.getLogger("warcio").setLevel(logging.ERROR)  # it warns of each space that it mends in a URL


class _Skipped(Exception):
    """This record cannot be read, but the next can."""


class _Stream:
    """A file whose errors end it and are kept: warcio would take gzip's EOFError for the end of a record."""

    def __init__(self, file: io.BufferedIOBase) -> None:
        self._file = file
        self.problem: str | None = None
        self.last_byte = b""

    def read(self, size: int = -1) -> bytes:
        try:
            data = b"" if self.problem else self._file.read1(size)
        except READ_ERRORS as error:
            self.problem = describe(error)
            return b""
        self.last_byte = data[-1:] or self.last_byte
        return data


def read_warc(path: Path, on_skip: Callable[[str], None]) -> Iterator[Document]:
    """The pages and listings that were answered with status 200 or 203. Reading ends where the file is damaged."""
    left_out: Counter[str] = Counter()
    for record in _records(path, on_skip):
        url = record.rec_headers.get_header("WARC-Target-URI", "")
        if record.rec_type == "conversion":
            left_out["texts without HTML (a WET file: use the WARC file beside it)"] += 1
        if record.rec_type not in ("response", "resource") or not url.lower().startswith(("http://", "https://")):
            continue
        if reason := _why_no_page(record):
            left_out[reason] += 1
            continue
        try:
            yield _document(url, record)
        except _Skipped as skipped:
            on_skip(f"{path}: {url}: {skipped}")
    for reason, count in left_out.items():
        on_skip(f"{path}: {reason}: {count:,}")


def _records(path: Path, on_skip: Callable[[str], None]) -> Iterator[Any]:
    # Unpacked here, because warcio refuses a file that was gzipped as a whole.
    with open_unpacked(path) as file:
        stream = _Stream(file)
        records = ArchiveIterator(stream, arc2warc=True)
        count = 0
        while record := _next_record(records, stream):
            count += 1
            if record.length is None:
                stream.problem = stream.problem or "a record has no length"
                break
            yield record
    if stream.problem or stream.last_byte != b"\n":
        on_skip(f"{path}: {stream.problem or 'the file is cut short'}; reading ended at record {count:,}")


def _next_record(records: Any, stream: _Stream) -> Any:
    try:
        with redirect_stderr(io.StringIO()):  # warcio prints the bytes that follow a record of the wrong length
            return next(records, None)
    except Exception:  # warcio raises whatever a damaged header happens to cause
        stream.problem = stream.problem or "a record's header is damaged"
        return None


def _why_no_page(record: Any) -> str | None:
    http = record.http_headers
    if record.rec_type == "response" and not (http and http.get_statuscode()):
        return "responses without a status line"
    if http and http.get_statuscode() not in map(str, PAGE_STATUSES):
        return "responses with a status other than 200"
    content_type = ((http.get_header("Content-Type") if http else record.content_type) or "html").lower()
    if not (_PAGE_TYPE.search(content_type) or _BULK_ROUTE.search(record.rec_headers.get("WARC-Target-URI", ""))):
        return "responses that are not pages"
    return None


def _document(url: str, record: Any) -> Document:
    http = record.http_headers
    if cause := record.rec_headers.get_header("WARC-Truncated"):
        raise _Skipped(f"only its start was archived ({cause})")
    body = record.raw_stream.read(MAX_DOCUMENT_BYTES + 1)
    if len(body) > MAX_DOCUMENT_BYTES:
        raise _Skipped(TOO_LARGE)
    if getattr(record.raw_stream, "limit", 0) > 0:
        raise _Skipped("the file ends inside this record")
    headers = http.headers if http else [("Content-Type", record.content_type or "")]
    if http and "chunked" in http.get_header("Transfer-Encoding", "").lower():
        body = ChunkedDataReader(io.BytesIO(body)).read()
    body = _decompress(body, http.get_header("Content-Encoding", "").lower() if http else "")
    kept = [(name, value) for name, value in headers if name.lower() not in _TRANSPORT_HEADERS]
    return Document(url, body, kept, _unix_time(record.rec_headers.get_header("WARC-Date", "")))


def _decompress(body: bytes, encoding: str) -> bytes:
    """warcio would unpack a chunk whole, however large it grew, and pass on what it cannot unpack."""
    if encoding in ("", "identity", "none", "utf-8") or _MARKUP.match(body):
        return body  # some archivers unpack the body and keep the header
    try:
        if encoding == "zstd":
            body = zstd.ZstdFile(io.BytesIO(body)).read(MAX_DOCUMENT_BYTES + 1)
        elif encoding in ("gzip", "x-gzip", "deflate"):
            body = _inflate(body)
        else:
            raise _Skipped(f"its content encoding, {encoding[:20]}, is not supported")
    except (zlib.error, zstd.ZstdError, gzip.BadGzipFile, EOFError) as error:
        raise _Skipped(f"its {encoding} data is damaged") from error
    if len(body) > MAX_DOCUMENT_BYTES:
        raise _Skipped(TOO_LARGE)
    return body


def _inflate(packed: bytes) -> bytes:
    has_header = packed.startswith((b"\x1f\x8b", b"\x78"))
    inflater = zlib.decompressobj(wbits=32 + zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)
    body = inflater.decompress(packed, MAX_DOCUMENT_BYTES + 1)
    if inflater.unused_data.startswith(b"\x1f\x8b"):  # zlib stops after a first member
        return gzip.GzipFile(fileobj=io.BytesIO(packed)).read(MAX_DOCUMENT_BYTES + 1)
    lacks_only_the_checksum = body.rstrip().endswith(b"</html>")
    if not inflater.eof and len(body) <= MAX_DOCUMENT_BYTES and not lacks_only_the_checksum:
        raise zlib.error("incomplete stream")
    return body


def _unix_time(stamp: str) -> float:
    try:
        moment = datetime.fromisoformat(stamp)
    except ValueError:
        return 0.0
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
