"""Both archives of saved sites in one crawl folder, with each labelled page's vector. Cached until the code changes."""

import asyncio
import csv
import hashlib
import pickle
import shutil
import tarfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.labelled import ARCHIVES, example_from, example_of, labelled_pages, read_all, url_of
from blogtrawl.crawler.analysis.analyser import Analyser
from blogtrawl.crawler.analysis.messages import Job, Setup
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.folder.opening import create_folder
from blogtrawl.crawler.frontier import candidates
from blogtrawl.models.detector.features.vectors import Example, vectorise
from blogtrawl.models.urls.normalise import normalise
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import Document
from blogtrawl.storage.writing.database import open_database
from blogtrawl.storage.writing.pages import add_pages

_ROOT = Path(__file__).parent.parent
_READERS = """
    models/urls models/formats models/text models/reading models/screening models/heuristic models/detector/features
    crawler/analysis storage/schema
"""
CACHE = _ROOT / "build" / "archives"


class SavedPage(NamedTuple):
    id: int
    url: str
    archive: str
    file: str
    example: Example  # its site is its host
    is_labelled: bool  # or else `unsure`, and only there for what it shows of its site


class Archives(NamedTuple):
    folder: Folder
    pages: list[SavedPage]
    singles: list[Example]  # the labelled pages, which come without their sites


def read_archives(data: Path, reuse: bool = False) -> Archives:
    """With `reuse`, an earlier reading is taken even if the code has changed since."""
    files = sorted(file for name in _READERS.split() for file in (_ROOT / name).rglob("*.*") if file.suffix != ".pyc")
    mark = CACHE / hashlib.sha1(b"".join(map(Path.read_bytes, files))).hexdigest()
    if not (mark.exists() or reuse):
        shutil.rmtree(CACHE, ignore_errors=True)
        pages = asyncio.run(_store(data, create_folder(CACHE / "crawl")))
        singles = [example_of(page, reading) for page, reading in read_all(labelled_pages(data))]
        (CACHE / "pages.pickle").write_bytes(pickle.dumps((pages, singles)))
        mark.touch()
    return Archives(Folder(CACHE / "crawl"), *pickle.loads((CACHE / "pages.pickle").read_bytes()))


class _VectorKeeper(Analyser):
    """The crawl's own analysis, less the links. The pages are stored with the heuristic's verdict."""

    def __init__(self, folder: Folder) -> None:
        super().__init__(Setup(str(folder.path), Settings(detector="heuristic", order="breadth", drop_unlike=False)))
        self.vectors = {}

    def _find_links(self, job, site, memory, judged, row):
        judged.wishes.nofollow = True
        self.vectors[job.url.id] = vectorise(judged.reading, judged.verdict)
        return super()._find_links(job, site, memory, judged, row)


async def _store(data: Path, folder: Folder) -> list[SavedPage]:
    analyser, pages = _VectorKeeper(folder), {}
    async with open_database(folder) as db:
        for archive in ARCHIVES:
            labels, files = {}, {}
            jobs = _jobs(data / f"{archive}.tar.xz", labels, files)
            while batch := list(islice(jobs, 64)):
                await add_pages(db, [each.page for each in analyser.analyse(batch) if each.page])
            for page_id, (file, url) in files.items():
                if (vector := analyser.vectors.get(page_id)) is not None:
                    label, genre = labels.get(file, ("unsure", ""))
                    example = example_from(vector, file.partition("/")[0], label, genre)
                    pages[page_id] = SavedPage(page_id, url, archive, file, example, label != "unsure")
        await db.commit()
    return list(pages.values())


def _jobs(archive: Path, labels: dict, files: dict) -> Iterator[Job]:
    """Fills in each file's label and genre, and each page's file and address."""
    with tarfile.open(archive, "r|xz") as members:
        for member in filter(tarfile.TarInfo.isfile, members):
            name, body = member.name.removeprefix("./"), members.extractfile(member).read()
            if name == "labels.tsv":
                rows = csv.DictReader(body.decode().split("\n"), delimiter="\t", quoting=csv.QUOTE_NONE)
                labels.update({row["file"]: (row["label"], row["genre"]) for row in rows})
            elif name.startswith("www/") and not name.endswith(".txt"):
                row = candidates.seed(normalise(url_of(name[4:])))
                files[row.id] = name[4:], row.url
                yield Job(row, Document(row.url, body, [("Content-Type", "text/html")]), is_live=False)
