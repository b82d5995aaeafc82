"""From what the user names to the files that are read: lists are opened, and a sample is drawn."""

import asyncio
import csv
import heapq
import io
import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import IO, NamedTuple
from urllib.parse import urljoin

from ada_url import URL

from blogtrawl.crawler.base.text import decode
from blogtrawl.crawler.fetching.downloads import BUFFER_BYTES, Changed, Download, Downloader
from blogtrawl.storage.ids import name_id
from blogtrawl.storage.records import Refused, UserError
from blogtrawl.storage.sources import divide_folder
from blogtrawl.storage.sources.files import ARCHIVE_NAME, format_of, sniff
from blogtrawl.storage.sources.unpacking import describe, unpacked_start

COMMON_CRAWL = "https://data.commoncrawl.org/"
MAX_LIST_BYTES = 64 << 20  # unpacked; a whole crawl's list has 12 MB
MAX_LIST_LINES = 1_000_000

_CRAWL_DATA = "crawl-data/"  # how the paths in Common Crawl's lists begin
_MOST_HEADINGS = 4  # lines
_LONGEST_LINE = 1 << 14
_PADDING = " \t\"'`,;"
_PATH = re.compile(r"\S*/\S*")  # which is no heading, even if it does not end as an archive's name does


class SourceFile(NamedTuple):
    name: str  # a URL or an absolute path
    is_archive: bool = True  # or else saved pages

    def __str__(self) -> str:
        return _without_secrets(self.name)


def is_url(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def checked_url(name: str) -> str:
    """With its whole query, which may sign the request."""
    with suppress(ValueError):
        if is_url(name) and not ((url := URL(name)).username or url.password):
            return str(url.href).partition("#")[0]
    raise UserError(
        f"{_without_secrets(name)[:200]} is no plain web address. Give one with http or https, and with no password."
    )


def _without_secrets(name: str) -> str:
    """For messages, which end up in logs. A query may hold a token."""
    return re.sub(r"//.*@", "//", name.partition("?")[0]) if "://" in name else name


async def find_sources(names: Sequence[str], downloader: Downloader, sample: int | None) -> list[SourceFile]:
    """A sample depends on the files' names alone, and a larger one holds the smaller."""
    if missing := [name for name in names if not ("://" in name or os.path.lexists(name))]:
        raise UserError(f"There is no file or folder at {', '.join(missing)}. Check the path.")
    found: list[SourceFile] = []
    for name in names:
        try:
            found += await _on_the_web(checked_url(name), downloader) if "://" in name else _on_disk(Path(name))
        except (OSError, Refused) as error:
            raise UserError(
                f"Cannot read {_without_secrets(name)}: {describe(error)}. Check its name, and your access."
            ) from None
        except Changed:
            raise UserError(f"{_without_secrets(name)} changed while it was read. Try again.") from None
    sources = list(dict.fromkeys(found))
    if sample:
        return heapq.nsmallest(sample, sources, key=lambda source: name_id(str(source).rpartition("/")[2]))
    return sources


def _on_disk(path: Path) -> list[SourceFile]:
    path = Path(os.path.abspath(path))  # noqa: PTH100 (resolving links would change a saved page's address)
    if path.is_dir():
        archives, holds_more = divide_folder(path)
        return [SourceFile(str(each), each != path) for each in archives + [path] * (holds_more or not archives)]
    if found := sniff(path):
        return [SourceFile(str(path), found == "archive")]

    def locate(line: str) -> str:
        beside = path.parent / line
        return COMMON_CRAWL + line if line.startswith(_CRAWL_DATA) and not beside.exists() else str(beside)

    with path.open("rb") as file:
        return _listed(file, str(path), locate)


async def _on_the_web(url: str, downloader: Downloader) -> list[SourceFile]:
    if ARCHIVE_NAME.search(url):
        return [SourceFile(url)]

    def locate(line: str) -> str:
        root, mark, _ = url.partition(f"/{_CRAWL_DATA}")
        return checked_url(f"{root}/{line}" if mark and line.startswith(_CRAWL_DATA) else urljoin(url, line))

    def read(file: IO[bytes]) -> list[SourceFile]:
        if format_of(io.BytesIO(start := file.read(BUFFER_BYTES)), url) == "archive":
            return [SourceFile(url)]
        return _listed(io.BytesIO(start + file.read(MAX_LIST_BYTES)), _without_secrets(url), locate)

    download = Download(downloader, url)
    try:
        return await asyncio.to_thread(read, io.BufferedReader(download, BUFFER_BYTES))
    finally:
        download.cancel()


def _listed(file: IO[bytes], name: str, locate: Callable[[str], str]) -> list[SourceFile]:
    content = unpacked_start(file, MAX_LIST_BYTES + 1)
    found = islice(re.finditer(r"[^\r\n]+", decode(content)), MAX_LIST_LINES + 1)
    lines = [line[0] for line in found]
    is_too_long = len(content) > MAX_LIST_BYTES or len(lines) > MAX_LIST_LINES
    lines = [line for line in lines if line.strip(_PADDING) and not line.lstrip(_PADDING).startswith("#")]
    if lines and lines[0].rstrip(_PADDING).endswith((".wet.gz", ".wat.gz")):
        raise UserError(f"{name} lists files without HTML. Pass warc.paths.gz.")
    if not (names := _names_in(lines)):
        raise UserError(
            f"{name} is neither {'' if is_url(name) else 'HTML nor '}a WARC file nor a list of WARC files. "
            "Pass one of those, or a folder of saved pages."
        )
    if is_too_long:
        raise UserError(f"{name} has more than {MAX_LIST_LINES:,} lines or {MAX_LIST_BYTES >> 20} MiB. Divide it.")
    return [SourceFile(checked_url(each) if "://" in each else locate(each)) for each in names]


def _names_in(lines: list[str]) -> list[str]:
    """Below any headings. In a table, such as an answer of Common Crawl's index, they are one column."""
    for start, first in enumerate(lines[: _MOST_HEADINGS + 1]):
        mark = next((each for each in ";," if start and each in lines[start - 1]), "\t")
        for column, cell in enumerate(_cells(first, mark)):
            if ARCHIVE_NAME.search(cell) and cell.isprintable():
                unnamed = [line.strip(_PADDING) for line in lines[:start] if _PATH.fullmatch(line.strip(_PADDING))]
                below = (_cells(line, mark)[column : column + 1] for line in lines[start:])
                return [*unnamed, *filter(None, chain.from_iterable(below))]
    return []


def _cells(line: str, mark: str) -> list[str]:
    return [cell.strip(_PADDING) for cell in next(csv.reader([line.lstrip()[:_LONGEST_LINE]], delimiter=mark))]
