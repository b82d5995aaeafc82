"""Compare a crawl's coverage, and what a `blog` label on whole sites does, with the saved sites' own labels.

python -m benchmarks.coverage CRAWL LABELS.tsv
"""

import argparse
import csv
import shutil
import tempfile
from collections import Counter
from pathlib import Path
from urllib.parse import unquote

from msgspec.structs import asdict

import blogtrawl
from blogtrawl.models.urls.sites import site_of

EVERYTHING = blogtrawl.Filters(include_noindex=True, include_opted_out=True)

Row = dict[str, str]


def file_of(url: str) -> str:
    name = unquote(url).rpartition("://")[2].removeprefix("www.")
    return name.removesuffix("index.html").removesuffix(".html").rstrip("/")


def site_of_row(row: Row) -> str:
    return site_of(f"http://{row['file']}")


def report_coverage(crawl: Path, truth: dict[str, Row]) -> None:
    posts = Counter(site_of_row(row) for row in truth.values() if row["label"] == "post")
    exported = Counter(entry.site for entry in blogtrawl.entries(crawl))
    blogs = {blog.site: blog.coverage for blog in blogtrawl.blogs(crawl)}
    agreeing = sum(coverage.exported == exported[site] for site, coverage in blogs.items())
    print(f"{agreeing} of {len(blogs)} blogs count as exported just what an export of entries holds")
    real = [site for site in blogs if posts[site]]
    short = {site: posts[site] - blogs[site].known for site in real if posts[site] > blogs[site].known}
    print(f"{len(real)} have {sum(posts[site] for site in real):,} saved posts; `known` is too low by {short}")
    worst = max(real, key=lambda site: blogs[site].non_blog / blogs[site].known * (exported[site] < posts[site]))
    print(f"{worst} has {posts[worst]} saved posts: {asdict(blogs[worst])}")
    usual = {entry.id for entry in blogtrawl.entries(crawl)}
    added = (
        entry for entry in blogtrawl.entries(crawl, blogtrawl.Filters(include_listed=True)) if entry.id not in usual
    )
    print("--include-listed adds", Counter(truth.get(file_of(entry.url), {}).get("label") for entry in added))


def report_site_labels(crawl: Path, truth: dict[str, Row]) -> None:
    sites = {site_of_row(row) for row in truth.values() if row["site_kind"] == "blog"}
    with tempfile.TemporaryDirectory() as scratch:
        copy, table = shutil.copytree(crawl, Path(scratch, "crawl")), Path(scratch, "sites.csv")
        before = {page.url: page.kind for page in blogtrawl.pages(copy, EVERYTHING) if page.site in sites}
        table.write_text("".join(f"{site},blog\n" for site in sites))
        blogtrawl.label_table(copy, table)
        after = {page.url: page.kind for page in blogtrawl.pages(copy, EVERYTHING)}
    changes = Counter(
        (truth[file_of(url)]["label"], kind, after[url]) for url, kind in before.items() if file_of(url) in truth
    )
    print(f"With `blog` on {len(sites)} sites:")
    for (label, old, new), count in sorted(changes.items(), key=str):
        print(f"{count:8,}  labelled {label}: {old} -> {new}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("crawl", type=Path)
    parser.add_argument("labels", type=Path)
    arguments = parser.parse_args()
    with arguments.labels.open() as file:
        truth = {file_of(row["file"]): row for row in csv.DictReader(file, delimiter="\t")}
    report_coverage(arguments.crawl, truth)
    report_site_labels(arguments.crawl, truth)


if __name__ == "__main__":
    main()
