"""Score exported Markdown against the Markdown that known posts were written in.

    blogtrawl export CRAWL --unit entries --text markdown -o entries.jsonl
    python -m benchmarks.markdown GOLD.jsonl entries.jsonl [--faults]

A post is the same if both parse to the same blocks, in the same lists and quotations, with the same characters, links
and styles. Engines make quotation marks and dashes typographic, which is undone on both sides.
"""

import argparse
import json
import re
from collections import defaultdict
from itertools import groupby, zip_longest
from pathlib import Path

from benchmarks.parsed_markdown import parse
from blogtrawl.models.urls.normalise import fold, normalise

_PLAIN_SIGNS = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-", "…": "...", "\xa0": " "})


def blocks_of(markdown: str) -> list[tuple]:
    return [
        (block.kind, block.detail, block.nests, _runs(block.content, block.kind == "code")) for block in parse(markdown)
    ]


def _runs(characters: list, is_code: bool) -> list[tuple[str, frozenset]]:
    runs = [("".join(each for each, _ in run), marks) for marks, run in groupby(characters, lambda pair: pair[1])]
    if is_code:
        return runs
    return [(re.sub(r"([ -])\1+", r"\1", text.translate(_PLAIN_SIGNS)), marks) for text, marks in runs]


def _by_address(path: Path) -> dict[str, dict]:
    return {fold(normalise(row["url"])): row for row in map(json.loads, path.read_bytes().splitlines())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("gold", type=Path)
    parser.add_argument("entries", type=Path)
    parser.add_argument("--faults", action="store_true", help="show the first block that differs in each post")
    arguments = parser.parse_args()
    entries, marks = _by_address(arguments.entries), defaultdict(list)
    for address, post in _by_address(arguments.gold).items():
        wanted, got = blocks_of(post["markdown"]), blocks_of(entries.get(address, {}).get("text", ""))
        for group in ("all", post["engine"], post["kind"]):
            marks[group].append(wanted == got)
        if arguments.faults and wanted != got:
            pair = next(pair for pair in zip_longest(wanted, got) if pair[0] != pair[1])
            print(post["engine"], post["kind"], post["url"], *(f"\n    {block}" for block in pair))
    for group, same in sorted(marks.items()):
        print(f"{group:<28}{sum(same):>5} of {len(same):<5}{sum(same) / len(same):.1%}")


if __name__ == "__main__":
    main()
