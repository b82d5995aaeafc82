"""Rebuild the pages that `reproduce` reads, from the data folder: the labelled pages, and saved sites without labels.

python -m benchmarks.build_paper_pages ../shared/data
"""

import argparse
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from benchmarks.labelled import labelled_pages, read_all, saved_pages
from blogtrawl.models.heuristic import detect
from blogtrawl.models.numeric.arrays import Arrays, save_arrays
from blogtrawl.models.paper.attributes import observe
from blogtrawl.models.paper.pages import KEPT_TERMS, PACKAGED, PaperPage

MOST_PER_SITE_AND_LABEL = 50


def save_pages(pages: Sequence[PaperPage], path: Path) -> None:
    """Keep, of all terms, the few that most labelled pages hold, whatever their label: the term lists are of those."""
    labelled_terms = np.concatenate([page.observation.terms for page in pages if page.is_blog is not None])
    vocabulary = np.sort(np.argsort(-np.bincount(labelled_terms), kind="stable")[:KEPT_TERMS]).astype(np.uint32)
    counts = np.zeros((3, len(pages), len(vocabulary)), dtype=np.uint8)
    for row, page in enumerate(pages):
        seen = page.observation
        # Only labelled pages teach term lists; of the others, presence in the text is all that is read.
        text = seen.terms if page.is_blog is None else seen.terms.repeat(seen.counts)
        for part, terms in enumerate((seen.first_lines, seen.last_lines, text)):
            places = np.searchsorted(vocabulary, terms[np.isin(terms, vocabulary)])
            counts[part, row] = np.bincount(places, minlength=len(vocabulary)).clip(max=255)
    arrays: Arrays = {
        "vocabulary": vocabulary,
        "counts": counts,
        "sites": np.array([page.site.encode() for page in pages]),
        "hosts": np.array([page.observation.host.encode() for page in pages]),
        "measures": np.array([page.observation.measures for page in pages], np.int32),
        "heuristic": np.array([page.heuristic for page in pages]),
        "labels": np.array([-1 if page.is_blog is None else page.is_blog for page in pages], np.int8),
    }
    save_arrays(path, arrays)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    pages = [
        PaperPage(
            page.site, observe(reading), detect(reading).label == "blog", None if page.saved else page.label != "no"
        )
        for page, reading in read_all(chain(labelled_pages(data), saved_pages(data, MOST_PER_SITE_AND_LABEL)))
    ]
    save_pages(pages, PACKAGED)
    print(f"{len(pages):,} pages in {PACKAGED.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
