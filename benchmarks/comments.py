"""How well comments are read.

    python -m benchmarks.comments known GOLD COMMENTS
    python -m benchmarks.comments real DATA [--set-aside] [--sample N]

`known` scores an export of comments, made with --real-names, against wordpress-box's $GOLD. `real` compares the number
found with the number stated, on the labelled posts and on up to 20 posts of each saved site, and lists the sites that
differ. It takes the sites that the rules were written from, or else the third that was set aside.
"""

import argparse
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from benchmarks.folds import is_set_aside
from benchmarks.labelled import ARCHIVES, labelled_pages, read_all, saved_pages
from blogtrawl.models.reading.blocks.plain import plain_text

POSTS_OF_A_SITE = 20
# WordPress curls quotes, and turns some signs into others.
_TYPOGRAPHY = re.compile(r"[\"'‘’“”′″–—…×.x-]|\s")


def known(gold: Path, export: Path) -> None:
    found = defaultdict(list)
    for record in _lines(export):
        found[record["entry_url"]].append(record)
    right: Counter[str] = Counter()
    total = 0
    for post in _lines(gold):
        records, matched = found[post["url"]], []
        for comment in post["comments"]:
            alike = [each for each in records if _plain(each["text"]) == _plain(comment["text"])]
            matched.append(min(alike, key=lambda each: each["author"] != comment["author"], default=None))
        total += len(matched)
        for comment, record in zip(post["comments"], matched, strict=True):
            if record:
                parent = None if comment["parent"] is None else (matched[comment["parent"]] or {"id": ""})["id"]
                fields = {
                    "writer": record["author"] == comment["author"],
                    "date": (record["published"] or "")[:19] == comment["date"][:19],
                    "parent": record["parent_id"] == parent,
                }
                right.update(["text", *filter(fields.get, fields), *["all four"] * all(fields.values())])
    print(f"{total:,} known, {sum(map(len, found.values())):,} exported. Right: {dict(right)}")


def real(data: Path, set_aside: bool, sample: int) -> None:
    saved = (saved_pages(data, POSTS_OF_A_SITE, name) for name in ARCHIVES)
    pages = (each for each in chain(labelled_pages(data), *saved) if each.label == "post")
    counts, comments = defaultdict(list), defaultdict(list)
    for page, reading in read_all(each for each in pages if is_set_aside(each.site) == set_aside):
        content = reading.content
        comments[page.site] += [(reading.url, comment) for comment in content.comments]
        if content.comments_claimed or (content.comments and content.comments_claimed is not None):
            found = len(content.comments), sum(not comment.is_pingback for comment in content.comments)
            counts[page.site].append(
                (content.comments_claimed in found, content.comments_claimed, found[0], reading.url)
            )
    for posts in counts.values():
        if wrong := [post for post in posts if not post[0]]:
            pairs = [post[1:3] for post in wrong[:6]]
            print(f"{len(wrong)} of {len(posts)} differ, stated and found {pairs}: {wrong[0][3]}")
    agreed = [post[0] for posts in counts.values() for post in posts]
    print(f"{sum(agreed)} of {len(agreed)} posts agree, on {len(counts)} sites.")
    chance, sites = random.Random(0), [site for site in comments if comments[site]]
    print(f"{sum(map(len, comments.values())):,} comments on {len(sites)} sites.")
    for site in chance.sample(sites, min(sample, len(sites))):
        url, comment = chance.choice(comments[site])
        print(json.dumps([url, comment.author, comment.published, plain_text(comment.blocks)], ensure_ascii=False))


def _lines(path: Path) -> Iterator[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def _plain(text: str) -> str:
    return _TYPOGRAPHY.sub("", text)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=("known", "real"))
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--set-aside", action="store_true")
    parser.add_argument("--sample", type=int, default=0, help="print one comment of so many sites")
    given = parser.parse_args()
    if given.part == "known":
        known(*given.paths)
    else:
        real(given.paths[0], given.set_aside, given.sample)
