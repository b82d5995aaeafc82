"""`blogtrawl export`."""

import argparse
import os
import sys
from contextlib import nullcontext
from typing import IO, cast

import msgspec

from blogtrawl.crawler.base.exits import FINISHED
from blogtrawl.crawler.base.progress import ProgressView, reporting
from blogtrawl.crawler.base.terminal import printable, say, show, show_json
from blogtrawl.crawler.cli.commands import Subparsers, add_command
from blogtrawl.storage.export.filters import OPTIONS, Option, flag, parse_filters
from blogtrawl.storage.export.formats import FORMATS
from blogtrawl.storage.export.records import RECORD_TYPES
from blogtrawl.storage.records import UserError

_PLACEHOLDERS = {
    "lang": "CODES",
    "site": "SITES",
    "not_site": "SITES",
    "min_confidence": "P",
    "tag": "TAGS",
    "not_tag": "TAGS",
    "licence": "NAMES",
}
_ALSO_SPELLED = {"licence": ["--license"]}  # which would be taken for the start of --licensed


def add_parsers(subparsers: Subparsers) -> None:
    parser = add_command(
        subparsers,
        "export",
        run,
        "write the corpus as JSON Lines, CSV, Parquet, TEI, vertical text, GraphML, a data set and more",
        "blogtrawl export my-crawl -o entries.parquet --unit entries --lang en --no-spam",
    )
    parser.add_argument("folders", nargs="+", metavar="DIR", help="a crawl folder; several are read as one corpus")
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        metavar="FILE",
        help="its extension names the format; a name without one is a data-set folder; - is standard output",
    )
    parser.add_argument(
        "--unit", type=str.lower, choices=RECORD_TYPES, help="default: pages, or the first that the format holds"
    )
    parser.add_argument("--format", type=str.lower, choices=FORMATS, metavar="NAME", help=", ".join(FORMATS))
    parser.add_argument(
        "--since",
        nargs="+",
        action="extend",
        default=[],
        metavar="EXPORT",
        help="write only what differs from this full export, and from the changes named after it",
    )
    parser.add_argument("--json", action="store_true", help="print the summary as JSON")
    group = parser.add_argument_group("what goes in")
    for option in OPTIONS.values():
        if option.shape == "flag":
            group.add_argument(flag(option.name), action="store_true", help=option.description)
        else:
            action = "append" if option.shape == "list" else "store"
            names = [flag(option.name), *_ALSO_SPELLED.get(option.name, [])]
            group.add_argument(*names, action=action, metavar=_placeholder(option), help=option.description)


def run(arguments: argparse.Namespace) -> int:
    from blogtrawl.crawler.actions.exporting.writing import export

    # Arrow's own allocator keeps what each thread has freed, which adds a quarter to the memory and no speed.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    to_stdout = arguments.output in ("-", "/dev/stdout")
    is_quiet = to_stdout and sys.stdout.isatty()
    with nullcontext(lambda _: None) if is_quiet else reporting("Taking a snapshot of the crawl") as report:
        summary = export(
            arguments.folders,
            _standard_output(arguments.format) if to_stdout else arguments.output,
            unit=arguments.unit,
            filters=parse_filters({name: getattr(arguments, name) for name in OPTIONS}),
            format=arguments.format,
            since=arguments.since,
            progress=lambda done, total: report(ProgressView(f"Exported {done:,} of {total:,}", done, total)),
        )
    if to_stdout:
        summary.output = "standard output"
        sys.stdout.flush()
        say(msgspec.json.encode(summary).decode() if arguments.json else "\n".join(summary.lines()))
    elif arguments.json:
        show_json(msgspec.to_builtins(summary))
    else:
        show("\n".join(summary.lines()))
    return FINISHED


def _placeholder(option: Option) -> str:
    if option.choices:
        return "{" + ",".join(option.choices) + "}"
    return _PLACEHOLDERS.get(option.name) or ("N" if option.shape == "number" else "DATE")


class _Terminal:
    """Takes whole lines of UTF-8, and shows them with their control characters spelled out."""

    def write(self, lines: bytes) -> None:
        sys.stdout.write(printable(lines.decode().replace("\r\n", "\n")))


def _standard_output(format: str | None) -> IO[bytes]:
    if not sys.stdout.isatty():
        return sys.stdout.buffer
    if format not in (None, "jsonl", "csv", "arff", "opml", "graphml", "vrt", "vert", "tei"):
        raise UserError(f"The format {format} is not for a terminal. Name a file with -o, or redirect the output.")
    return cast(IO[bytes], _Terminal())
