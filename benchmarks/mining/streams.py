"""WARC files made from the data folder, as Common Crawl lays them out."""

from collections.abc import Iterable, Iterator
from itertools import cycle
from pathlib import Path

from zlib_ng import zlib_ng

from benchmarks.labelled import labelled_pages
from blogtrawl.models.urls.sites import host_of, site_of
from blogtrawl.storage.records import Document
from blogtrawl.storage.sources import read_documents

BLOG_EVERY = 20


def write_files(documents: Iterable[Document], folder: Path, count: int) -> list[Path]:
    """The documents go to the files in turn, so that each site is scattered."""
    paths = [folder / f"{number}.warc.gz" for number in range(count)]
    files = [path.open("wb") for path in paths]
    for file, document in zip(cycle(files), documents):
        block = f"HTTP/1.1 200 OK\r\nContent-Type: {document.header('content-type')}\r\n\r\n".encode() + document.body
        head = (
            f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: {document.url}\r\nWARC-Date: 2026-01-01T00:00:00Z\r\n"
            f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(block)}\r\n\r\n"
        )
        file.write(zlib_ng.compress(head.encode() + block + b"\r\n\r\n", 3, wbits=31))
    for file in files:
        file.close()
    return paths


def mixed_stream(data: Path, pages: int) -> Iterator[Document]:
    """One page in twenty is a labelled blog's, and the rest are the open web's. Each lap has other hosts."""
    blogs = _laps([page.document for page in labelled_pages(data) if page.label != "no"])
    others = _laps(list(read_documents(data / "open-web.warc.gz", print)))
    return (next(others if number % BLOG_EVERY else blogs) for number in range(pages))


def _laps(documents: list[Document]) -> Iterator[Document]:
    for number, document in enumerate(cycle(documents)):
        host, site = host_of(document.url), site_of(document.url)
        other = host.replace(site, f"lap{number // len(documents)}{site}")
        body = document.body.replace(host.encode(), other.encode())
        yield Document(document.url.replace(host, other, 1), body, document.headers)
