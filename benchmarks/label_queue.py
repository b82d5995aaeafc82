"""How many wrong labels do 100 answers remove, when the dashboard's queue chooses the pages and when chance does?

python -m benchmarks.label_queue ../shared/data

Each standard fold stands for one crawl, judged by a model that never saw its sites. The data's labels play the user.
"""

import argparse
import random
import sqlite3
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from msgspec.structs import replace

from benchmarks.folds import fold_of
from benchmarks.labelled import example_of, labelled_pages, read_all, saved_pages
from blogtrawl.crawler.actions.reviewing import queue
from blogtrawl.crawler.actions.reviewing.desk import HANDFUL
from blogtrawl.models.detector.examples import load_examples
from blogtrawl.models.detector.features.vectors import Example
from blogtrawl.models.detector.model import PageModel
from blogtrawl.models.detector.training import train
from blogtrawl.models.heuristic import detect
from blogtrawl.models.learning.agreement import USER_WEIGHT
from blogtrawl.models.numeric.folds import FOLDS
from blogtrawl.storage.ids import name_id
from blogtrawl.storage.records import Judgement, Verdict

LABELS = 100
MOST_PER_SITE_AND_LABEL = 40

# The columns that the queue reads.
_TABLE = """CREATE TABLE pages (
    seq INTEGER PRIMARY KEY, id, site_id, score, model_label, heuristic_label, promising, in_corpus, user_label,
    label_source AS (iif(user_label IS NULL, 'model', 'user')),
    withheld AS (NULL)
)"""


class Page(NamedTuple):
    example: Example
    verdict: Verdict


class Removed(NamedTuple):
    by_answers: float  # the asked pages that had been wrong
    with_training: float  # all errors that are gone, less new ones, after one model has learned from the answers


def read_crawls(data: Path) -> list[list[Page]]:
    crawls: list[list[Page]] = [[] for _ in range(FOLDS)]
    for page, reading in read_all(chain(labelled_pages(data), saved_pages(data, MOST_PER_SITE_AND_LABEL))):
        crawls[fold_of(page.site)].append(Page(example_of(page, reading), detect(reading)))
    for crawl in crawls:
        random.Random(0).shuffle(crawl)
    return crawls


def judge(model: PageModel, crawl: Sequence[Page]) -> list[Judgement]:
    return [model.judge_vector(page.example.vector) for page in crawl]


def wrong(crawl: Sequence[Page], judgements: Sequence[Judgement]) -> set[int]:
    return {number for number, page in enumerate(crawl) if judgements[number].label != page.example.label}


def ask(
    choose: Callable[..., list[int]], crawl: Sequence[Page], judgements: Sequence[Judgement], seed: int
) -> set[int]:
    """The pages that the dashboard would put up, a handful at a time."""
    stored = sqlite3.connect(":memory:")
    stored.execute(_TABLE)
    for number, ((example, verdict), judged) in enumerate(zip(crawl, judgements, strict=True)):
        row = (number, name_id(example.site), judged.score, judged.label, verdict.label, verdict.promising)
        stored.execute("INSERT INTO pages VALUES (NULL, ?, ?, ?, ?, ?, ?, 1, NULL)", row)
    pages: set[int] = set()
    chance = random.Random(seed)
    while len(pages) < LABELS:
        by_site = Counter(name_id(crawl[number].example.site) for number in pages)
        pages.update(choose(stored, queue.Asked(pages, by_site), HANDFUL, chance))
    return pages


def errors_removed(starter: list[Example], crawl: Sequence[Page], before: set[int], asked: set[int]) -> Removed:
    # A key press gives the label alone.
    answers = [replace(crawl[n].example, kind=None, author_type=None, weight=USER_WEIGHT) for n in sorted(asked)]
    after = wrong(crawl, judge(train([*starter, *answers], "taught"), crawl)) - asked
    return Removed(len(before & asked), len(before) - len(after))


def simulate(fold: int, crawl: Sequence[Page], draws: int) -> list[float]:
    starter = [example for example in load_examples() if fold_of(example.site) != fold]
    judgements = judge(train(starter, "untaught"), crawl)
    before = wrong(crawl, judgements)
    queued = errors_removed(starter, crawl, before, ask(queue.doubtful_pages, crawl, judgements, 0))
    drawn = [
        errors_removed(starter, crawl, before, ask(queue.random_pages, crawl, judgements, seed))
        for seed in range(draws)
    ]
    return [len(crawl), len(before), *queued, *map(mean, zip(*drawn, strict=True))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--draws", type=int, default=3, help="random samples for each fold")
    arguments = parser.parse_args()
    print("fold", "pages", "errors", "queue", "+training", "random", "+training", sep="\t")
    rows = []
    for fold, crawl in enumerate(read_crawls(arguments.data)):
        rows.append(simulate(fold, crawl, arguments.draws))
        print(fold, *(f"{value:.0f}" for value in rows[-1]), sep="\t", flush=True)
    print("mean", *(f"{mean(column):.1f}" for column in zip(*rows, strict=True)), sep="\t")


if __name__ == "__main__":
    main()
