"""`import`, `label` and `labels`: pages and labels that the user already has."""

import argparse
import csv
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING

from blogtrawl.crawler.base.exits import FAILED, FINISHED
from blogtrawl.crawler.base.progress import ProgressView, reporting
from blogtrawl.crawler.base.quantities import counted, spell_time
from blogtrawl.crawler.base.settings import OPTIONS
from blogtrawl.crawler.base.terminal import say, show, show_json
from blogtrawl.crawler.cli.commands import Subparsers, add_command
from blogtrawl.crawler.folder.opening import open_folder
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import Fate

if TYPE_CHECKING:
    from blogtrawl.crawler.actions.importing import Imported
    from blogtrawl.crawler.actions.labelling import Labelled

_IMPORT_OPTIONS = ("detector", "processes", "contact", "timeout", "min_free_disk", "allow_private")


def add_parsers(subparsers: Subparsers) -> None:
    importing = add_command(
        subparsers,
        "import",
        _import,
        "read WARC files or saved pages into a crawl folder, or mine blogs from them",
        "blogtrawl import corpus pages-*.warc.gz saved/",
    )
    importing.add_argument("folder", metavar="DIR", help="the crawl's folder, made if there is none")
    importing.add_argument(
        "files",
        metavar="FILE|URL",
        nargs="+",
        help="a WARC, ARC or WACZ file, a list of such files like warc.paths.gz, an HTML file or a folder",
    )
    importing.add_argument("--blogs-only", action="store_true", help="keep only blogs' pages, and parse few others")
    importing.add_argument("--sample", metavar="N", help="read only N of the files, the same ones each time")
    for name in _IMPORT_OPTIONS:
        if name == "allow_private":
            importing.add_argument("--allow-private", action="store_true", help=OPTIONS[name].help)
        else:
            importing.add_argument(
                f"--{name.replace('_', '-')}", metavar=OPTIONS[name].metavar, help=OPTIONS[name].help
            )
    importing.add_argument("--ray", metavar="ADDRESS", help="run on this Ray cluster; `local` starts one here")
    importing.add_argument("--shards", metavar="N", help="with --ray: divide the files and the sites among N shards")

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
    from blogtrawl.crawler.folder.status import read_status

    options = {name: value for name in _IMPORT_OPTIONS if (value := getattr(arguments, name))}
    choices = {name: getattr(arguments, name) for name in ("blogs_only", "sample", "ray", "shards")}
    folder, started = Folder(arguments.folder), time.monotonic()
    with reporting("Reading pages") as report:
        imported = import_files(
            folder, arguments.files, options, say, lambda so_far: report(_progress(so_far, started)), **choices
        )
    _tell_fates(imported, folder)
    if arguments.blogs_only:
        status = read_status(folder)
        show(f"It holds {counted(status.posts, 'post')} from {counted(status.blogs, 'blog')}.")
    if imported.failed:
        say(f"{counted(imported.failed, 'file')} could not be read. The same command tries again.")
        return FAILED
    if not imported.tally[Fate.STORED] + imported.tally[Fate.DUPLICATE]:
        say(
            "No blog was found." if arguments.blogs_only else "No page was stored. `import` reads HTML with status 200."
        )
        return FINISHED if arguments.blogs_only else FAILED
    say(f"Next: blogtrawl export {folder.path} {'--unit entries ' * arguments.blogs_only}-o corpus.jsonl")
    return FINISHED


def _progress(so_far: "Imported", started: float) -> ProgressView:
    line = f"{so_far.finished / so_far.files:.1%} of {counted(so_far.files, 'file')}: "
    line += f"{counted(so_far.tally.total(), 'record')} read, {counted(so_far.tally[Fate.STORED], 'page')} stored"
    if (new := so_far.finished - so_far.finished_before) > 0:
        line += f", about {spell_time((time.monotonic() - started) * (so_far.files - so_far.finished) / new)} to go"
    return ProgressView(line, int(1000 * so_far.finished), 1000 * so_far.files)


def _tell_fates(imported: "Imported", folder: Folder) -> None:
    from blogtrawl.crawler.base.fates import EXPLANATIONS

    earlier = ", with those of earlier runs" if imported.finished_before else ""
    show(f"Imported {counted(imported.tally[Fate.STORED], 'page')} into {folder.path}{earlier}.")
    for name, count in imported.tally.most_common():
        if name not in EXPLANATIONS:
            say(f"  {count:>8,}  left out: {name}")
        elif name != Fate.STORED:
            show(f"  {count:>8,}  {name}: {EXPLANATIONS[Fate(name)]}")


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
