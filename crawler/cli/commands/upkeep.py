"""Looking after a crawl, running or not: `add`, `retry`, `pause`, `remove`, `unblock` and `backup`."""

import argparse
from pathlib import Path

from blogtrawl.crawler.base.exits import FINISHED
from blogtrawl.crawler.base.quantities import counted, spell_size
from blogtrawl.crawler.base.settings import load_settings
from blogtrawl.crawler.base.terminal import say, show
from blogtrawl.crawler.cli.commands import Subparsers, add_command
from blogtrawl.crawler.cli.commands.crawl import add_seed_arguments
from blogtrawl.crawler.folder.opening import open_folder
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import UserError


def add_parsers(subparsers: Subparsers) -> None:
    add_seed_arguments(
        add_command(subparsers, "add", _add, "give a crawl more seeds", "blogtrawl add corpus --seeds more.txt")
    )
    retry = add_command(subparsers, "retry", _retry, "queue the URLs that failed again", "blogtrawl retry corpus")
    pause = add_command(subparsers, "pause", _pause, "pause a running crawl, or let it go on", "blogtrawl pause corpus")
    remove = add_command(
        subparsers,
        "remove",
        _remove,
        "delete all that a site gave, and block it",
        "blogtrawl remove corpus example.org",
    )
    unblock = add_command(
        subparsers, "unblock", _unblock, "let a removed site in again", "blogtrawl unblock corpus example.org"
    )
    backup = add_command(
        subparsers, "backup", _backup, "make a consistent copy of a crawl", "blogtrawl backup corpus /backups/corpus"
    )
    for parser in (retry, pause, remove, unblock, backup):
        parser.add_argument("folder", metavar="DIR", help="the crawl's folder")
    pause.add_argument("--off", action="store_true", help="go on")
    for parser in (remove, unblock):
        parser.add_argument(
            "site", metavar="SITE", help="a site as exports name it, any URL of it, or '*.DOMAIN' for all"
        )
    backup.add_argument("destination", metavar="TO", type=Path, help="a new folder")


def _tell_if_queued(is_applied: bool) -> None:
    if not is_applied:
        say("The process that is writing to the folder will do this when it can.")


def _suggest_resuming(folder: Folder) -> None:
    if folder.writer_pid() is None:
        say(f"Next: blogtrawl resume {folder.path}")


def _add(arguments: argparse.Namespace) -> int:
    from blogtrawl.crawler.actions.seeding import gather_seeds, report_problems, without_blocked
    from blogtrawl.crawler.actions.upkeep import add_seeds

    folder = open_folder(arguments.folder)
    seeds = gather_seeds(arguments.urls, arguments.seeds, load_settings(folder))
    if not seeds:
        raise UserError("Name the seeds to add: URLs, or --seeds FILE.")
    taken, problems = without_blocked(folder, seeds)
    report_problems(str(folder.path), problems)
    _tell_if_queued(add_seeds(folder, seeds))  # the blocked too, so that `why` knows their fate
    show(f"Gave {counted(sum(len(command.urls) for command in taken), 'seed')} to {folder.path}.")
    _suggest_resuming(folder)
    return FINISHED


def _retry(arguments: argparse.Namespace) -> int:
    from blogtrawl.crawler.actions.upkeep import count_retriable, retry

    folder = open_folder(arguments.folder)
    count = count_retriable(folder)
    _tell_if_queued(retry(folder))
    show(f"Queued {'the failed URLs' if count is None else counted(count, 'failed URL')} again.")
    _suggest_resuming(folder)
    return FINISHED


def _pause(arguments: argparse.Namespace) -> int:
    from blogtrawl.crawler.actions.upkeep import pause
    from blogtrawl.crawler.reports.summary import after_lifting_a_pause

    folder = open_folder(arguments.folder)
    _tell_if_queued(is_applied := pause(folder, not arguments.off))
    if is_applied:
        paused = f"Paused. `blogtrawl pause {folder.path} --off` goes on."
        show(after_lifting_a_pause(folder) if arguments.off else paused)
    return FINISHED


def _remove(arguments: argparse.Namespace) -> int:
    from blogtrawl.crawler.actions.removal import block_named, reach_of, refuse_wider_than_typed
    from blogtrawl.crawler.actions.upkeep import remove

    folder = open_folder(arguments.folder)
    reach = reach_of(folder, block_named(arguments.site))
    refuse_wider_than_typed(folder, arguments.site, reach.block)
    show(reach.outcome if remove(folder, reach.block) else reach.promise)
    return FINISHED


def _unblock(arguments: argparse.Namespace) -> int:
    from blogtrawl.crawler.actions.removal import block_named
    from blogtrawl.crawler.actions.upkeep import unblock

    folder = open_folder(arguments.folder)
    _tell_if_queued(unblock(folder, arguments.site))
    show(f"{block_named(arguments.site)} is no longer blocked. To fetch it again: blogtrawl add {folder.path} URL")
    return FINISHED


def _backup(arguments: argparse.Namespace) -> int:
    from blogtrawl.crawler.actions.upkeep import make_backup

    size = spell_size(make_backup(open_folder(arguments.folder), arguments.destination))
    show(f"Copied to {arguments.destination} ({size}) and verified. It is a crawl folder, which resumes and exports.")
    return FINISHED
