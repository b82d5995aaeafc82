"""The data card of a data-set folder, written from its manifest."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

from blogtrawl.storage.export.coverage import explain_coverage
from blogtrawl.storage.export.records import Coverage
from blogtrawl.storage.export.summary import explain

MAX_ROWS = 30
MAIN_LANGUAGE_SHARE = 0.01

_HEADINGS = {"label": "Label", "kind": "Kind of page", "licence": "Licence mark"}
_SOURCES = {
    "user": "given by a user of the crawler",
    "model": "model-labelled",
    "heuristic": "given by the crawler's rules, named in `heuristic.rule`",
}


def render_card(manifest: dict[str, Any]) -> str:
    sections = [_front_matter, _overview, _splits, _contents, _make_up, _coverage, _labels, _selection, _rights]
    if manifest["unit"] == "comments":
        sections = [_front_matter, _overview, _splits, _of_comments, _make_up, _selection, _rights, _commenters]
    return "\n\n".join(block for section in sections for block in section(manifest)) + "\n"


def _front_matter(manifest: dict[str, Any]) -> list[str]:
    languages = [
        code
        for code, count in manifest["counts"]["lang"].items()
        if code != "none" and count >= MAIN_LANGUAGE_SHARE * manifest["records"]
    ]
    # JSON is YAML, and it keeps Norwegian ("no") a string. `datasets` refuses a split that has no file.
    lines = [
        f"language: {json.dumps(languages)}",
        "tags: [blogs]",
        "configs:",
        "- config_name: default",
        "  data_files:",
    ]
    for name, split in manifest["splits"].items():
        if split["records"]:
            lines += [f"  - split: {name}", f"    path: data/{name}-*.parquet"]
    return ["\n".join(["---", *lines, "---"])]


def _overview(manifest: dict[str, Any]) -> list[str]:
    sites = sum(split["sites"] for split in manifest["splits"].values())
    sentences = [
        f"{manifest['records']:,} {manifest['unit']} from {sites:,} sites, with {manifest['words']:,} words, "
        f"exported by {manifest['software']} on {manifest['created_at'][:10]}."
    ]
    for field, verb in (("fetched_at", "Fetched"), ("published", "Published")):
        if field in manifest["dates"]:
            sentences.append("{} from {} to {}.".format(verb, *manifest["dates"][field]))
    return [
        f"# A corpus of blog {manifest['unit']}" if manifest["unit"] != "pages" else "# Pages labelled blog or not",
        " ".join(sentences),
        '```python\nfrom datasets import load_dataset\n\ncorpus = load_dataset("path/to/this/folder")\n```',
        "`manifest.json` holds these figures and the SHA-256 checksum of every shard.",
    ]


def _splits(manifest: dict[str, Any]) -> list[str]:
    rows = [(name, split["sites"], split["records"]) for name, split in manifest["splits"].items()]
    return [
        "## Splits",
        "A hash of its name sends each site to one split (80%, 10% and 10% of sites), where it stays in later exports. "
        "No two splits share a post: a copy on a site of another split than its original's is left out.",
        _table(("Split", "Sites", "Records"), rows),
    ]


def _contents(manifest: dict[str, Any]) -> list[str]:
    tables = [_table((title, "Records"), _commonest(manifest["counts"][field])) for field, title in _HEADINGS.items()]
    return ["## Contents", f"{_of_text(manifest)} `authors` and `tags` are lists of names.", *tables]


def _of_comments(manifest: dict[str, Any]) -> list[str]:
    joins = "`entry_id` names the entry that a comment is on, and `parent_id` the comment that it answers."
    kinds = _table(("Kind", "Records"), _commonest(manifest["counts"]["kind"]))
    return ["## Contents", f"{_of_text(manifest)} {joins}", kinds]


def _of_text(manifest: dict[str, Any]) -> str:
    form = "Markdown" if manifest["filters"].get("text") == "markdown" else "plain text"
    return f"`text` is {form}, and `words` counts its words."


def _make_up(manifest: dict[str, Any]) -> list[str]:
    def table(view: str, title: str, *counted: str) -> str:
        rows = [
            (_code(value) if view == "lang" else value, *(part[name] for name in counted), share(part["words"]))
            for value, part in manifest["make_up"][view].items()
        ]
        return _table((title, *map(str.capitalize, counted), "Share of the words"), rows)

    def share(words: int) -> str:
        return f"{words / (manifest['words'] or 1):.1%}"

    return [
        "## By year, language and size of site",
        table("year", "Published", "records", "words"),
        table("lang", "Language", "records", "words"),
        table("site_size", "Records of a site", "sites", "records", "words"),
    ]


def _coverage(manifest: dict[str, Any]) -> list[str]:
    if not manifest["coverage"]:
        return ["## Coverage", "An export of entries or of blogs tells how many of these blogs' posts the crawl holds."]
    coverage = Coverage(**manifest["coverage"])
    return [
        "## Coverage",
        f"Their pages, feeds and sitemaps show that these blogs have at least {coverage.known:,} posts.",
        _table(("What became of them", "Posts"), explain_coverage(coverage)),
    ]


def _labels(manifest: dict[str, Any]) -> list[str]:
    sources = [(name, _SOURCES[name], count) for name, count in manifest["counts"]["label_source"].items()]
    blocks = ["## Where the labels came from", _table(("Source", "Meaning", "Records"), sources)]
    models = [
        (_code(name), count, _scores(manifest["models"].get(name, {})))
        for name, count in manifest["counts"]["model"].items()
        if name != "none"
    ]
    if models:
        blocks.append(_table(("Model", "Records scored", "Measured on sites that it was not trained on"), models))
        blocks.append("These scores were not measured on this corpus, and may differ on it.")
    return blocks


def _selection(manifest: dict[str, Any]) -> list[str]:
    blocks = ["## How it was made"]
    for settings in {json.dumps(each): each for each in manifest["settings"]}.values():
        blocks.append(_options("Crawl setting", settings))
    blocks.append(_options("Export option", manifest["filters"]) if manifest["filters"] else "No filter was chosen.")
    if manifest["left_out"]:
        rows = explain(manifest["left_out"], manifest["opt_outs"])
        blocks.append(_table(("Left out", "Records"), rows))
    return blocks


def _rights(manifest: dict[str, Any]) -> list[str]:
    filters = manifest["filters"]
    opted_out = "included" if filters.get("include_opted_out") else "left out"
    noindex = "included" if filters.get("include_noindex") else "left out"
    masked = "masked by pattern, which can miss some" if filters.get("mask") else "not masked"
    licence = "`licence` gives the Creative Commons mark found on a page, if any. " * (manifest["unit"] != "comments")
    return [
        "## Rights and personal data",
        f"The texts belong to their authors. {licence}"
        "Pages whose authors refuse AI training or text mining, by a mark such as `noai`, in `robots.txt` or in "
        f"`tdmrep.json`, were {opted_out}, and pages marked `noindex` were {noindex}. "
        f"E-mail addresses and phone numbers were {masked}.",
    ]


def _commenters(manifest: dict[str, Any]) -> list[str]:
    licence = "A comment is left out with its post, but a post's licence need not cover its comments."
    if manifest["filters"].get("real_names"):
        return [f"{licence} **The commenters' names and home pages are given as they wrote them.**"]
    return [
        f"{licence} Commenters have pseudonyms, made with a secret key that this folder does not hold. The corpus is "
        "not anonymous: a text may name people, and `entry_url` leads to a page that shows who wrote it."
    ]


def _commonest(counts: dict[str, int]) -> list[tuple[str, int]]:
    rows = [(_code(value), count) for value, count in counts.items()]
    rest = sum(count for _, count in rows[MAX_ROWS:])
    return [*rows[:MAX_ROWS], ("others", rest)] if rest else rows


def _scores(scores: dict[str, float]) -> str:
    return ", ".join(f"{name} {value:.1%}" for name, value in scores.items()) or "not measured"


def _options(title: str, values: dict[str, Any]) -> str:
    return _table((title, "Value"), [(name, _code(json.dumps(value))) for name, value in values.items()])


def _code(text: str) -> str:
    """Text that Markdown shows as it is, inside a table's cell."""
    return "`" + re.sub(r"[`\s]", " ", text).replace("|", "\\|") + "`"


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [
        header,
        ["---"] * len(header),
        *([f"{c:,}" if isinstance(c, int) else str(c) for c in row] for row in rows),
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
