"""What each method gains from 100 labels, with the saved sites as unlabelled data, on sites that it never saw.

python -m benchmarks.resampling ../shared/data FOLDER [--chart docs/evaluation/resampling.svg]

The folder is filled from the data on the first run. Each start holds out one standard fold of both sets, draws
its 100 labels from the other labelled pages, and takes its batches from the other saved sites.
"""

import argparse
import tarfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path

import numpy as np

from benchmarks.folds import fold_of
from benchmarks.labelled import LabelledPage, labelled_pages, saved_pages
from blogtrawl.crawler.actions.evaluation.curves import draw_curves
from blogtrawl.crawler.actions.evaluation.pages import read_both_ways
from blogtrawl.crawler.actions.evaluation.resampling import Curves, curves_of, run_methods, show_summary
from blogtrawl.crawler.actions.importing import import_documents
from blogtrawl.models.learning.agreement import Page
from blogtrawl.models.learning.experiment import RoundOutcome, Split, in_batches
from blogtrawl.models.learning.sizes import START
from blogtrawl.models.numeric.folds import FOLDS
from blogtrawl.models.paper.pages import PaperPage
from blogtrawl.models.urls.normalise import normalise
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import url_id
from blogtrawl.storage.records import Document

ALL = 1000
TESTED_PER_SITE_AND_LABEL = 10
FEED_STARTS = (b"<rss", b"<feed", b"<rdf:RDF")


def saved_feeds(data: Path) -> Iterator[Document]:
    with tarfile.open(data / "sites.tar.xz", "r|xz") as members:
        for member in members:
            name = member.name.removeprefix("./")
            body = file.read() if name.startswith("www/") and (file := members.extractfile(member)) else b""
            if any(start in body[:600] for start in FEED_STARTS):
                yield Document("https://" + name.removeprefix("www/"), body, [("Content-Type", "application/xml")])


def fill(folder: Folder, data: Path) -> dict[int, LabelledPage]:
    """Import both sets unless they are there, and return their labels by page id."""
    truth = {}

    def documents() -> Iterator[Document]:
        for page in chain(labelled_pages(data), saved_pages(data, ALL)):
            truth[url_id(normalise(page.document.url) or "")] = page
            yield page.document
            page.document = Document(page.document.url, b"")

    with closing(folder.read()) as stored:
        is_filled = stored.execute("SELECT 1 FROM pages WHERE is_feed").fetchone()
    if is_filled:
        for _ in documents():
            pass
    else:
        import_documents(folder, chain(documents(), saved_feeds(data)))
    return truth


def draw_split(truth: list[LabelledPage], seed: int, mixed: bool) -> Split:
    order = np.random.default_rng(seed).permutation(len(truth)).tolist()
    held_out = {row for row in order if fold_of(truth[row].site) == seed % FOLDS}
    taken: Counter[tuple[str, str]] = Counter()
    test = []
    for row in sorted(held_out):
        page = truth[row]
        taken[page.site, page.label] += page.saved
        if taken[page.site, page.label] <= TESTED_PER_SITE_AND_LABEL:
            test.append(row)
    rest = [row for row in order if row not in held_out]
    start = [row for row in rest if not truth[row].saved][:START]
    unlabelled = [row for row in rest if truth[row].saved or (mixed and row not in start)]
    return Split(start, in_batches(unlabelled), test)


def read_pages(folder: Folder, data: Path) -> tuple[list[LabelledPage], list[PaperPage], list[Page]]:
    by_id = fill(folder, data)
    with closing(folder.read()) as stored:
        in_corpus = {id for (id,) in stored.execute("SELECT id FROM pages WHERE in_corpus")}
    pages, ours = read_both_ways(folder, list(by_id.keys() & in_corpus))
    truth = [by_id[page.id] for page in ours]
    pages = [page._replace(is_blog=known.label != "no") for page, known in zip(pages, truth, strict=True)]
    return truth, pages, ours


def report(truth: list[LabelledPage], pages: list[PaperPage], splits: list[Split], runs: dict) -> Curves:
    """Print the summary for each test set, and return the curves for both together."""
    for name, sets in (("the labelled pages", {False}), ("the saved sites", {True}), ("both sets", {False, True})):
        masks = [np.array([truth[row].saved in sets for row in split.test]) for split in splits]
        parts = [
            split._replace(test=np.array(split.test)[mask].tolist()) for split, mask in zip(splits, masks, strict=True)
        ]
        curves = curves_of(pages, parts, {method: _only(of_method, masks) for method, of_method in runs.items()})
        print(f"\nTested on {name}")
        show_summary(curves)
    return curves


def _only(runs: list[list[RoundOutcome]], masks: list[np.ndarray]) -> list[list[RoundOutcome]]:
    return [
        [each._replace(predicted=each.predicted[mask]) for each in run] for run, mask in zip(runs, masks, strict=True)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--starts", type=int, default=10)
    parser.add_argument("--mixed", action="store_true", help="the other labelled pages join the batches, unlabelled")
    parser.add_argument("--chart", type=Path)
    arguments = parser.parse_args()
    truth, pages, ours = read_pages(Folder.create(arguments.folder), arguments.data)
    splits = [draw_split(truth, seed, arguments.mixed) for seed in range(arguments.starts)]
    curves = report(truth, pages, splits, run_methods(pages, ours, splits))
    if arguments.chart:
        draw_curves(curves, arguments.chart)


if __name__ == "__main__":
    main()
