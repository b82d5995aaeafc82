"""`serve`: the dashboard."""

import argparse

from blogtrawl.crawler.base.exits import FINISHED
from blogtrawl.crawler.cli.commands import Subparsers, add_command
from blogtrawl.crawler.folder.opening import open_folder
from blogtrawl.storage.records import UserError

DEFAULT_PORT = 8642


def add_parsers(subparsers: Subparsers) -> None:
    parser = add_command(
        subparsers, "serve", run, "watch a crawl and correct its labels in a browser", "blogtrawl serve corpus"
    )
    parser.add_argument("folder", metavar="DIR", help="the crawl's folder; the crawl may be running or not")
    parser.add_argument(
        "--port", metavar="N", type=int, default=DEFAULT_PORT, help="0 takes any free one (%(default)s)"
    )
    parser.add_argument(
        "--host",
        metavar="ADDRESS",
        default="127.0.0.1",
        help="where to listen (%(default)s); the printed address holds the token, a new one or BLOGTRAWL_TOKEN",
    )


def run(arguments: argparse.Namespace) -> int:
    from blogtrawl.crawler.base.blocking import run_blocking
    from blogtrawl.crawler.dashboard.serving import serve

    if not 0 <= arguments.port <= 65535:
        raise UserError(f"--port cannot be {arguments.port}. Give a number from 0 to 65535.")
    run_blocking(serve(open_folder(arguments.folder), arguments.host.strip("[] "), arguments.port))
    return FINISHED
