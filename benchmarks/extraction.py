"""Score the main text of posts and the entries of the saved sites, and time both.

    mkdir sites && tar -xf DATA/sites.tar.xz -C sites
    python -m benchmarks.extraction DATA sites [--peer PYTHON]

PYTHON is an interpreter that has trafilatura, which is then scored and timed on the same posts.
The rules were developed on the sites of folds 0 to 2, so folds 3 and 4 are reported apart.
"""

import argparse
import csv
import json
import pickle
import re
import subprocess
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from benchmarks.dates import feed_entries, outcome, part_of, saved
from benchmarks.labelled import labelled_pages
from blogtrawl.models.reading.links import LinkMemory, read_links
from blogtrawl.models.reading.page import read_page
from blogtrawl.models.urls.normalise import fold, normalise
from blogtrawl.storage.records import Content, Document, Entry

WARM_UP = 10  # posts read before the clock starts, while each extractor loads its tables
PEER = f"""
import pickle, sys, time, trafilatura
pages = pickle.load(sys.stdin.buffer)
def extract(url, body):
    found = trafilatura.bare_extraction(body, url=url, with_metadata=True, include_comments=False)
    return found.text if found else ""
texts = [extract(*page) for page in pages[:{WARM_UP}]]
start = time.process_time()
texts += [extract(*page) for page in pages[{WARM_UP}:]]
pickle.dump((texts, time.process_time() - start), sys.stdout.buffer)
"""

Scores = dict[str, dict[str, list[float]]]  # by group, then by measure


def words(text: str | None) -> list[str]:
    return re.findall(r"\w+", (text or "").lower())


def word_f1(found: str, wanted: str) -> float:
    ours, theirs = Counter(words(found)), Counter(words(wanted))
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total())


def text_scores(text: str, gold: dict) -> Iterator[tuple[str, float]]:
    if gold["text"]:
        yield "word F1", word_f1(text, gold["text"])
    joined = " ".join(words(text))
    for field in ("must", "must_not"):
        for snippet in gold[field] or ():
            yield field, " ".join(words(snippet)) in joined


def score_posts(data: Path, peer: str | None) -> None:
    with (data / "posts-gold.jsonl").open(encoding="utf-8") as lines:
        gold = {post["url"]: post for post in map(json.loads, lines)}
    pages = [page for page in labelled_pages(data) if page.document.url in gold]
    texts = [read_page(page.document).content.text for page in pages[:WARM_UP]]
    start = time.process_time()
    texts += [read_page(page.document).content.text for page in pages[WARM_UP:]]
    results = {"blogtrawl": (texts, time.process_time() - start)}
    if peer:
        sent = pickle.dumps([(page.document.url, page.document.body) for page in pages])
        answer = subprocess.run([peer, "-W", "ignore", "-c", PEER], input=sent, stdout=subprocess.PIPE, check=True)
        results["trafilatura"] = pickle.loads(answer.stdout)
    for name, (texts, seconds) in results.items():
        scores: Scores = defaultdict(lambda: defaultdict(list))
        for page, text in zip(pages, texts, strict=True):
            for measure, score in text_scores(text, gold[page.document.url]):
                for group in ("all", part_of(page.site)):
                    scores[group][measure].append(score)
        report(f"{name}, {seconds / (len(pages) - WARM_UP) * 1000:.2f} ms a post", scores)


def key_of(url: str) -> str:
    """The saved sites serve a.html under the address a, too."""
    return fold(normalise(url) or url).removesuffix(".html")


def feed_items(host: Path, files: list[str]) -> dict[str, Entry]:
    """The dated items of the host's feeds, but for comments."""
    pages = set(files)
    items: dict[str, Entry] = {}
    for feed, entry in feed_entries(host, pages):
        # WordPress keeps a feed of each post's comments, whose items link to a fragment or are titled "By: ...".
        is_comment = "comments" in feed or "#" in (entry.url or "") or (entry.title or "").startswith("By: ")
        if entry.url and entry.published and not is_comment:
            items.setdefault(key_of(entry.url), entry)
    return items


def matches(found: Entry | Content, item: Entry) -> bool:
    is_dated = outcome(found.published, item.published or "", days=1) == "right"
    return is_dated and "".join(words(found.title)).replace("_", "") == "".join(words(item.title)).replace("_", "")


def item_scores(contents: dict[str, Content], items: dict[str, Entry]) -> Iterator[dict[str, float]]:
    listed = defaultdict(list)
    for content in contents.values():
        for entry in content.listed:
            if entry.url:
                listed[key_of(entry.url)].append(entry)
    for key in items.keys() & contents.keys():
        own_page = matches(contents[key], items[key])
        on_index = any(matches(entry, items[key]) for entry in listed[key])
        yield {"found": own_page or on_index, "own page": own_page, "an index": on_index}


def read_site(documents: list[Document]) -> tuple[dict[str, Content], float]:
    """Each page's content, and the CPU time of reading the pages and their links as a crawl does."""
    contents = []
    memory = LinkMemory()
    start = time.process_time()
    for document in documents:
        reading = read_page(document)
        read_links(reading, memory)
        contents.append(reading.content)
    seconds = time.process_time() - start
    return {key_of(document.url): content for document, content in zip(documents, contents, strict=True)}, seconds


def score_entries(sites: Path) -> None:
    rows_by_host = defaultdict(list)
    with (sites / "labels.tsv").open(encoding="utf-8") as table:
        for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE):
            rows_by_host[row["file"].partition("/")[0]].append(row)
    items: Scores = defaultdict(lambda: defaultdict(list))
    lists: Scores = defaultdict(lambda: defaultdict(list))
    seconds = 0.0
    for host, rows in rows_by_host.items():
        files = [row["file"] for row in rows]
        documents = [saved(sites / "www", file) for file in files]
        contents, spent = read_site(documents)
        seconds += spent
        for scores in item_scores(contents, feed_items(sites / "www" / host, files)):
            for group in ("all", part_of(host), f"in {rows[0]['lang']}"):
                for measure, score in scores.items():
                    items[group][measure].append(score)
        for row, document in zip(rows, documents, strict=True):
            if row["label"] != "unsure":
                lists[part_of(host)][row["label"]].append(bool(contents[key_of(document.url)].listed))
    report("Feed items with link, title and date", items)
    report("Pages that list entries, by label", lists)
    print(f"\n{seconds / sum(map(len, rows_by_host.values())) * 1000:.2f} ms a saved page, with its links")


def report(title: str, scores: Scores) -> None:
    print(f"\n{title}")
    for group, measures in sorted(scores.items()):
        cells = (f"{name} {mean(values):.3f} of {len(values):<6}" for name, values in sorted(measures.items()))
        print(f"  {group:<14}", *cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder with pages.tsv and posts-gold.jsonl")
    parser.add_argument("sites", type=Path, help="sites.tar.xz, unpacked")
    parser.add_argument("--peer", metavar="PYTHON", help="an interpreter that has trafilatura")
    arguments = parser.parse_args()
    score_posts(arguments.data, arguments.peer)
    score_entries(arguments.sites)


if __name__ == "__main__":
    main()
