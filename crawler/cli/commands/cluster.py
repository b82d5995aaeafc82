"""`shards`, `rebuild` and `gather`: looking after a crawl that is spread over a cluster."""

import argparse
from pathlib import Path

from blogtrawl.crawler.base.exits import FINISHED
from blogtrawl.crawler.base.quantities import counted, spell_size
from blogtrawl.crawler.base.terminal import say, show, show_json
from blogtrawl.crawler.cli.commands import Subparsers, add_command
from blogtrawl.crawler.folder.opening import open_folder


def add_parsers(subparsers: Subparsers) -> None:
    shards = add_command(
        subparsers, "shards", _shards, "list the shards of a crawl on a cluster", "blogtrawl shards corpus"
    )
    rebuild = add_command(
        subparsers, "rebuild", _rebuild, "crawl a shard again whose disk is lost", "blogtrawl rebuild corpus 2"
    )
    gather = add_command(
        subparsers, "gather", _gather, "copy a cluster's shards into one ordinary folder", "blogtrawl gather corpus all"
    )
    for parser in (shards, rebuild, gather):
        parser.add_argument("folder", metavar="DIR", help="the crawl's folder")
    shards.add_argument("--json", action="store_true", help="print JSON")
    rebuild.add_argument("shard", metavar="SHARD", type=int, help="its number, as `shards` shows it")
    gather.add_argument("destination", metavar="TO", type=Path, help="a new folder")


def _shards(arguments: argparse.Namespace) -> int:
    from blogtrawl.crawler.actions.shards import list_shards

    shards = list_shards(open_folder(arguments.folder))
    if not arguments.json:
        show(f"{'Shard':>5}  {'Node':<15} {'Pages':>13} {'Waiting':>13} {'Disk':>9}  State")
    for each in shards:
        if arguments.json:
            show_json(each._asdict())
        else:
            totals = f"{each.pages:>13,} {each.waiting:>13,} {spell_size(each.disk_bytes):>9}"
            told = f"{each.state}: {each.problem}" if each.problem else each.state
            show(f"{each.shard:>5}  {each.node or '-':<15} {totals}  {told}")
    return FINISHED


def _rebuild(arguments: argparse.Namespace) -> int:
    from blogtrawl.crawler.actions.shards import rebuild

    folder, shard = open_folder(arguments.folder), arguments.shard
    rebuild(folder, shard)
    show(f"Shard {shard} starts again on a node that is up, from its seeds and the links that the others kept.")
    if folder.writer_pid() is None:
        say(f"Next: blogtrawl resume {folder.path}")
    return FINISHED


def _gather(arguments: argparse.Namespace) -> int:
    from blogtrawl.crawler.actions.shards import gather_shards

    status = gather_shards(open_folder(arguments.folder), arguments.destination, say)
    show(
        f"Gathered {counted(status.pages, 'page')} into {arguments.destination} ({spell_size(status.disk_bytes)}). "
        "It is an ordinary crawl folder: it resumes and exports with no cluster."
    )
    return FINISHED
