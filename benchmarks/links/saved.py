"""The saved sites as webbox serves them: their true labels, and what a crawl asked of them."""

import csv
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit


class Request(NamedTuple):
    file: str | None  # of labels.tsv; None for anything else, and for a request that failed
    label: str | None


class SavedSites:
    def __init__(self) -> None:
        if "WEBBOX" not in os.environ:
            raise SystemExit("Run this inside webbox: ../shared/tools/webbox ../shared/data/sites.tar.xz COMMAND")
        self.box = Path(os.environ["WEBBOX"])
        with (self.box / "labels.tsv").open(encoding="utf-8") as table:
            self.rows = {row["file"]: row for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE)}
        self.seeds = {urlsplit(seed).netloc: seed for seed in (self.box / "seeds.txt").read_text().split()}

    def file_of(self, url: str) -> str | None:
        parts = urlsplit(url)
        for ending in ("", ".html", "index.html", "index.htm", "/index.html"):
            if (file := f"{parts.hostname}{unquote(parts.path)}{ending}") in self.rows:
                return file
        return None

    def label_of(self, url: str) -> str | None:
        file = self.file_of(url)
        return self.rows[file]["label"] if file else None

    def crawl(self, hosts: Sequence[str], *options: object) -> list[Request]:
        """Crawl these hosts into a folder that is thrown away. Returns what the server saw, robots.txt aside."""
        log = Path(os.environ["WEBBOX_LOG"])
        start = log.stat().st_size
        with tempfile.TemporaryDirectory() as scratch:
            seeds = [self.seeds[host] for host in hosts]
            run_blogtrawl("crawl", Path(scratch, "crawl"), *seeds, "--scope", "seeds", "--allow-private", *options)
        requests = []
        for line in log.read_bytes()[start:].decode().splitlines():
            _, url, status, *_ = line.split("\t")
            if not url.endswith("/robots.txt"):
                file = self.file_of(url) if status == "200" else None
                requests.append(Request(file, self.rows[file]["label"] if file else None))
        return requests


def run_blogtrawl(*arguments: object) -> None:
    command = [sys.executable, "-m", "blogtrawl", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(done.stderr)


def host_of_file(file: str) -> str:
    return file.partition("/")[0]
