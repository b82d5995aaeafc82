"""The CPU seconds and the memory of each learning command, on a small and a large crawl of the saved sites.

tools/webbox data/sites.tar.xz python -m benchmarks.learning_commands SCRATCH [--only COMMAND...]

The crawls are kept in SCRATCH for the next run. Each command gets a fresh copy.
"""

import argparse
import random
import shutil
from contextlib import closing
from pathlib import Path

from benchmarks.crawl.measure import BLOGTRAWL, run
from benchmarks.links.saved import SavedSites, run_blogtrawl
from blogtrawl.storage.folder import Folder

SIZES = {1482: 260, 14_000: 2000}  # pages, and labels
LABELS = {"post": "post", "index": "index", "no": "non-blog"}
# Each one's arguments after the folder.
COMMANDS = {
    "label": ["TABLE"],
    "train": [],
    "worker": ["--once"],
    "reread": [],
    "predict": ["sourdough bread"],
    "evaluate model": [],
    "evaluate classifiers": [],
    "evaluate resampling": [],
    "evaluate links": [],
}


def prepare(folder: Path, pages: int, table: Path) -> None:
    saved = SavedSites()
    options = ["--scope", "seeds", "--delay", 0, "--allow-private", "--no-workers", "--max-pages", pages]
    run_blogtrawl("crawl", folder, "--seeds", saved.box / "seeds.txt", *options)
    with closing(Folder(folder).read()) as stored:
        urls = [url for (url,) in stored.execute("SELECT url FROM pages WHERE in_corpus ORDER BY id")]
    rows = [f"{url}\t{LABELS[label]}" for url in urls if (label := saved.label_of(url)) in LABELS]
    table.write_text("\n".join(["url\tlabel", *random.Random(0).sample(rows, SIZES[pages])]))
    run_blogtrawl("label", folder, table)


def measure(title: str, arguments: list[object]) -> None:
    usage = run([*BLOGTRAWL, *arguments])
    print(f"{title}: {usage.cpu_seconds:.1f} CPU s, {usage.peak_mb} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--only", nargs="+", choices=[*COMMANDS, "reproduce"], default=[*COMMANDS, "reproduce"])
    arguments = parser.parse_args()
    for pages in SIZES:
        folder, table, copy = (arguments.scratch / name for name in (f"{pages}", f"{pages}.tsv", "copy"))
        if not table.exists():
            prepare(folder, pages, table)
        for name in filter(COMMANDS.__contains__, arguments.only):
            shutil.rmtree(copy, ignore_errors=True)
            shutil.copytree(folder, copy)
            rest = [table if each == "TABLE" else each for each in COMMANDS[name]]
            measure(f"{name}, {pages:,} pages", [*name.split(), copy, *rest])
    if "reproduce" in arguments.only:
        measure("reproduce", ["reproduce"])


if __name__ == "__main__":
    main()
