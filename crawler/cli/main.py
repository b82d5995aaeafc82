"""The `blogtrawl` command: parses the arguments, runs one command, and turns errors into messages."""

import argparse
import importlib
import io
import logging
import os
import sqlite3
import sys
from collections.abc import Sequence
from typing import Any

from blogtrawl.crawler.base.exits import BAD_INPUT, FAILED, INTERRUPTED
from blogtrawl.crawler.base.terminal import SayHandler, say
from blogtrawl.crawler.base.threads import ONE_THREAD
from blogtrawl.storage.records import UserError

# Modules of `commands`, in the order of --help.
COMMAND_MODULES: tuple[str, ...] = (
    "demo",
    "crawl",
    "status",
    "export",
    "classify",
    "intake",
    "reread",
    "learning",
    "evaluate",
    "predict",
    "serve",
    "upkeep",
    "cluster",
)


class _CommandParser(argparse.ArgumentParser):
    """Lets URLs and files stand before, between or after the options."""

    _is_mixing = False

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        if self._is_mixing or self._subparsers:
            return super().parse_known_args(args, namespace)
        self._is_mixing = True  # before Python 3.12 the intermixed parser calls back here
        try:
            return self.parse_known_intermixed_args(args, namespace)
        finally:
            self._is_mixing = False


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="blogtrawl",
        description="Find blogs on the web and turn them into labelled corpora.",
        epilog="Start with `blogtrawl demo`. `blogtrawl COMMAND --help` shows a command's options.",
    )
    subparsers: Any = parser.add_subparsers(
        title="commands", metavar="COMMAND", required=True, parser_class=_CommandParser
    )
    for name in COMMAND_MODULES:
        importlib.import_module(f"blogtrawl.crawler.cli.commands.{name}").add_parsers(subparsers)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    os.environ.update({**ONE_THREAD, **os.environ})
    arguments = build_parser().parse_args(argv)
    _prepare_output()
    _log_to_terminal()
    try:
        code: int = arguments.run(arguments)
        sys.stdout.flush()
    except UserError as error:
        say(f"error: {error}")
        return BAD_INPUT
    except KeyboardInterrupt:
        say("Interrupted.")
        return INTERRUPTED
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Keep Python's own last flush from failing too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILED
    except OSError as error:
        say(f"error: {error}. Check the path, its permissions and the free space, then run the command again.")
        return FAILED
    except sqlite3.DatabaseError as error:
        say(f"error: the crawl's database reports: {error}. Check the disk; if the file is damaged, restore a backup.")
        return FAILED
    return code


def _prepare_output() -> None:
    """Results are UTF-8 under any locale, and are written whole."""
    if not isinstance(sys.stdout, io.TextIOWrapper):
        return
    if sys.stdout is sys.__stdout__ and isinstance(sys.stdout.buffer, io.RawIOBase):
        # Under PYTHONUNBUFFERED, a signal during a write to a full pipe would silently drop the rest of it.
        sys.stdout = io.TextIOWrapper(os.fdopen(sys.stdout.fileno(), "wb", closefd=False), line_buffering=True)
    sys.stdout.reconfigure(encoding="utf-8")


def _log_to_terminal() -> None:
    log = logging.getLogger("blogtrawl")
    log.handlers = [SayHandler()]
    log.setLevel(logging.INFO)
