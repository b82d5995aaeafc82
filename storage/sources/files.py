"""Opening a file that may be gzipped, and telling what it holds."""

import gzip
import re
import zlib
from io import BufferedIOBase
from pathlib import Path
from typing import Literal

MAX_DOCUMENT_BYTES = 16 * 1024 * 1024
TOO_LARGE = f"larger than {MAX_DOCUMENT_BYTES >> 20} MiB"
READ_ERRORS = (OSError, EOFError, zlib.error)

Format = Literal["archive", "html"]

_HTML_ENDINGS = (".html", ".htm", ".xhtml", ".shtml")
_HTML_START = re.compile(
    rb"[\xef\xbb\xbf\xff\xfe\s]*+(?:<\?xml[^<>]*+>\s*+|<!--.*?-->\s*+)*+"
    rb"<(?:!doctype\s+html|html|head|body|meta|title|div|p|h1|article|main)[\s>]",
    re.IGNORECASE | re.DOTALL,
)


def open_unpacked(path: Path) -> BufferedIOBase:
    with path.open("rb") as file:
        is_packed = file.read(2) == b"\x1f\x8b"
    return gzip.open(path) if is_packed else path.open("rb")


def sniff(path: Path) -> Format | None:
    """By content first, since wget names a file as its URL did."""
    if path.exists() and not path.is_file():
        raise OSError("it is a pipe or a device, so save its content to a file first")
    with open_unpacked(path) as file:
        start = file.read1(4096)
    if start.lstrip().startswith((b"WARC/", b"filedesc://")):
        return "archive"
    is_named_html = path.name.lower().removesuffix(".gz").endswith(_HTML_ENDINGS)
    return "html" if is_named_html or _HTML_START.match(start.replace(b"\0", b"")) else None


def describe(error: Exception) -> str:
    if isinstance(error, EOFError):
        return "the file is cut short"
    if isinstance(error, zlib.error | gzip.BadGzipFile):
        return "its gzip data is damaged"
    return getattr(error, "strerror", None) or str(error)
