"""Score a post's publication date and its language.

    mkdir sites && tar -xf DATA/sites.tar.xz -C sites
    python -m benchmarks.dates DATA sites

Dates are compared with posts-gold.jsonl (exactly) and with the saved sites' feeds (within a day, for time zones).
The rules were developed on the sites of folds 0 to 2, so folds 3 and 4 are reported apart.
"""

import argparse
import csv
import json
from collections import defaultdict
from collections.abc import Container, Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path
from urllib.parse import unquote, urlsplit

from benchmarks.folds import fold_of
from benchmarks.labelled import labelled_pages
from blogtrawl.models.formats.listings import read_listing
from blogtrawl.models.reading.page import read_page
from blogtrawl.models.text.language import language_code
from blogtrawl.storage.records import Document, Entry, Refused

DEVELOPMENT_FOLDS = 3
POSTS_PER_SITE = 20

Outcomes = dict[str, list[str]]
Rows = dict[str, dict[str, str]]


def part_of(site: str) -> str:
    return "development" if fold_of(site) < DEVELOPMENT_FOLDS else "held out"


def outcome(found: str | None, wanted: str, days: int = 0) -> str:
    if found is None:
        return "null"
    apart = abs(date.fromisoformat(found[:10]) - date.fromisoformat(wanted[:10])).days
    return "right" if apart <= days else "wrong"


def against_gold(data: Path) -> Outcomes:
    with (data / "posts-gold.jsonl").open(encoding="utf-8") as lines:
        gold = {post["url"]: post["date"] for post in map(json.loads, lines)}
    outcomes = defaultdict(list)
    for page in labelled_pages(data):
        if wanted := gold.get(page.document.url):
            result = outcome(read_page(page.document).content.published, wanted)
            for group in ("all", part_of(page.site)):
                outcomes[group].append(result)
    return outcomes


def against_feeds(sites: Path, rows: Rows) -> Outcomes:
    outcomes = defaultdict(list)
    for host in sorted((sites / "www").iterdir()):
        dates = {file: item.published for file, item in feed_items(host, rows) if item.published}
        for file, wanted in sorted(dates.items())[:POSTS_PER_SITE]:
            result = outcome(read_page(saved(sites / "www", file)).content.published, wanted, days=1)
            for group in ("all", part_of(host.name), f"in {rows[file]['lang']}"):
                outcomes[group].append(result)
    return outcomes


def feed_items(host: Path, rows: Rows) -> Iterator[tuple[str, Entry]]:
    """Each saved post that a feed of the host lists, with the feed's item for it."""
    for _, entry in feed_entries(host, rows):
        stem = host.name + unquote(urlsplit(entry.url or "").path)
        for name in (stem, stem.rstrip("/") + "/index.html", stem + ".html"):
            if name in rows and rows[name]["label"] == "post":
                yield name, entry


def feed_entries(host: Path, pages: Container[str]) -> Iterator[tuple[str, Entry]]:
    """The entries of the host's feeds, each with its feed's file. Any file that is not a page may be a feed."""
    for path in sorted(host.rglob("*")):
        file = path.relative_to(host.parent).as_posix()
        if file not in pages and path.is_file() and path.suffix != ".gz":
            with suppress(Refused):
                listing = read_listing(saved(host.parent, file))
                yield from ((file, entry) for entry in (listing.entries if listing else ()))


def against_site_language(sites: Path, rows: Rows) -> Outcomes:
    posts = defaultdict(list)
    for file, row in sorted(rows.items()):
        if row["label"] == "post":
            posts[file.partition("/")[0]].append(file)
    outcomes = defaultdict(list)
    for files in posts.values():
        for file in files[:POSTS_PER_SITE]:
            reading = read_page(saved(sites / "www", file))
            for group, found in (("detected", reading.content.lang), ("declared", language_code(reading.html_lang))):
                outcomes[group].append("null" if found is None else "right" if found == rows[file]["lang"] else "wrong")
    return outcomes


def labels_of(sites: Path) -> Rows:
    with (sites / "labels.tsv").open(encoding="utf-8") as table:
        return {row["file"]: row for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)}


def saved(www: Path, file: str) -> Document:
    return Document("http://" + file.removesuffix("index.html"), (www / file).read_bytes())


def report(title: str, outcomes: Outcomes) -> None:
    print(f"\n{title:<32}posts   right  wrong   null")
    for group, results in sorted(outcomes.items()):
        share = results.count("right") / len(results)
        print(f"  {group:<30}{len(results):>5}{share:>8.1%}{results.count('wrong'):>7}{results.count('null'):>7}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder with pages.tsv and posts-gold.jsonl")
    parser.add_argument("sites", type=Path, help="sites.tar.xz, unpacked")
    arguments = parser.parse_args()
    rows = labels_of(arguments.sites)
    report("Date, against posts-gold.jsonl", against_gold(arguments.data))
    report("Date, against feeds", against_feeds(arguments.sites, rows))
    report("Language, against the site's", against_site_language(arguments.sites, rows))


if __name__ == "__main__":
    main()
