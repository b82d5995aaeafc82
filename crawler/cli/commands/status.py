"""`status` and `why`."""

import argparse

import msgspec

from blogtrawl.crawler.base.exits import FINISHED
from blogtrawl.crawler.base.terminal import show, show_json
from blogtrawl.crawler.cli.commands import Subparsers, add_command
from blogtrawl.crawler.folder.opening import open_folder


def add_parsers(subparsers: Subparsers) -> None:
    status = add_command(subparsers, "status", _status, "show how a crawl stands", "blogtrawl status corpus")
    why = add_command(
        subparsers, "why", _why, "tell what became of a URL", "blogtrawl why corpus https://example.org/2024/tea"
    )
    for parser in (status, why):
        parser.add_argument("folder", metavar="DIR", help="the crawl's folder")
        parser.add_argument("--json", action="store_true", help="print JSON")
    status.add_argument(
        "--exact", action="store_true", help="also count the records of an export, which reads them all"
    )
    why.add_argument("url", metavar="URL")


def _status(arguments: argparse.Namespace) -> int:
    from blogtrawl.crawler.folder.status import read_status
    from blogtrawl.crawler.reports import summary

    folder = open_folder(arguments.folder)
    status, sizes = read_status(folder), {}
    if arguments.exact:
        from blogtrawl.crawler.actions.exporting.reading import count_records

        sizes = count_records(folder)
    if arguments.json:
        show_json(msgspec.to_builtins(status) | ({"export": sizes} if sizes else {}))
    else:
        exact = [f"  {'Export':<9} {', '.join(f'{unit}: {size:,}' for unit, size in sizes.items())}"] if sizes else []
        show("\n".join([summary.headline(status), *summary.totals(status), *exact, *summary.fate_table(status)]))
    return FINISHED


def _why(arguments: argparse.Namespace) -> int:
    from blogtrawl.crawler.actions.inputs.seeds import seed_url
    from blogtrawl.crawler.actions.why import explain_url

    for story in explain_url(open_folder(arguments.folder), seed_url(arguments.url)):
        if arguments.json:
            show_json(msgspec.to_builtins(story))
            continue
        show(story.url)
        reason = "" if story.reason == story.fate else f": {story.reason}"
        show(f"  {story.fate or 'unknown'}{reason}{f' ({story.detail})' if story.detail else ''}")
        for note in story.notes:
            show(f"  {note}")
        if story.found_on:
            show(f"  reached from {story.found_on}, at depth {story.depth}")
        elif story.depth == 0:
            show("  a seed")
    return FINISHED
