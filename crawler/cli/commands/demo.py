"""`demo`: a real crawl of a small built-in web."""

import argparse
import shutil
from pathlib import Path

from blogtrawl.crawler.base.exits import FINISHED
from blogtrawl.crawler.base.terminal import say, show
from blogtrawl.crawler.cli.commands import Subparsers, add_command
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import UserError

_MARK = "made-by-demo"


def add_parsers(subparsers: Subparsers) -> None:
    parser = add_command(
        subparsers, "demo", _demo, "crawl a small built-in web on this machine, and export it", "blogtrawl demo"
    )
    parser.add_argument(
        "folder", metavar="DIR", nargs="?", type=Path, default=Path("blogtrawl-demo"), help="(blogtrawl-demo)"
    )


def _demo(arguments: argparse.Namespace) -> int:
    import json

    from blogtrawl.crawler.actions.demo.server import serve_web
    from blogtrawl.crawler.cli.main import main

    path: Path = arguments.folder
    _clear(Folder(path))
    with serve_web() as start:
        say(f"Three blogs, a shop and a forum are being served on this machine, linked from {start}\n")
        crawl = ["crawl", str(path), start, "--allow-private", "--delay", "0.1", "--contact", "demo"]
        say(f"$ blogtrawl {' '.join(crawl)}")
        if code := main(crawl):
            return code
    export = ["export", str(path), "-o", str(path / "entries.jsonl"), "--unit", "entries"]
    say(f"\n$ blogtrawl {' '.join(export)}")
    if code := main(export):
        return code
    say()
    for entry in map(json.loads, (path / "entries.jsonl").read_text("utf-8").splitlines()):
        show(f"{(entry['published'] or '')[:10]:<10}  {entry['lang']}  {entry['title']}")
    say(f"\nLook around with: blogtrawl serve {path}")
    say("Crawl the real web with: blogtrawl crawl corpus URL --max-pages 1000 --contact you@example.org")
    return FINISHED


def _clear(folder: Folder) -> None:
    """The demo's servers get new ports each time, so an earlier demo cannot be resumed. Only its crawl is deleted."""
    if (folder.path / _MARK).exists():
        with folder.writer_lock():
            for file in (*folder.path.glob("crawl.db*"), *folder.path.glob("control.db*"), folder.settings_file):
                file.unlink(missing_ok=True)
            shutil.rmtree(folder.models, ignore_errors=True)
    elif folder.path.is_file() or (folder.path.exists() and any(folder.path.iterdir())):
        raise UserError(f"{folder.path} already holds something. Name a new folder: blogtrawl demo DIR")
    folder.path.mkdir(parents=True, exist_ok=True)
    (folder.path / _MARK).touch()
