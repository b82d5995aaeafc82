"""Score the heuristic, rule by rule, and list every page that is refused as a wall.

python -m benchmarks.heuristic DATA
"""

import argparse
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from benchmarks.labelled import LabelledPage, labelled_pages, saved_pages
from blogtrawl.models.heuristic import detect
from blogtrawl.models.reading.page import read_page
from blogtrawl.models.screening.walls import refuse_walls
from blogtrawl.storage.records import Refused, Verdict

PAGES_PER_SITE_AND_LABEL = 10


def judge(pages: Iterable[LabelledPage]) -> list[tuple[str, Verdict]]:
    results = []
    for page in pages:
        try:
            reading = read_page(page.document)
            results.append((page.label, detect(reading)))
            refuse_walls(reading)
        except Refused as refusal:
            print(f"  refused ({refusal.fate}, labelled {page.label}): {page.document.url}")
    return results


def report(results: list[tuple[str, Verdict]]) -> None:
    blogs = [verdict for label, verdict in results if label != "no"]
    others = [verdict for label, verdict in results if label == "no"]
    called = [(label, verdict) for label, verdict in results if verdict.label == "blog"]
    hits = [(label, verdict) for label, verdict in called if label != "no"]
    errors = len(blogs) + len(called) - 2 * len(hits)
    print(f"  {len(results)} pages, accuracy {1 - errors / len(results):.1%}")
    print(f"  precision {len(hits) / len(called):.2f}, recall {len(hits) / len(blogs):.2f}", end=", ")
    print(f"F1 {2 * len(hits) / (len(called) + len(blogs)):.2f}")
    print(f"  right kind for {sum(label == verdict.kind for label, verdict in hits) / len(hits):.1%} of blogs found")
    for name, verdicts in (("blog pages", blogs), ("other pages", others)):
        print(f"  promising: {sum(verdict.promising for verdict in verdicts) / len(verdicts):.1%} of {name}")
    right = Counter(verdict.rule.partition(":")[0] for _, verdict in hits)
    for rule, count in Counter(verdict.rule.partition(":")[0] for _, verdict in called).most_common():
        print(f"  {rule:<12}{count:>5} called a blog, {right[rule] / count:.0%} rightly")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder with pages.tsv and sites.tar.xz")
    data = parser.parse_args().data
    print("Labelled pages")
    report(judge(labelled_pages(data)))
    print("Saved sites")
    report(judge(saved_pages(data, PAGES_PER_SITE_AND_LABEL)))


if __name__ == "__main__":
    main()
