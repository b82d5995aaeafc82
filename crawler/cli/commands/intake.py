"""`import`, `label` and `labels`: pages and labels that the user already has."""

import argparse
import csv
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from blogtrawl.crawler.base.exits import FAILED, FINISHED
from blogtrawl.crawler.base.progress import ProgressView, reporting
from blogtrawl.crawler.base.quantities import counted
from blogtrawl.crawler.base.settings import OPTIONS
from blogtrawl.crawler.base.terminal import say, show, show_json
from blogtrawl.crawler.cli.commands import Subparsers, add_command
from blogtrawl.crawler.folder.opening import open_folder
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import Fate

if TYPE_CHECKING:
    from blogtrawl.crawler.actions.labelling import Labelled


def add_parsers(subparsers: Subparsers) -> None:
    importing = add_command(
        subparsers,
        "import",
        _import,
        "read WARC files or folders of saved pages into a crawl folder",
        "blogtrawl import corpus pages-*.warc.gz saved/",
    )
    importing.add_argument("folder", metavar="DIR", help="the crawl's folder, made if there is none")
    importing.add_argument("files", metavar="FILE", nargs="+", type=Path, help="a WARC file, an HTML file or a folder")
    for name in ("detector", "processes"):
        importing.add_argument(f"--{name}", metavar=OPTIONS[name].metavar, help=OPTIONS[name].help)

    label = add_command(
        subparsers, "label", _label, "label pages or whole sites, from a table", "blogtrawl label corpus labels.tsv"
    )
    label.add_argument("folder", metavar="DIR", help="the crawl's folder")
    label.add_argument(
        "table",
        metavar="TABLE",
        type=Path,
        help="in each row a page's URL, a site (example.org) or a prefix (example.org/blog/*), and blog or non-blog",
    )

    labels = add_command(
        subparsers, "labels", _labels, "list or withdraw your labels", "blogtrawl labels corpus --withdraw example.org"
    )
    labels.add_argument("folder", metavar="DIR", help="the crawl's folder")
    choice = labels.add_mutually_exclusive_group()
    choice.add_argument("--withdraw", metavar="ADDRESS", nargs="+", help="a page's URL, a site or a prefix")
    choice.add_argument("--history", action="store_true", help="list every change, and not only what stands")
    labels.add_argument("--json", action="store_true", help="print JSON")


def _import(arguments: argparse.Namespace) -> int:
    from blogtrawl.crawler.actions.importing import import_files
    from blogtrawl.crawler.base.fates import EXPLANATIONS

    options = {name: value for name in ("detector", "processes") if (value := getattr(arguments, name))}
    folder = Folder(arguments.folder)
    with reporting("Reading pages") as report:
        tally = import_files(
            folder, arguments.files, options, say, lambda done: report(ProgressView(f"{done:,} pages read"))
        )
    show(f"Imported {counted(tally[Fate.STORED], 'page')} into {folder.path}.")
    for fate, count in tally.most_common():
        if fate != Fate.STORED:
            show(f"  {count:>8,}  {fate}: {EXPLANATIONS[Fate(fate)]}")
    if not tally[Fate.STORED] + tally[Fate.DUPLICATE]:
        say("No page was stored. `import` reads HTML responses with status 200.")
        return FAILED
    say(f"Next: blogtrawl export {folder.path} -o corpus.jsonl")
    return FINISHED


def _label(arguments: argparse.Namespace) -> int:
    from blogtrawl.crawler.actions.labelling import label_from_table

    return _tell(label_from_table(open_folder(arguments.folder), arguments.table))


def _labels(arguments: argparse.Namespace) -> int:
    from blogtrawl.crawler.actions.labelling import list_labels, withdraw_labels
    from blogtrawl.storage.export.records import iso_time

    folder = open_folder(arguments.folder)
    if arguments.withdraw:
        return _tell(withdraw_labels(folder, arguments.withdraw))
    fields = ["url", "label", "kind", "author_type", "origin", "at", *["undone"] * arguments.history]
    table = csv.writer(sys.stdout, lineterminator="\n")  # which `label` reads
    if not arguments.json:
        table.writerow(fields)
    for record in list_labels(folder, arguments.history):
        row = {name: getattr(record, name) for name in fields} | {"at": iso_time(record.at)}
        row["label"] = record.label or (None if record.author_type else "withdraw")
        if arguments.json:
            show_json(row)
        else:
            table.writerow(row.values())
    return FINISHED


def _tell(result: "Labelled") -> int:
    if result.matched or not (result.wide or result.withdrawn):
        show(f"Labelled {counted(result.matched, 'page')}.")
    if result.wide:
        more = f" and {len(result.wide) - 1:,} more sites or prefixes" if len(result.wide) > 1 else ""
        show(f"Labelled the whole of {result.wide[0]}{more}, with the pages that come later.")
    if result.withdrawn:
        show(f"Withdrew {counted(result.withdrawn, 'label')}.")
    if result.unsure:
        show(f"Skipped {counted(result.unsure, 'row')} as unsure.")
    if result.unmatched:
        show(
            f"Kept {counted(len(result.unmatched), 'label')} for pages that the crawl does not hold yet, "
            f"such as {result.unmatched[0]}"
        )
    if not result.applied:
        say("The process that is writing to the folder will apply them when it can.")
    return FINISHED
