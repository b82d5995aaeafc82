"""Plant copies and near misses among a crawl's real entries, and see which an export marks.

    python -m benchmarks.copies CRAWL [--planted N] [--seed N] [--pairs]

The planted posts are web pages under three themes, imported into a second folder that is exported with CRAWL.
--pairs prints the marks among the real entries, for reading.
"""

import argparse
import html
import json
import random
import tempfile
from collections import Counter, defaultdict
from datetime import date, timedelta
from pathlib import Path
from typing import NamedTuple

import blogtrawl
from blogtrawl.crawler.actions.importing import import_documents
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.storage.export.records import EntryRecord
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import Document

SITES = 60
LONG = 50  # words
COPIES = ("re-templated", "new intro", "cut by a tenth")
NEAR_MISSES = ("quotes half", "quoted in full", "same boilerplate", "same formula")
THEMES = (
    '<article><h1>{title}</h1><time>{day}</time><div class="entry-content">{body}</div></article>',
    '<div class="post"><h2 class="post-title">{title}</h2><span class="date">{day}</span>'
    '<div class="post-body">{body}<p>Thanks for reading {site}. Get each new post by mail.</p></div></div>',
    '<main><header><h1>{title}</h1><time>{day}</time></header><section class="content">{body}</section></main>',
)
QUOTES = str.maketrans({"’": "'", "'": "’", "“": '"', "”": '"', "—": " - "})


class Plant(NamedTuple):
    kind: str
    source: EntryRecord
    document: Document


class Planter:
    def __init__(self, entries: list[EntryRecord], seed: int) -> None:
        self.random = random.Random(seed)
        words = (word for entry in self.random.sample(entries, 200) for word in entry.text.split()[:200])
        self._words = [word for word in words if word.isascii() and word.isalpha()]
        self._boilerplate, self._formula = self._prose(120), self._prose(150).split()

    def plant(self, number: int, source: EntryRecord) -> Plant:
        kind = self.random.choice(COPIES * 3 + NEAR_MISSES)
        keeps_title = kind in COPIES and self.random.random() < 0.7
        title = source.title if keeps_title and source.title else self._prose(5)
        lines = self._text(kind, source.text, source.words).translate(QUOTES).split("\n")
        body = "".join(f"<p>{html.escape(line)}</p>" for line in lines if line)
        site, head = f"planted-{number % SITES}.org", ""
        day = date.fromisoformat((source.published or "2020-01-01")[:10])
        match self.random.choice(("later", "later", "canonical", "credit")) if kind in COPIES else "later":
            case "canonical":
                head = f'<link rel="canonical" href="{source.url}">'
            case "credit":
                body += f'<p>Originally published at <a href="{source.url}">{source.site}</a>.</p>'
            case _:
                day += timedelta(self.random.randint(2, 400))
        page = THEMES[number % len(THEMES)].format(title=html.escape(title), day=day, body=body, site=site)
        head += f'<meta charset="utf-8"><meta name="generator" content="WordPress"><title>{html.escape(title)}</title>'
        url = f"https://{site}/{day:%Y/%m/%d}/post-{number}/"
        return Plant(kind, source, Document(url, f"<!doctype html>{head}{page}".encode(), [], 1.9e9))

    def _text(self, kind: str, text: str, words: int) -> str:
        tenth = len(text) // 10
        at = self.random.choice((0, len(text) // 2, len(text) - tenth))
        match kind:
            case "new intro":
                return f"{self._prose(self.random.randint(15, 50))}\n{text}"
            case "cut by a tenth":
                return text[:at] + text[at + tenth :]
            case "quotes half":
                return f"{self._prose(10 + words // 4)}\n{text[: len(text) // 2]}"
            case "quoted in full":
                return f"{self._prose(20 + words)}\n{text}\n{self._prose(20 + words // 2)}"
            case "same boilerplate":
                return f"{self._prose(self.random.randint(20, 100))}\n{self._boilerplate}"
            case "same formula":
                return " ".join(word if at % 40 else self._prose(1) for at, word in enumerate(self._formula))
        return text

    def _prose(self, words: int) -> str:
        return " ".join(self.random.choices(self._words, k=words)) + "."


def score(plants: list[Plant], records: list[EntryRecord]) -> dict[str, object]:
    """Some real blogs have a post twice, so an original is right if it is on the source's site and has its title."""
    by_url, by_id = {each.url: each for each in records}, {each.id: each for each in records}
    sources = {document.url: source for kind, source, document in plants if kind in COPIES}
    originals = {each.duplicate_of for each in records}

    def origin(entry: EntryRecord) -> tuple[str, str | None]:
        entry = sources.get(entry.url, entry)
        return entry.site, entry.title

    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for kind, source, document in plants:
        tally = counts[kind if kind in NEAR_MISSES or source.words >= LONG else f"copies of under {LONG} words"]
        if not (planted := by_url.get(document.url)):
            tally["not exported"] += 1
            continue
        tally["planted"] += 1
        if planted.duplicate_of:
            is_right = origin(by_id[planted.duplicate_of]) == origin(planted)
            tally["found" if is_right else "wrongly marked"] += 1
        elif planted.id in originals:
            is_right = kind in COPIES and by_id[source.id].duplicate_of == planted.id
            tally["found, but taken for the original" if is_right else "wrongly taken for an original"] += 1
    return {kind: dict(+counts[kind]) for kind in sorted(counts)}


def print_pairs(entries: list[EntryRecord]) -> None:
    by_id = {entry.id: entry for entry in entries}
    for entry in entries:
        for each in (entry, by_id.get(entry.duplicate_of)) if entry.duplicate_of else ():
            print(each and f"{each.url} {each.published} {each.words} {each.title!r} {each.text[:120]!r}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("crawl", type=Path)
    parser.add_argument("--planted", type=int, default=1300)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--pairs", action="store_true")
    arguments = parser.parse_args()
    everything = blogtrawl.Filters(include_opted_out=True, include_noindex=True)
    entries = sorted(blogtrawl.entries(arguments.crawl, everything), key=lambda entry: entry.id)
    if arguments.pairs:
        print_pairs(entries)
        return
    planter = Planter(entries, arguments.seed)
    plants = [planter.plant(*each) for each in enumerate(planter.random.sample(entries, arguments.planted))]
    with tempfile.TemporaryDirectory() as work:
        documents = [plant.document for plant in plants]
        import_documents(Folder.create(work), documents, Settings(detector="heuristic", processes=1))
        records = list(blogtrawl.entries([arguments.crawl, work], everything))
    real = {"entries": len(entries), "marked": sum(bool(entry.duplicate_of) for entry in entries)}
    print(json.dumps({"real": real} | score(plants, records), indent=1))


if __name__ == "__main__":
    main()
