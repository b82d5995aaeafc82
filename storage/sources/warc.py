"""The records of WARC, ARC and WACZ files, through FastWARC."""

import gzip
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import IO, NamedTuple

from fastwarc.stream_io import ChunkedReader
from fastwarc.warc import ArchiveIterator, WarcRecord, WarcRecordType

from blogtrawl.storage.disk.zstd import zstd
from blogtrawl.storage.records import PAGE_STATUSES, Document
from blogtrawl.storage.sources.files import ARCHIVE_NAME, MAX_DOCUMENT_BYTES, TOO_LARGE, ZIP_START
from blogtrawl.storage.sources.unpacking import Position, Unpacked

MAX_HEADER_BYTES = 256 << 10
TRUNCATED = "pages of which only the start was archived"

_PAGE_TYPE = re.compile(r"html|(?:/|rss\+|atom\+|rdf\+)xml|opml|feed\+json")
# Answers in bulk (see models/formats/bulk/), and the files in which a site states its wishes.
_OTHER_ROUTE = re.compile(r"wp/v2/(?:posts|comments)[?&]|/api/read/json\?|/robots\.txt$|/tdmrep\.json$")
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*+<(?:!doctype|!--|html|head|\?xml)", re.IGNORECASE)
_END = re.compile(rb"</(?:html|body|rss|feed|urlset)", re.IGNORECASE)
_TRANSPORT_HEADERS = ("content-encoding", "transfer-encoding", "content-length")
_CRAWLERS_LIMITS = (1 << 20, 5 << 20)  # Common Crawl's, which it has not always marked
_ARC_LINE = re.compile(rb"(.+?) \S+ (\d{8,16}) .* (\d{1,12})\s*")
_ANSWERS = (WarcRecordType.response, WarcRecordType.resource)


class Record(NamedTuple):
    position: Position  # of its start
    document: Document | None  # its URL is not yet normalised
    left_out: str = ""  # or else the kind of record that it is, in the plural


class Damaged(Exception):
    """Reading ends here. The records so far are whole."""


class _Skipped(Exception):
    """This record cannot be read, but the next can."""


def read_warc(file: IO[bytes], name: str, on_skip: Callable[[str], None]) -> Iterator[Document]:
    """The pages and listings that were answered with status 200 or 203. Reading ends where the file is damaged."""
    left_out: Counter[str] = Counter()
    try:
        for record in read_records(file, Position()):
            if record.document:
                yield record.document
            else:
                left_out[record.left_out] += 1
    except Damaged as damage:
        on_skip(f"{name}: {damage}")
    for reason, count in left_out.items():
        on_skip(f"{name}: {reason}: {count:,}")


def read_records(file: IO[bytes], start: Position) -> Iterator[Record]:
    """The responses from a position on. Raises `Damaged`."""
    file.seek(0 if start.part else start.offset)
    if not start.part and file.read(len(ZIP_START)) != ZIP_START:
        yield from _read_stream(Unpacked(file, start))
        return
    try:
        with zipfile.ZipFile(file) as package:
            for part, name in enumerate(sorted(set(filter(ARCHIVE_NAME.search, package.namelist()))), 1):
                if package.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise Damaged("it is no WACZ file, so unzip it first")  # zipfile unpacks the others without bound
                if part >= start.part:
                    with package.open(name) as inner:
                        yield from _read_stream(Unpacked(inner, start if part == start.part else Position(part)))
    except (zipfile.BadZipFile, zlib.error, RuntimeError, ValueError) as error:  # RuntimeError asks for a password
        raise Damaged("it is no whole WACZ file") from error


def _read_stream(stream: Unpacked) -> Iterator[Record]:
    is_warc = b"WARC/".startswith(stream.peek(4096).lstrip()[:5])
    position = stream.position_of(0)
    try:
        for place, record in (_warc_records if is_warc else _arc_records)(stream):
            position = stream.position_of(place)
            url = (record.headers.get("WARC-Target-URI") or "").strip("<>")  # wget's brackets
            if record.record_type == WarcRecordType.conversion:
                yield Record(position, None, "texts without HTML (a WET file: use the WARC file beside it)")
            elif record.record_type in _ANSWERS and url.lower().startswith(("http://", "https://")):
                try:
                    yield Record(position, _document(url, record))
                except _Skipped as skipped:
                    yield Record(position, None, str(skipped))
        problem = stream.problem or (stream.last_byte != b"\n" and "the file is cut short")
    except EOFError:
        problem = stream.problem or "the file is cut short"
    except (OSError, ValueError):
        problem = stream.problem or "a record's header is damaged"
    if stream.failure:
        raise stream.failure
    if problem:
        raise Damaged(f"{problem}; reading ended after byte {position.offset or position.skip:,}")


