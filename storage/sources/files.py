"""Telling what a file holds."""

import re
from pathlib import Path
from typing import IO, Literal

from blogtrawl.storage.sources.unpacking import Position, Unpacked

MAX_DOCUMENT_BYTES = 16 * 1024 * 1024
TOO_LARGE = f"larger than {MAX_DOCUMENT_BYTES >> 20} MiB"
ZIP_START = b"PK\x03\x04"
ARCHIVE_NAME = re.compile(r"\.(?:w?arc(?:\.gz|\.zst)?|wacz)(?:\?\S*)?$", re.IGNORECASE)

Format = Literal["archive", "html"]

_HTML_ENDINGS = (".html", ".htm", ".xhtml", ".shtml")
_HTML_START = re.compile(
    rb"[\xef\xbb\xbf\xff\xfe\s]*+(?:<\?xml[^<>]*+>\s*+|<!--.*?-->\s*+)*+"
    rb"<(?:!doctype\s+html|html|head|body|meta|title|div|p|h1|article|main)[\s>]",
    re.IGNORECASE | re.DOTALL,
)


def sniff(path: Path) -> Format | None:
    if path.exists() and not path.is_file():
        raise OSError("it is a pipe or a device, so save its content to a file first")
    with path.open("rb") as file:
        return format_of(file, path.name)


def format_of(file: IO[bytes], name: str) -> Format | None:
    """By content first, since wget names a file as its URL did."""
    stream = Unpacked(file, Position())
    start = stream.peek(4096)
    if stream.problem:
        raise OSError(stream.problem)
    if start.lstrip().startswith((b"WARC/", b"filedesc://")):
        return "archive"
    if start.startswith(ZIP_START):
        return "archive" if ARCHIVE_NAME.search(name) else None
    is_named_html = name.lower().removesuffix(".gz").endswith(_HTML_ENDINGS)
    return "html" if is_named_html or _HTML_START.match(start.replace(b"\0", b"")) else None
