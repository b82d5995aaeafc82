"""`train`, `worker` and `models`."""

import argparse
import time

from msgspec.structs import asdict

from blogtrawl.crawler.base.exits import FAILED, FINISHED
from blogtrawl.crawler.base.terminal import say, show, show_json
from blogtrawl.crawler.cli.commands import Subparsers, add_command
from blogtrawl.crawler.folder.opening import open_folder
from blogtrawl.models.learning.sizes import DEFAULT_METHOD, METHODS
from blogtrawl.storage.folder import Folder


def add_parsers(subparsers: Subparsers) -> None:
    train = add_command(subparsers, "train", _train, "run the pending rounds of learning now", "blogtrawl train corpus")
    worker = add_command(
        subparsers,
        "worker",
        _worker,
        "learn until stopped, beside a crawl that runs with --no-workers",
        "blogtrawl worker corpus",
    )
    models = add_command(
        subparsers,
        "models",
        _models,
        "list the rounds and models, pin a model or roll back",
        "blogtrawl models corpus --roll-back",
    )
    for parser in (train, worker, models):
        parser.add_argument("folder", metavar="DIR", help="the crawl's folder")
    for parser in (train, worker):
        parser.add_argument(
            "--method",
            type=_method,
            metavar="NAME",
            help=f"{', '.join(METHODS)}; the folder keeps it ({DEFAULT_METHOD} at first)",
        )
    for parser in (train, models):
        parser.add_argument("--json", action="store_true", help="print JSON")
    worker.add_argument("--once", action="store_true", help="do what is due, such as relabelling, and end")
    worker.add_argument("--wait", action="store_true", help="wait for a crawl to make the folder")
    worker.add_argument("--check", action="store_true", help="only tell whether a worker runs; exit code 1 if none")
    action = models.add_mutually_exclusive_group()
    action.add_argument("--pin", metavar="N", type=int, help="use model N and promote no other; 0 is the shipped one")
    action.add_argument("--unpin", action="store_true", help="let better models be promoted again")
    action.add_argument("--roll-back", action="store_true", help="pin the model that this one replaced")
    action.add_argument("--labels", action="store_true", help="list the machine labels, with their round and voters")


def _method(typed: str) -> str:
    from blogtrawl.crawler.base.settings import plain_name

    for method in METHODS:
        if plain_name(typed) == plain_name(method):
            return method
    raise argparse.ArgumentTypeError(f"there is no method {typed!r}; choose from {', '.join(METHODS)}")


def _train(arguments: argparse.Namespace) -> int:
    from blogtrawl.crawler.actions.learning import train
    from blogtrawl.crawler.reports.learning import round_table, standing

    folder = open_folder(arguments.folder)
    finished = train(folder, say, arguments.method)
    if not finished:
        say("No round was pending: there are no new pages or labels to learn from.")
    if arguments.json:
        for each in finished:
            show_json(asdict(each))
    else:
        round_table(finished)
        show(standing(folder))
    return FINISHED


def _worker(arguments: argparse.Namespace) -> int:
    from blogtrawl.crawler.actions.learning import work_alone, worker_pid

    if arguments.check:
        pid = worker_pid(open_folder(arguments.folder))
        show("No worker is running." if pid is None else f"The worker is process {pid}.")
        return FAILED if pid is None else FINISHED
    folder = _wait_for(Folder(arguments.folder)) if arguments.wait else open_folder(arguments.folder)
    work_alone(folder, say, arguments.method, arguments.once)
    return FINISHED


def _wait_for(folder: Folder) -> Folder:
    say(f"Waiting for a crawl in {folder.path}.")
    # The crawl writes its settings once the folder is whole, so the two never make it at the same time.
    while not folder.settings_file.exists():
        time.sleep(0.2)
    return open_folder(folder.path)


def _models(arguments: argparse.Namespace) -> int:
    from blogtrawl.crawler.actions.learning import pin, roll_back, unpin
    from blogtrawl.crawler.reports import learning

    folder = open_folder(arguments.folder)
    if arguments.labels:
        learning.show_machine_labels(folder, arguments.json)
        return FINISHED
    if arguments.pin is not None:
        pin(folder, arguments.pin)
    elif arguments.unpin:
        unpin(folder)
    elif arguments.roll_back:
        roll_back(folder)
    elif not arguments.json:
        learning.show_history(folder)
    if arguments.json:
        learning.show_history_as_json(folder)
    else:
        show(learning.standing(folder))
    return FINISHED
