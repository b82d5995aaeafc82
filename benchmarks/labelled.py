"""The two labelled sets of the data folder, as documents with their labels."""

import csv
import hashlib
import sys
import tarfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from blogtrawl.models.detector.features.vectors import Example, Vector, vectorise
from blogtrawl.models.heuristic import detect
from blogtrawl.models.reading.page import Reading, read_page
from blogtrawl.storage.records import Document, Refused
from blogtrawl.storage.sources import read_documents

ARCHIVES = ("sites", "more-sites")
# A saved site's genre is the whole site's. A group's or an academic's blog may be of either type.
AUTHOR_TYPES = {"personal": "personal", "portfolio": "personal", "group": None, "academic": None}


@dataclass
class LabelledPage:
    document: Document
    label: str  # post, index or no
    genre: str  # of the page in the labelled pages, of its whole site in the saved sites
    site: str
    saved: bool  # from the saved sites


def labelled_pages(data: Path) -> Iterator[LabelledPage]:
    """The pages of pages.tsv, but for those labelled unsure."""
    rows = {row["url"]: row for row in _table((data / "pages.tsv").read_text(encoding="utf-8"))}
    for path in sorted(data.glob("pages-*.warc.gz")):
        for document in read_documents(path, print):
            row = rows[document.url]
            if row["label"] != "unsure":
                yield LabelledPage(document, row["label"], row["genre"], row["site"], saved=False)


def read_all(pages: Iterable[LabelledPage]) -> Iterator[tuple[LabelledPage, Reading]]:
    for page in pages:
        try:
            yield page, read_page(page.document)
        except Refused as refusal:
            print(f"left out {page.document.url}: {refusal}", file=sys.stderr)


def example_of(page: LabelledPage, reading: Reading) -> Example:
    return example_from(vectorise(reading, detect(reading)), page.site, page.label, page.genre)


def example_from(vector: Vector, site: str, label: str, genre: str) -> Example:
    if label not in ("post", "index"):
        return Example(vector, site, "non-blog")
    return Example(vector, site, "blog", label, AUTHOR_TYPES.get(genre, "organisation"))


def saved_pages(data: Path, most: int, name: str = "sites") -> Iterator[LabelledPage]:
    """At most so many pages of each saved site and label, chosen by the hash of their names."""
    archive = data / f"{name}.tar.xz"
    rows = _sample(_table(_member(archive, "labels.tsv")), most)
    with tarfile.open(archive, "r|xz") as members:
        for member in members:
            row = rows.get(member.name.removeprefix("./").removeprefix("www/"))
            if row and (file := members.extractfile(member)):
                document = Document(url_of(row["file"]), file.read(), [("Content-Type", "text/html")])
                yield LabelledPage(document, row["label"], row["genre"], _host(row), saved=True)


def _sample(rows: list[dict[str, str]], most: int) -> dict[str, dict[str, str]]:
    groups = defaultdict(list)
    for row in sorted(rows, key=lambda row: hashlib.sha1(row["file"].encode()).digest()):
        if row["label"] != "unsure":
            groups[_host(row), row["label"]].append(row)
    return {row["file"]: row for group in groups.values() for row in group[:most]}


def _member(archive: Path, name: str) -> str:
    with tarfile.open(archive, "r|xz") as members:
        for member in members:
            if member.name.removeprefix("./") == name and (file := members.extractfile(member)):
                return file.read().decode()
    raise SystemExit(f"{archive} holds no {name}")


def _table(text: str) -> list[dict[str, str]]:
    return list(csv.DictReader(text.split("\n"), delimiter="\t", quoting=csv.QUOTE_NONE))


def _host(row: dict[str, str]) -> str:
    return row["file"].partition("/")[0]


def url_of(file: str) -> str:
    """The address under which the site's own pages link to a saved file."""
    return "https://" + quote(file.removesuffix("index.html") if file.endswith("/index.html") else file)
