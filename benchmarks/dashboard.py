"""How quickly the dashboard answers on a large crawl, made by copying a real one's rows over and over.

python -m benchmarks.dashboard REAL_CRAWL LARGE_CRAWL [--pages 500000]

LARGE_CRAWL is made if it does not exist; 500,000 pages take some gigabytes. The copies take the three hardest shapes
in turn: all on one huge site, each page on a site of its own, and sites like the real ones.
"""

import argparse
import json
import sqlite3
import subprocess
import time
import urllib.parse
import urllib.request
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from statistics import median

import psutil

from benchmarks.crawl.measure import BLOGTRAWL
from blogtrawl.crawler.folder.control import submit_labels
from blogtrawl.storage.backup import back_up
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import name_id, url_id
from blogtrawl.storage.records import UserLabel
from blogtrawl.storage.writing.history import HISTORY_ROWS

HUGE_SITE = "huge.example"
USER_LABELS = 5000
REPEATS = 10
PATIENCE_MS = 20_000  # a page is not asked for again after taking so long in all

_SHAPES = (f"'{HUGE_SITE}'", "format('page-%d-%d.example', :copy, seq)", "format('copy-%d.%s', :copy, name)")

Call = Callable[..., dict]


def multiply(real: Folder, large: Folder, pages: int) -> None:
    back_up(real, large.path)
    with closing(sqlite3.connect(large.crawl_file)) as stored:
        stored.create_function("name_id", 1, name_id)
        stored.create_function("url_id", 1, url_id)
        stored.executescript("PRAGMA synchronous = OFF; PRAGMA cache_size = -200000")
        last, size = stored.execute("SELECT max(seq), sum(in_corpus) FROM pages").fetchone()
        for copy in range(1, -(-pages // size)):
            with stored:
                _copy_rows(stored, copy, last)
        with stored:
            _lengthen_history(stored)
        labelled = stored.execute("SELECT url, label FROM pages WHERE in_corpus ORDER BY id LIMIT ?", (USER_LABELS,))
        labels = [UserLabel(*row) for row in labelled]
    submit_labels(large, labels, "table")


def _copy_rows(stored: sqlite3.Connection, copy: int, last: int) -> None:
    kept = ", ".join(
        name
        for (name,) in stored.execute("SELECT name FROM pragma_table_info('pages')")
        if name not in ("seq", "id", "url", "site_id", "folded_id")
    )
    statements = f"""
        CREATE TEMP TABLE copies AS SELECT *, format('https://%s/%d/%d', site, :copy, seq) AS new_url FROM (
            SELECT seq, title, {_SHAPES[copy % 3]} AS site
            FROM pages JOIN sites ON sites.id = site_id WHERE seq <= :last
        );
        INSERT OR IGNORE INTO sites (id, name, title, last_fetched_at)
        SELECT name_id(site), site, title, seq FROM copies;
        INSERT OR IGNORE INTO hosts (id, name, state)
        SELECT name_id(site), site, iif(seq % 2, 'asleep', 'idle') FROM copies;
        INSERT INTO pages (seq, id, url, site_id, folded_id, {kept})
        SELECT seq + :shift, url_id(new_url), new_url, name_id(site), url_id(new_url), {kept}
        FROM copies JOIN pages USING (seq);
        INSERT INTO bodies SELECT seq + :shift, content, dictionary_id, source, NULL FROM bodies WHERE seq <= :last;
        INSERT INTO entries SELECT seq + :shift, position, id + :copy, complete, length, published, lang
        FROM entries WHERE seq <= :last;
        DROP TABLE copies"""
    for statement in statements.split(";"):
        stored.execute(statement, {"copy": copy, "last": last, "shift": copy * last})


def _lengthen_history(stored: sqlite3.Connection) -> None:
    rows = [(time.time() - 300 * (HISTORY_ROWS - step), *[250 * step] * 5) for step in range(HISTORY_ROWS)]
    stored.execute("DELETE FROM history")
    stored.executemany("INSERT INTO history VALUES (?, ?, ?, ?, ?, ?)", rows)


def visits(call: Call) -> dict[str, Callable[[], object]]:
    """Each makes the requests that the browser waits for, one after another."""

    def blog(site: str) -> None:
        call(f"page?page={call(f'blog?site={site}')['evidence']['typical_page']}")

    def label(mode: str) -> str:
        page = call("queue", {"mode": mode})["pages"][0]
        call(f"page?page={page}")
        return page

    usual, page = call("blogs?offset=1")["blogs"][0]["site"], label("sample")
    return {
        "Overview": lambda: call("overview"),
        "Blogs": lambda: call("blogs"),
        "Blogs, far down by share": lambda: call("blogs?order=share&offset=2500"),
        "Blogs, a search": lambda: call("blogs?text=blog"),
        "Blogs, a search in Cyrillic": lambda: call("blogs?text=%D0%B1%D0%BB%D0%BE%D0%B3"),
        "A usual blog": lambda: blog(usual),
        "The huge blog": lambda: blog(HUGE_SITE),
        "Label, most doubtful": lambda: label("queue"),
        "Label, random sample": lambda: label("sample"),
        "A label and its undoing": lambda: call(
            "undo", {"undo": call("label", {"page": page, "label": "blog"})["undo"]}
        ),
        "Learning": lambda: call("learning"),
        "Export": lambda: (call("export/form"), call("export/check", {})),
        "Metrics": lambda: call("/metrics"),
        "Health": lambda: call("/health"),
    }


def caller(address: str) -> Call:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    address, _, token = address.partition("?token=")
    opener.addheaders = [("Authorization", f"Bearer {token}")]

    def call(path: str, body: dict | None = None) -> dict:
        url = urllib.parse.urljoin(f"{address}api/", path)
        data = None if body is None else json.dumps(body).encode()
        with opener.open(urllib.request.Request(url, data, {"Content-Type": "application/json"})) as response:
            answer = response.read()
        return json.loads(answer) if answer.startswith(b"{") else {}

    return call


def measure(folder: Folder) -> None:
    command = [*BLOGTRAWL, "serve", str(folder.path), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            call, process = caller(server.stdout.readline().strip()), psutil.Process(server.pid)
            status = call("overview")["status"]
            print(f"{status['pages']:,} pages, {status['sites']:,} sites, {status['blogs']:,} blogs; milliseconds:")
            print(f"{'':<30}{'median':>8}{'slowest':>8}{'CPU':>8}")
            for name, visit in visits(call).items():
                before = sum(process.cpu_times()[:2])
                times = []
                while len(times) < REPEATS and sum(times) < PATIENCE_MS:
                    times.append(_milliseconds(visit))
                cpu = 1000 * (sum(process.cpu_times()[:2]) - before) / len(times)
                print(f"{name:<30}{median(times):>8.0f}{max(times):>8.0f}{cpu:>8.0f}", flush=True)
            print(f"The server holds {process.memory_info().rss / 1e6:.0f} MB.")
        finally:
            server.terminate()


def _milliseconds(visit: Callable[[], object]) -> float:
    began = time.perf_counter()
    visit()
    return 1000 * (time.perf_counter() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("real", type=Path, metavar="REAL_CRAWL")
    parser.add_argument("large", type=Path, metavar="LARGE_CRAWL")
    parser.add_argument("--pages", type=int, default=500_000)
    arguments = parser.parse_args()
    if not arguments.large.exists():
        multiply(Folder.open(arguments.real), Folder(arguments.large), arguments.pages)
    measure(Folder.open(arguments.large))


if __name__ == "__main__":
    main()
