"""Rebuild the pages that `reproduce` reads, from the data folder: the labelled pages, and saved sites without labels.

python -m benchmarks.build_paper_pages ../shared/data
"""

import argparse
from itertools import chain
from pathlib import Path

from benchmarks.build_model import read_all
from benchmarks.labelled import labelled_pages, saved_pages
from blogtrawl.models.heuristic import detect
from blogtrawl.models.paper.attributes import observe
from blogtrawl.models.paper.pages import PACKAGED, PaperPage, save_pages

MOST_PER_SITE_AND_LABEL = 50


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
