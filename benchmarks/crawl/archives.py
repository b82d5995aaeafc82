"""Compare --entries-only with a full crawl, on the blogs of the saved sites that are whole.

    box python -m benchmarks.crawl.archives WORK

The full crawl is kept in WORK for the next run. The rules were tuned on folds 0 to 2.
"""

import argparse
import csv
import os
import shutil
import subprocess
from collections import Counter, defaultdict
from pathlib import Path

import blogtrawl
from benchmarks.crawl.measure import BLOGTRAWL
from benchmarks.dates import part_of
from blogtrawl.models.urls.sites import host_of
from blogtrawl.storage.export.records import EntryRecord


def blog_seeds(box: Path) -> list[str]:
    with (box / "labels.tsv").open(encoding="utf-8") as table:
        rows = csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)
        blogs = {row["file"].partition("/")[0] for row in rows if row["label"] == "post"}
    return [seed for seed in (box / "seeds-whole.txt").read_text().split() if host_of(seed) in blogs]


def crawl(folder: Path, seeds: list[str], *options: str) -> dict[str, list[EntryRecord]]:
    """Each host's entries."""
    settings = ["--scope", "seeds", "--delay", "0", "--allow-private", "--no-workers", *options]
    subprocess.run([*BLOGTRAWL, "crawl", str(folder), *seeds, *settings], check=True, capture_output=True)
    entries = defaultdict(list)
    for entry in blogtrawl.entries(folder):
        entries[host_of(entry.page_url)].append(entry)
    return entries


def kept(full: list[EntryRecord], short: list[EntryRecord]) -> int:
    """A post with several addresses may have been fetched under another."""
    ids, texts = {entry.id for entry in short}, {entry.text for entry in short}
    return sum(entry.id in ids or entry.text in texts for entry in full)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("work", type=Path)
    work, log = parser.parse_args().work, Path(os.environ["WEBBOX_LOG"])
    seeds = blog_seeds(Path(os.environ["WEBBOX"]))
    full = crawl(work / "full", seeds)
    before = len(log.read_text().splitlines())
    shutil.rmtree(work / "entries-only", ignore_errors=True)
    short = crawl(work / "entries-only", seeds, "--entries-only")
    asked = [line.split("\t")[1:3] for line in log.read_text().splitlines()[before:]]
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for host in map(host_of, seeds):
        statuses = [status for url, status in asked if host_of(url) == host]
        counts = Counter(blogs=1, full=len(full[host]), kept=kept(full[host], short[host]), entries=len(short[host]))
        counts.update(requests=len(statuses), missing=statuses.count("404"))
        for group in ("all", part_of(host)):
            totals[group] += counts
    for group, sums in sorted(totals.items()):
        share, rate = sums["kept"] / sums["full"], sums["entries"] / sums["requests"]
        print(f"{group}: {share:.1%} of the entries, at {rate:.3f} a request; {dict(sums)}")


if __name__ == "__main__":
    main()
