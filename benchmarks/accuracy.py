"""The page model's accuracy on sites that it never saw, in the standard folds: see docs/evaluation/model-card.md.

python -m benchmarks.accuracy ../shared/data
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from benchmarks.folds import fold_of
from benchmarks.labelled import ARCHIVES, example_of, labelled_pages, read_all, saved_pages
from benchmarks.stacking import MOST_PER_SITE_AND_LABEL, train_without
from blogtrawl.models.detector.features.vectors import Example, vectorise
from blogtrawl.models.detector.model import PageModel
from blogtrawl.models.heuristic import detect
from blogtrawl.models.numeric.folds import FOLDS
from blogtrawl.storage.records import Judgement

LEAST_PAGES = 25  # a smaller group is counted among "other"
BANDS = (0, 0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98, 1)


class Page(NamedTuple):
    example: Example
    addressless: Example
    saved: bool
    genre: str
    lang: str
    seconds: float


class Result(NamedTuple):
    example: Example
    judgement: Judgement

    @property
    def is_right(self) -> bool:
        return self.example.label == self.judgement.label


def read_pages(data: Path) -> list[Page]:
    shipped = PageModel.load()
    pages = []
    saved = [saved_pages(data, MOST_PER_SITE_AND_LABEL, name) for name in ARCHIVES]
    for page, reading in read_all(chain(labelled_pages(data), *saved)):
        verdict = detect(reading)
        start = time.process_time()
        shipped.judge(reading, verdict)
        seconds = time.process_time() - start
        example = example_of(page, reading)
        reading.url = reading.base = "http://unknown.invalid/page.html"
        addressless = msgspec.structs.replace(example, vector=vectorise(reading, detect(reading)))
        pages.append(Page(example, addressless, page.saved, page.genre, reading.content.lang or "other", seconds))
    return pages


def summary(results: Sequence[Result]) -> str:
    pairs = [(result.example.label, result.judgement.label) for result in results]
    found, false, missed = map(pairs.count, [("blog", "blog"), ("non-blog", "blog"), ("blog", "non-blog")])
    line = (
        f"{len(pairs):6,} pages  accuracy {1 - (false + missed) / len(pairs):6.2%}  false {false:3}  missed {missed:3}"
    )
    if not found:
        return line
    f1 = 2 * found / (2 * found + false + missed)
    return f"{line}  precision {found / (found + false):.3f}  recall {found / (found + missed):.3f}  F1 {f1:.3f}"


def interval(results: Sequence[Result]) -> str:
    """Of the accuracy, by resampling whole sites."""
    sites = defaultdict(lambda: np.zeros(2))
    for result in results:
        sites[result.example.site] += result.is_right, 1
    counts = np.array(list(sites.values()))
    random = np.random.default_rng(0)
    totals = np.array([random.choice(counts, len(counts)).sum(axis=0) for _ in range(2000)])
    return "{:.1%} to {:.1%}".format(*np.quantile(totals[:, 0] / totals[:, 1], [0.025, 0.975]))


def agreement(results: Sequence[Result], field: str) -> str:
    known = [result for result in results if getattr(result.example, field)]
    right = sum(getattr(result.example, field) == getattr(result.judgement, field) for result in known)
    return f"{field} {right / len(known):.1%} of {len(known):,}"


def print_groups(names: Sequence[str], results: Sequence[Result]) -> None:
    groups = defaultdict(list)
    for name, result in zip(names, results, strict=True):
        groups[name if names.count(name) >= LEAST_PAGES else "other"].append(result)
    for name, group in sorted(groups.items(), key=lambda item: -len(item[1])):
        print(f"  {name:14}{summary(group)}")


def print_calibration(results: Sequence[Result]) -> None:
    scores = np.array([result.judgement.score for result in results])
    blogs = np.array([result.example.label == "blog" for result in results])
    bands = np.digitize(scores, BANDS[1:-1])
    error = 0.0
    for band in np.unique(bands):
        inside = bands == band
        said, seen = scores[inside].mean(), blogs[inside].mean()
        error += abs(said - seen) * inside.mean()
        print(f"  {BANDS[band]} to {BANDS[band + 1]}: {inside.sum():,} pages, mean score {said:.3f}, blogs {seen:.3f}")
    print(f"  expected calibration error {error:.3f}, Brier score {np.mean((scores - blogs) ** 2):.3f}")


def report_alone(name: str, pages: Sequence[Page], judge: Callable[[Example], Result]) -> list[Result]:
    results = [judge(page.example) for page in pages]
    print(f"\n{name}\n  {summary(results)}\n  95% interval {interval(results)}")
    print(f"  {agreement(results, 'kind')}, {agreement(results, 'author_type')}")
    print(f"  with no address: {summary([judge(page.addressless) for page in pages])}")
    print(f"  CPU per page {1000 * np.mean([page.seconds for page in pages]):.3f} ms\nby genre")
    print_groups([page.genre for page in pages], results)
    print("by the language detected")
    print_groups([page.lang for page in pages], results)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    arguments = parser.parse_args()
    pages = read_pages(arguments.data)
    models = [train_without(fold, [page.example for page in pages]) for fold in range(FOLDS)]

    def judge(example: Example) -> Result:
        return Result(example, models[fold_of(example.site)].judge_vector(example.vector))

    results = report_alone("Labelled pages", [page for page in pages if not page.saved], judge)
    results += report_alone("Saved sites", [page for page in pages if page.saved], judge)
    print("\nCalibration on both")
    print_calibration(results)
    print(f"  flagged as spam: {sum(result.judgement.spam > 0.5 for result in results)}")


if __name__ == "__main__":
    main()
