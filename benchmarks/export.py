"""Export a million entries to JSON Lines and Parquet while a crawl writes to the same folder.

    python -m benchmarks.export CRAWL WORK [--entries N] [--beside OPTION...]

CRAWL is a finished crawl. Its blog pages and feeds are copied into WORK under new site names, with their real HTML,
until they give N entries. Each round's texts are the real ones with the letters a to z exchanged, so that they are no
copies of each other; texts in other scripts stay copies. The options after --beside go to a `blogtrawl resume` that
runs meanwhile.
"""

import argparse
import json
import random
import shutil
import signal
import sqlite3
import string
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from functools import cache
from math import ceil
from pathlib import Path

import pyarrow.parquet

import blogtrawl
from benchmarks.crawl.measure import BLOGTRAWL, run
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import name_id
from blogtrawl.storage.packing import pack_content, unpack_content

IDS = {"id", "site_id", "folded_id", "canonical_id", "fingerprint"}
WANTED = "(is_feed OR in_corpus AND label = 'blog')"
COPIED_ROWS = {
    "sites": "blog_pages",
    "pages": WANTED,
    "bodies": f"seq IN (SELECT seq FROM original.pages WHERE {WANTED})",
    "entries": f"seq IN (SELECT seq FROM original.pages WHERE {WANTED})",
}


def multiply(crawl: Path, large: Path, entries: int) -> None:
    copies = ceil(entries / sum(1 for _ in blogtrawl.entries(crawl)))
    draft = shutil.copytree(crawl, large.with_name("draft"))
    with closing(sqlite3.connect(Folder(draft).crawl_file)) as database:
        database.execute("PRAGMA journal_mode = OFF")
        database.execute("PRAGMA synchronous = OFF")
        database.execute("ATTACH ? AS original", (str(Folder(crawl).crawl_file),))
        database.create_function("enciphered", 2, enciphered)
        last_seq = database.execute("SELECT max(seq) FROM pages").fetchone()[0]
        statements = [copying(database, table) for table in COPIED_ROWS]
        for copy in range(1, copies):
            for statement in statements:
                database.execute(statement, {"copy": copy, "mask": name_id(str(copy)), "shift": copy * last_seq})
            database.commit()
        database.execute("DELETE FROM main.unsettled")  # the verdicts came with the rows
        database.commit()
        database.execute("PRAGMA main.journal_mode = WAL")
    draft.rename(large)


@cache
def cipher(copy: int) -> bytes:
    letters = string.ascii_lowercase.encode()
    return bytes.maketrans(letters, bytes(random.Random(copy).sample(letters, len(letters))))


def enciphered(packed: bytes, copy: int) -> bytes:
    content, table = unpack_content(packed), cipher(copy)
    for entry in (content, *content.listed):
        for each in (entry, *entry.blocks):
            each.text = each.text.encode().translate(table).decode()
    return pack_content(content)


def copying(database: sqlite3.Connection, table: str) -> str:
    changed = {name: f"({name} | :mask) - ({name} & :mask)" for name in IDS}  # exclusive or
    changed |= {
        "seq": "seq + :shift",
        "url": "replace(url, '://', '://' || :copy || '-')",
        "content": "enciphered(content, :copy)",
        "name": ":copy || '-' || name",
    }
    columns = [row[1] for row in database.execute(f"PRAGMA table_info({table})")]
    values = ", ".join(changed.get(column, column) for column in columns)
    return f"INSERT INTO main.{table} SELECT {values} FROM original.{table} WHERE {COPIED_ROWS[table]}"


@contextmanager
def crawling(folder: Path, options: list[str]) -> Iterator[None]:
    before = blogtrawl.status(folder).pages
    with subprocess.Popen([*BLOGTRAWL, "resume", str(folder), *options], stderr=subprocess.DEVNULL) as crawl:
        try:
            while blogtrawl.status(folder).pages == before:
                if crawl.poll() is not None:
                    raise SystemExit("The crawl stored nothing. Give --beside seeds that the folder has not seen.")
                time.sleep(0.5)
            yield
        finally:
            crawl.send_signal(signal.SIGINT)


def measure(folder: Path, output: Path) -> dict[str, object]:
    wal = Path(f"{Folder(folder).crawl_file}-wal")
    pages_before = blogtrawl.status(folder).pages
    command = [*BLOGTRAWL, "export", folder, "-o", output, "--unit", "entries"]
    usage = run(command, also=lambda: {"wal_bytes": wal.stat().st_size if wal.exists() else 0})
    crawled = blogtrawl.status(folder).pages - pages_before
    entries = count_records(output)
    return {
        "format": output.suffix,
        "entries": entries,
        "seconds": round(usage.seconds, 1),
        "entries_per_second": round(entries / usage.seconds),
        "cpu_seconds": round(usage.cpu_seconds, 1),
        "peak_mb": usage.peak_mb,
        "output_mb": output.stat().st_size // 10**6,
        "largest_wal_mb": max(sample["wal_bytes"] for sample in usage.samples) // 10**6,
        "pages_crawled_meanwhile": crawled,
    }


def count_records(output: Path) -> int:
    if output.suffix == ".parquet":
        return pyarrow.parquet.read_metadata(output).num_rows
    with output.open("rb") as lines:
        return sum(1 for _ in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("crawl", type=Path)
    parser.add_argument("work", type=Path, help="keeps the large crawl for the next run: about 10 kB an entry")
    parser.add_argument("--entries", type=int, default=1_000_000)
    parser.add_argument("--beside", nargs=argparse.REMAINDER)
    arguments = parser.parse_args()
    large = arguments.work / f"crawl-{arguments.entries}"
    if not large.exists():
        multiply(arguments.crawl, large, arguments.entries)
    with crawling(large, arguments.beside) if arguments.beside else nullcontext():
        for output in (arguments.work / "entries.jsonl", arguments.work / "entries.parquet"):
            print(json.dumps(measure(large, output)), flush=True)
            output.unlink()


if __name__ == "__main__":
    main()
