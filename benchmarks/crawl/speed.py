"""The whole crawl beside Scrapy's bare link-following, in turns, on the saved sites.

tools/webbox data/sites.tar.xz python -m benchmarks.crawl.speed SHARED --peers-python PYTHON_WITH_SCRAPY
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.crawl.measure import BLOGTRAWL, Webbox, output_of, run


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--peers-python", default=sys.executable)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--every", type=int, default=1, help="take only every Nth site")
    parser.add_argument("--skip", type=int, default=0, help="after so many")
    arguments = parser.parse_args()
    box = Webbox(arguments.shared)
    sites = (box.root / "seeds-whole.txt").read_text().splitlines()[arguments.skip :: arguments.every]
    peers = box.tools / "peers"
    rates = {}
    for _ in range(arguments.runs):
        with tempfile.TemporaryDirectory() as scratch:
            folder, seeds = Path(scratch, "crawl"), Path(scratch, "seeds.txt")
            seeds.write_text("\n".join(sites))
            commands = {
                "scrapy": [arguments.peers_python, peers / "with_scrapy.py", seeds, Path(scratch, "out.jsonl"), 10**6],
                "floor": [arguments.peers_python, peers / "floor.py", seeds],
                "blogtrawl": box.crawl(folder, seeds),
            }
            for name, command in commands.items():
                usage, score = run(command, every=1.0), box.score()
                rates.setdefault(name, []).append(score["pages"] / usage.seconds)
                print(
                    f"{name:<10} {score['pages']:,} pages, {score['requests']:,} requests, {usage.seconds:.1f} s, "
                    f"{usage.cpu_seconds:.1f} CPU s, {usage.peak_mb} MB, {rates[name][-1]:.0f} pages/s"
                )
            export = run([*BLOGTRAWL, "export", folder, "--unit", "entries", "-o", Path(scratch, "entries.jsonl")], 60)
            rates.setdefault("and export", []).append(score["pages"] / (usage.seconds + export.seconds))
            sizes = compare_with_warc(folder, Path(scratch, "pages.warc.gz"))
    for name, values in rates.items():
        ratio = statistics.median(values) / statistics.median(rates["scrapy"])
        print(f"median {name:<10} {statistics.median(values):.0f} pages/s, {ratio:.2f} times Scrapy")
    print(sizes)


def compare_with_warc(folder, warc):
    folder_bytes = sum(file.stat().st_size for file in folder.rglob("*"))
    output_of(*BLOGTRAWL, "export", folder, "-o", warc)
    return f"folder {folder_bytes / 1e6:.1f} MB, gzipped WARC of its corpus {warc.stat().st_size / 1e6:.1f} MB"


if __name__ == "__main__":
    main()
