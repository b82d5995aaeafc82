"""`reread`: today's reader for an old crawl."""

import argparse

from blogtrawl.crawler.base.exits import FINISHED, INTERRUPTED
from blogtrawl.crawler.base.progress import ProgressView, reporting
from blogtrawl.crawler.base.settings import OPTIONS
from blogtrawl.crawler.base.terminal import say, show
from blogtrawl.crawler.cli.commands import Subparsers, add_command
from blogtrawl.crawler.folder.opening import open_folder
from blogtrawl.storage.records import Fate

_OPTIONS = ("detector", "processes")


def add_parsers(subparsers: Subparsers) -> None:
    summary = "read a crawl's stored pages and feeds again with this release's reader"
    parser = add_command(subparsers, "reread", _reread, summary, "blogtrawl reread corpus")
    parser.add_argument("folder", metavar="DIR", help="the crawl's folder")
    for name in _OPTIONS:
        parser.add_argument(f"--{name}", metavar=OPTIONS[name].metavar, help=OPTIONS[name].help)


def _reread(arguments: argparse.Namespace) -> int:
    from blogtrawl.crawler.actions.rereading import reread
    from blogtrawl.crawler.base.fates import EXPLANATIONS

    folder = open_folder(arguments.folder)
    options = {name: value for name in _OPTIONS if (value := getattr(arguments, name))}
    try:
        with reporting("Reading pages") as report:
            tally = reread(
                folder, options, lambda done, total: report(ProgressView(f"{done:,} of {total:,} read", done, total))
            )
    except KeyboardInterrupt:
        say(f"Interrupted. To go on from here: blogtrawl reread {folder.path}")
        return INTERRUPTED
    show(f"Read {tally.total():,} of the pages and feeds in {folder.path} again.")
    if failed := tally.pop(Fate.UNREADABLE, 0):
        show(f"{failed:,} could not be read, and stay as they were.")
    if refused := [(fate, count) for fate, count in tally.most_common() if fate not in (Fate.STORED, Fate.LISTING)]:
        show("These are refused now. They have left the corpus, and their responses stay stored:")
        for fate, count in refused:
            show(f"  {count:>8,}  {fate}: {EXPLANATIONS[Fate(fate)]}")
    say(f"Next: blogtrawl export {folder.path} -o corpus.jsonl")
    return FINISHED
