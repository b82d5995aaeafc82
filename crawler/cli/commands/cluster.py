"""`shards`, `rebuild` and `gather`: looking after a crawl that is spread over a cluster."""

import argparse
from pathlib import Path

from blogtrawl.crawler.base.quantities import counted, spell_size
from blogtrawl.crawler.base.terminal import say, show, show_json
from blogtrawl.crawler.cli.commands import FINISHED, Subparsers, add_command
from blogtrawl.crawler.folder.opening import open_folder
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import UserError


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
    from blogtrawl.crawler.cluster.driver.states import read_states
    from blogtrawl.crawler.cluster.plan import read_plan
    from blogtrawl.crawler.cluster.shard.disk import Place
    from blogtrawl.storage.queries.totals import pages_in

    folder = open_folder(arguments.folder)
    plan, is_running = read_plan(folder), folder.writer_pid() is not None
    if not arguments.json:
        show(f"{'Shard':>5}  {'Node':<15} {'Pages':>13} {'Waiting':>13} {'Disk':>9}  State")
    for shard, state in enumerate(read_states(folder, plan)):
        pages, waiting = pages_in(state.counts), state.counts.get("fate:waiting", 0)
        size = state.report.disk_bytes if state.report else 0
        word = "away" if state.problem else "stopped" if not is_running else "idle" if state.is_idle else "crawling"
        if arguments.json:
            where = {"shard": shard, "node": state.node, "folder": Place.of(folder, plan, shard).name}
            totals = {"pages": pages, "waiting": waiting, "disk_bytes": size}
            show_json(where | totals | {"state": word, "problem": state.problem})
        else:
            told = f"{word}: {state.problem}" if state.problem else word
            show(f"{shard:>5}  {state.node or '-':<15} {pages:>13,} {waiting:>13,} {spell_size(size):>9}  {told}")
    return FINISHED


def _rebuild(arguments: argparse.Namespace) -> int:
    from blogtrawl.crawler.cluster.plan import read_plan, save_plan
    from blogtrawl.crawler.cluster.views import Shards

    folder, shard = open_folder(arguments.folder), arguments.shard
    shards = Shards(folder)
    if not 0 <= shard < shards.plan.shards:
        raise UserError(f"{folder.path} has no shard {shard}. See them with: blogtrawl shards {folder.path}")
    if shards.has_folder(shard):
        raise UserError(
            f"Shard {shard} still has its folder, and rebuilding would throw its pages away. "
            "If the folder is damaged, move it off the node first."
        )
    plan = read_plan(folder)
    plan.generations[shard] += 1
    save_plan(folder, plan)
    show(f"Shard {shard} starts again on a node that is up, from its seeds and the links that the others kept.")
    if folder.writer_pid() is None:
        say(f"Next: blogtrawl resume {folder.path}")
    return FINISHED


def _gather(arguments: argparse.Namespace) -> int:
    from blogtrawl.crawler.cluster.gathering import gather
    from blogtrawl.crawler.folder.status import read_status

    gather(open_folder(arguments.folder), arguments.destination, say)
    status = read_status(Folder(arguments.destination))
    show(
        f"Gathered {counted(status.pages, 'page')} into {arguments.destination} ({spell_size(status.disk_bytes)}). "
        "It is an ordinary crawl folder: it resumes and exports with no cluster."
    )
    return FINISHED
