"""What the crawl's main process spends on each page: its event loop, and SQLite with its triggers and indexes.

tools/webbox data/sites.tar.xz python -m benchmarks.crawl.main_process
"""

import os
import re
import tempfile
import time
from collections import Counter
from pathlib import Path

import aiosqlite

import blogtrawl
from blogtrawl.crawler.actions import crawling  # noqa: F401  (so that importing it is not timed)

_SUBJECT = re.compile(r"(?:INSERT|UPDATE|DELETE)(?: OR \w+)?(?: INTO| FROM)? \w+")


def time_statements(spent):
    execute = aiosqlite.Connection._execute_fetchall

    def timed(connection, sql, parameters):
        began = time.thread_time()
        try:
            return execute(connection, sql, parameters)
        finally:
            subject = _SUBJECT.search(sql)
            spent[subject[0] if subject else "queries"] += time.thread_time() - began

    aiosqlite.Connection._execute_fetchall = timed


def main():
    seeds, statements = Path(os.environ["WEBBOX"], "seeds-whole.txt").read_text().split(), Counter()
    time_statements(statements)
    with tempfile.TemporaryDirectory() as scratch:
        loop, whole = time.thread_time(), time.process_time()
        status = blogtrawl.crawl(Path(scratch, "crawl"), seeds, scope="seeds", delay=0, allow_private=True)
        loop, whole = time.thread_time() - loop, time.process_time() - whole
    rest = whole - loop - statements.total()
    rows = [("event loop", loop), ("SQLite", statements.total()), *statements.most_common(6), ("commits, others", rest)]
    for name, seconds in [*rows, ("all", whole)]:
        print(f"{name:<28} {1000 * seconds / status.pages:.3f} ms a page")


if __name__ == "__main__":
    main()
