"""`import` and `label`: pages and labels that the user already has."""

import argparse
from pathlib import Path

from blogtrawl.crawler.base.exits import FAILED, FINISHED
from blogtrawl.crawler.base.progress import ProgressView, reporting
from blogtrawl.crawler.base.quantities import counted
from blogtrawl.crawler.base.settings import OPTIONS
from blogtrawl.crawler.base.terminal import say, show
from blogtrawl.crawler.cli.commands import Subparsers, add_command
from blogtrawl.crawler.folder.opening import open_folder
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import Fate, UserError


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
        subparsers, "label", _label, "give pages your own labels, from a table", "blogtrawl label corpus labels.tsv"
    )
    label.add_argument("folder", metavar="DIR", help="the crawl's folder")
    label.add_argument(
        "table", metavar="TABLE", type=Path, help="URL and label: blog or non-blog, yes or no, post or index"
    )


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
    from blogtrawl.crawler.actions.inputs.labels import read_label_table
    from blogtrawl.crawler.actions.labelling import label_pages
    from blogtrawl.crawler.actions.seeding import report_problems

    folder = open_folder(arguments.folder)
    table = read_label_table(arguments.table)
    report_problems(str(arguments.table), table.problems)
    if not table.labels:
        raise UserError(f"{arguments.table} holds no label. Give each URL blog or non-blog, yes or no, post or index.")
    result = label_pages(folder, table.labels)
    report_problems(
        str(arguments.table), [f"its rows disagree on {url}, which is left as it is" for url in result.disputed]
    )
    show(f"Labelled {counted(result.matched, 'page')}.")
    if table.unsure:
        show(f"Skipped {counted(table.unsure, 'row')} as unsure.")
    if result.unmatched:
        show(
            f"Kept {counted(len(result.unmatched), 'label')} for pages that the crawl does not hold yet, "
            f"such as {result.unmatched[0]}"
        )
    if not result.applied:
        say("The process that is writing to the folder will apply them when it can.")
    return FINISHED