def _warc_records(stream: Unpacked) -> Iterator[tuple[int, WarcRecord]]:
    """Each after its place in the stream. Its quirks let it find the record after one of the wrong length."""
    options = {"parse_http": False, "quirks_mode": True, "stream_detect": False, "max_header_len": MAX_HEADER_BYTES}
    for record in ArchiveIterator(stream, **options):  # type: ignore[arg-type]
        yield record.stream_pos, record


def _arc_records(stream: Unpacked) -> Iterator[tuple[int, WarcRecord]]:
    """FastWARC reads no ARC, in which a block follows one line: its URL, server, time, type and length."""
    lines = io.BufferedReader(stream)
    while line := lines.readline(MAX_HEADER_BYTES):
        if not line.strip():
            continue
        if not (fields := _ARC_LINE.fullmatch(line)):
            raise ValueError(line)
        place, length = lines.tell() - len(line), int(fields[3])
        block = lines.read(min(length, 2 * MAX_DOCUMENT_BYTES))
        for rest in range(length - len(block), 0, -MAX_DOCUMENT_BYTES):
            if not lines.read(min(rest, MAX_DOCUMENT_BYTES)):
                raise EOFError
        head = b"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: %s\r\nWARC-Date: %sT%s\r\nContent-Length: %d"
        head %= (fields[1], fields[2][:8], fields[2][8:14], length)
        yield place, WarcRecord.from_reader(io.BytesIO(head + b"\r\n\r\n" + block))


def _document(url: str, record: WarcRecord) -> Document:
    headers = _page_headers(url, record)
    if record.content_length > MAX_DOCUMENT_BYTES:
        raise _Skipped(f"pages {TOO_LARGE}")
    body = record.reader.read()
    if len(body) < record.content_length:
        raise EOFError
    named = {name.lower(): value.lower() for name, value in headers}
    if record.headers.get("WARC-Truncated") is not None:
        raise _Skipped(TRUNCATED)
    may_be_cut = _may_be_cut(len(body), named)
    if "chunked" in named.get("transfer-encoding", "") and not _MARKUP.match(body):
        body = _joined_chunks(body)
    body = _decompress(body, named.get("content-encoding", ""))
    if may_be_cut and not _END.search(body, max(0, len(body) - 4096)):
        raise _Skipped(TRUNCATED)
    kept = [(name, value) for name, value in headers if name.lower() not in _TRANSPORT_HEADERS]
    return Document(url, body, kept, _unix_time(record.headers.get("WARC-Date") or ""))


def _page_headers(url: str, record: WarcRecord) -> list[tuple[str, str]]:
    if record.record_type == WarcRecordType.resource:
        headers = [("Content-Type", content_type := record.headers.get("Content-Type") or "")]
    else:
        record.is_http = True  # whatever its own type says
        with suppress(OSError):
            record.parse_http("none", MAX_HEADER_BYTES, quirks_mode=True, strict_mode=False)
        if not (record.is_http_parsed and (status := (http := record.http_headers).status_code)):
            raise _Skipped("responses without a status line")
        if status not in PAGE_STATUSES:
            raise _Skipped("responses with a status other than 200")
        headers, content_type = list(http.to_tuples()), http.get("Content-Type") or ""
    if not (_PAGE_TYPE.search(content_type.lower() or "html") or _OTHER_ROUTE.search(url)):
        raise _Skipped("responses that are not pages")
    return headers


def _may_be_cut(size: int, headers: dict[str, str]) -> bool:
    """Not every crawler marks a truncated record. Common Crawl renames the headers of a body that it has decoded."""
    promised = headers.get("content-length") or headers.get("x-crawler-content-length", "")
    return size in _CRAWLERS_LIMITS or (promised.isdecimal() and len(promised) < 20 and size < int(promised))


def _joined_chunks(body: bytes) -> bytes:
    if not re.match(rb"[\da-fA-F]++[ \t]*+(?:;.*)?\r?\n", body):
        return body  # some archivers join the chunks and keep the header
    try:
        return ChunkedReader(io.BytesIO(body)).read()
    except OSError as error:
        raise _Skipped(TRUNCATED) from error


def _decompress(body: bytes, encoding: str) -> bytes:
    """FastWARC would unpack a body whole, however large it grew."""
    if encoding in ("", "identity", "none", "utf-8") or _MARKUP.match(body):
        return body  # some archivers unpack the body and keep the header
    try:
        if encoding == "zstd":
            body = zstd.ZstdFile(io.BytesIO(body)).read(MAX_DOCUMENT_BYTES + 1)
        elif encoding in ("gzip", "x-gzip", "deflate"):
            body = _inflate(body)
        else:
            raise _Skipped("pages in a content encoding that is not supported")
    except (zlib.error, zstd.ZstdError, gzip.BadGzipFile, EOFError) as error:
        raise _Skipped(f"pages whose {encoding} data is damaged") from error
    if len(body) > MAX_DOCUMENT_BYTES:
        raise _Skipped(f"pages {TOO_LARGE}")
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
