"""`blogtrawl classify`."""

import argparse
from typing import TYPE_CHECKING
from urllib.parse import unquote

from blogtrawl.crawler.base.exits import BAD_INPUT, FAILED, FINISHED
from blogtrawl.crawler.base.terminal import say, show, show_json
from blogtrawl.crawler.cli.commands import Subparsers, add_command

if TYPE_CHECKING:
    from blogtrawl.models.detector.evidence import Reason
    from blogtrawl.storage.export.records import PageRecord

_KINDS = {"post": "a blog post", "index": "an index of blog entries", None: "not a blog page"}
_AUTHOR_TYPES = {"personal": "personal blog", "organisation": "organisation's blog", None: None}


def add_parsers(subparsers: Subparsers) -> None:
    parser = add_command(
        subparsers,
        "classify",
        run,
        "say whether pages belong to a blog, and why, with no crawl folder",
        "blogtrawl classify https://example.org/ page.html pages.warc.gz",
    )
    parser.add_argument("inputs", nargs="+", metavar="URL|FILE", help="an address, an HTML or WARC file, or a folder")
    parser.add_argument("--json", action="store_true", help="print each page's record, one a line")
    parser.add_argument(
        "--detector", type=str.lower, choices=("model", "heuristic"), default="model", help="default: model"
    )
    parser.add_argument(
        "--text", type=str.lower, choices=("plain", "markdown"), help="also print each page's text, in this form"
    )


def run(arguments: argparse.Namespace) -> int:
    import msgspec

    from blogtrawl.crawler.actions.classifying import Classifier

    judged = failed = 0

    def fail(message: str) -> None:
        nonlocal failed
        failed += 1
        say(f"error: {message}")

    classifier = Classifier(arguments.detector, arguments.text or "plain")
    for classified in classifier.classify_inputs(arguments.inputs, lambda note: say(f"skipped: {note}"), fail):
        if arguments.json:
            show_json(msgspec.to_builtins(classified.record))
        else:
            show(("\n" if judged else "") + _describe(classified.record, classifier.reasons(classified)))
            if arguments.text:
                show(f"\n{classified.record.text}")
        judged += 1
    if not judged:
        return BAD_INPUT
    return FAILED if failed else FINISHED


def _describe(record: "PageRecord", reasons: "list[Reason]") -> str:
    heuristic, is_blog = record.heuristic, record.label == "blog"
    details = (
        record.published and record.published[:10],
        record.author,
        record.lang,
        _AUTHOR_TYPES[record.author_type],
    )
    is_spam = record.spam is not None and record.spam > 0.5
    rows: dict[str, list[str | None]] = {
        "verdict": [_KINDS[record.kind] + ("" if record.score is None else f" ({_chance(record.score)} blog)")],
        "title": [record.title],
        "details": [", ".join(filter(None, details))],
        "tags": [", ".join(record.tags)],
        "entries": [str(len(record.entries)) if record.kind == "index" else None],
        "spam": [f"likely (score {record.spam:.2f})" if is_spam else None],
        "because": [reason.text for reason in reasons if (reason.weight > 0) == is_blog],
        "despite": [reason.text for reason in reasons if (reason.weight > 0) != is_blog],
        "heuristic": [f"{heuristic.label} ({heuristic.rule})"],
    }
    lines = [_name(record)]
    for heading, texts in rows.items():
        lines += [f"  {'' if number else heading:<10} {text}" for number, text in enumerate(texts) if text]
    return "\n".join(lines)


def _name(record: "PageRecord") -> str:
    """A saved page that does not say where it came from has a made-up host."""
    if record.site.endswith(".invalid"):
        return f"{unquote(record.url.rpartition('/')[2])} (address unknown)"
    return record.url


def _chance(score: float) -> str:
    if score > 0.99:
        return "over 99%"
    return "under 1%" if score < 0.01 else f"{score:.0%}"
