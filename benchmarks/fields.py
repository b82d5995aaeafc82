"""Score a post's title, date, authors and tags against its feed, which is hidden from the reader.

    python -m benchmarks.fields sites more-sites

Each argument is an unpacked archive of saved sites. A blog's posts are read alone, and then with the template that they
teach. The rules were developed on the sites of folds 0 to 2, so folds 3 and 4 are reported apart.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

from benchmarks.dates import Outcomes, Rows, feed_items, labels_of, outcome, part_of, report, saved
from blogtrawl.models.reading.fields.words import folded
from blogtrawl.models.reading.page import read_page
from blogtrawl.models.reading.templates.template import Template
from blogtrawl.storage.records import Content, Entry

POSTS_PER_SITE = 25
MOST_IN_FEED = 15  # of those


def sample(host: Path, rows: Rows) -> list[tuple[Content, Entry | None]]:
    items = dict(feed_items(host, rows))
    posts = [file for file, row in rows.items() if row["label"] == "post" and file.startswith(host.name + "/")]
    posts.sort(key=lambda file: crc32(file.encode()))
    in_feed = [file for file in posts if file in items][:MOST_IN_FEED]
    files = list(dict.fromkeys(in_feed + posts))[:POSTS_PER_SITE]
    return [(read_page(saved(host.parent, file)).content, items.get(file)) for file in files]


def marks(post: Content, item: Entry | None) -> Iterator[tuple[str, str]]:
    yield "has an author", mark(post.author, True)
    if item is None:
        return
    if item.title:
        yield "title", mark(post.title, folded(post.title or "") == folded(item.title))
    if item.published:
        yield "date", outcome(post.published, item.published, days=1)
    if item.authors:
        yield "authors", mark(post.authors, spellings(post.authors) == spellings(item.authors))
    if item.tags:
        yield "all tags", mark(post.tags, spellings(post.tags) >= spellings(item.tags))
        yield "no other tags", mark(True, spellings(post.tags) <= spellings(item.tags))


def mark(found: object, is_right: bool) -> str:
    if not found:
        return "null"
    return "right" if is_right else "wrong"


def spellings(values: list[str]) -> set[str]:
    return set(map(folded, values))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("archives", type=Path, nargs="+", help="sites.tar.xz or more-sites.tar.xz, unpacked")
    tables: dict[str, Outcomes] = defaultdict(lambda: defaultdict(list))
    for archive in parser.parse_args().archives:
        rows = labels_of(archive)
        for host in sorted((archive / "www").iterdir()):
            posts = sample(host, rows)
            templates = {"alone": Template(), "with the blog": Template([(post, None) for post, _ in posts])}
            for how, template in templates.items():
                for post, item in posts:
                    for field, result in marks(template.read_post(post), item):
                        tables[f"{part_of(host.name)}, {how}"][field].append(result)
    for title, outcomes in sorted(tables.items()):
        report(title, outcomes)


if __name__ == "__main__":
    main()
