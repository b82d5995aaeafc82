"""Rebuild the shipped model and its starter set from the data folder.

python -m benchmarks.build_model ../shared/data
python -m benchmarks.build_model ../shared/data --without-fold 0 --output fold-0.npz
"""

import argparse
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from benchmarks.folds import fold_of
from benchmarks.labelled import LabelledPage, labelled_pages, saved_pages
from blogtrawl.models.detector.examples import STARTER, save_examples
from blogtrawl.models.detector.features.vectors import Example, vectorise
from blogtrawl.models.detector.model import SHIPPED, PageModel
from blogtrawl.models.detector.training import train
from blogtrawl.models.heuristic import detect
from blogtrawl.models.numeric.folds import FOLDS
from blogtrawl.models.reading.page import Reading, read_page
from blogtrawl.storage.records import Refused

MOST_PER_SITE_AND_LABEL = 10
# A saved site's genre is the whole site's. A group's or an academic's blog may be of either type.
AUTHOR_TYPES = {"personal": "personal", "portfolio": "personal", "group": None, "academic": None}


def read_all(pages: Iterable[LabelledPage]) -> Iterator[tuple[LabelledPage, Reading]]:
    for page in pages:
        try:
            yield page, read_page(page.document)
        except Refused as refusal:
            print(f"left out {page.document.url}: {refusal}", file=sys.stderr)


def training_pages(data: Path) -> Iterator[tuple[LabelledPage, Reading]]:
    return read_all(chain(labelled_pages(data), saved_pages(data, MOST_PER_SITE_AND_LABEL)))


def example_of(page: LabelledPage, reading: Reading) -> Example:
    vector = vectorise(reading, detect(reading))
    if page.label == "no":
        return Example(vector, page.site, "non-blog")
    return Example(vector, page.site, "blog", page.label, AUTHOR_TYPES.get(page.genre, "organisation"))


def train_without(fold: int, examples: Sequence[Example]) -> PageModel:
    return train([example for example in examples if fold_of(example.site) != fold], f"without-fold-{fold}")


def cross_validate(examples: Sequence[Example]) -> dict[str, float]:
    models = [train_without(fold, examples) for fold in range(FOLDS)]
    pairs = [(each.label, models[fold_of(each.site)].judge_vector(each.vector).label) for each in examples]
    found, wrong = pairs.count(("blog", "blog")), sum(truth != label for truth, label in pairs)
    return {"accuracy": round(1 - wrong / len(pairs), 4), "f1": round(2 * found / (2 * found + wrong), 4)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--without-fold", type=int, choices=range(FOLDS), help="leave this fold's sites out")
    parser.add_argument("--output", type=Path, help="write the model here, and leave the package's files alone")
    arguments = parser.parse_args()
    if arguments.without_fold is not None and arguments.output is None:
        parser.error("--without-fold needs --output")

    examples = [example_of(page, reading) for page, reading in training_pages(arguments.data)]
    if arguments.without_fold is None:
        model = train(examples, "shipped")
        model.version += f"-{zlib.crc32(model.network.hidden.tobytes()):08x}"
        model.scores = cross_validate(examples)
    else:
        model = train_without(arguments.without_fold, examples)
    model.save(arguments.output or SHIPPED)
    if arguments.output is None:
        save_examples(STARTER, examples)
    print(f"{model.version}: {len(examples):,} pages, {model.scores}")


if __name__ == "__main__":
    main()
