"""Mine scattered sites undisturbed, then from a failing server with kills, on one machine and on three shards.

python -m benchmarks.mining.failures ../shared/data
"""

import argparse
import gzip
import json
import random
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil

from benchmarks.labelled import saved_pages
from benchmarks.mining.streams import write_files

COMMAND = (sys.executable, "-m", "blogtrawl")
FILES = 6
KILLS = 2


class Failing(BaseHTTPRequestHandler):
    """One answer in three is a 503, and each of the others breaks off within 600 kB."""

    def do_GET(self) -> None:
        server = self.server
        if server.random.random() < 1 / 3:
            server.seen["503"] += 1
            self.send_error(503)
            return
        data = (server.folder / self.path[1:]).read_bytes()
        start, most = int(self.headers.get("Range", "bytes=0-")[6:-1]), server.random.randrange(600_000)
        self.send_response(206 if start else 200)
        self.send_header("Content-Range", f"bytes {start}-{len(data) - 1}/{len(data)}")
        self.send_header("Content-Length", str(len(data) - start))
        self.end_headers()
        server.seen.update({"ranges": start > 0, "drops": start + most < len(data)})
        with suppress(ConnectionError):
            self.wfile.write(data[start : start + most])

    def log_message(self, *_: object) -> None:
        pass


def marks_in(folder: Path) -> list:
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"file:{folder}/crawl.db?mode=ro", uri=True)) as stored:
        return stored.execute("SELECT * FROM imports").fetchall()
    return []


def mine(folder: Path, source: object, *options: str, kills: int = 0, seen: Counter | None = None) -> str:
    """Each kill comes once the run has saved a new mark, and takes all its processes."""
    command = [*COMMAND, "import", str(folder), str(source), "--blogs-only", "--processes", "1", *options]
    for _ in range(kills):
        before, run = marks_in(folder), psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while run.poll() is None and marks_in(folder) == before:
            time.sleep(0.5)
        with suppress(psutil.NoSuchProcess):
            for process in [run, *run.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            seen["kills"] += 1
        run.wait()
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def exported(folder: Path, unit: str) -> dict[str, dict]:
    command = [*COMMAND, "export", str(folder), "--unit", unit, "-o", "-"]
    lines = subprocess.run(command, check=True, capture_output=True).stdout.splitlines()
    return {record["id"]: record for record in map(json.loads, lines)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as name, ThreadingHTTPServer(("127.0.0.1", 0), Failing) as server:
        server.folder, server.random, server.seen = (scratch := Path(name)), random.Random(0), Counter()
        files = write_files((page.document for page in saved_pages(data, 5, "more-sites")), scratch, FILES)
        (scratch / "warc.paths.gz").write_bytes(gzip.compress("\n".join(file.name for file in files).encode()))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        print(mine(scratch / "calm", scratch / "warc.paths.gz"))
        expected = {unit: exported(scratch / "calm", unit) for unit in ("pages", "entries")}
        for run, options in {"alone": (), "shards": ("--ray", "local", "--shards", "3")}.items():
            server.seen.clear()
            url = f"http://127.0.0.1:{server.server_port}/warc.paths.gz"
            print(mine(scratch / run, url, *options, kills=KILLS, seen=server.seen), dict(server.seen))
            for unit, records in expected.items():
                found = exported(scratch / run, unit)
                differing = [key for key in records.keys() | found.keys() if records.get(key) != found.get(key)]
                fields = {
                    name
                    for key in differing
                    for name, value in records.get(key, {}).items()
                    if found.get(key, {}).get(name) != value
                }
                print(f"{run}: {len(differing)} of {len(records):,} {unit} differ", *fields, flush=True)


if __name__ == "__main__":
    main()
