"""Every interface, as a whole process: start-up, small and large inputs, and trafilatura beside `classify`.

python -m benchmarks.crawl.commands DATA --peers-python PYTHON_WITH_TRAFILATURA
"""

import argparse
import pickle
import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.crawl.measure import BLOGTRAWL, run
from blogtrawl.storage.sources import read_documents

# It gets the pages already unpacked, which spares it the reading of the WARC files.
TRAFILATURA = """
import pickle, sys, trafilatura
for url, body in pickle.load(open(sys.argv[1], "rb")):
    trafilatura.extract(body, url=url, fast=True, output_format="json", with_metadata=True)
"""


def median_seconds(*command):
    return statistics.median(run(command, every=60).seconds for _ in range(5))


def beside_trafilatura(arguments, warcs, folder, scratch):
    pages = [(document.url, document.body) for warc in warcs for document in read_documents(warc, print)]
    (scratch / "pages").write_bytes(pickle.dumps(pages))
    (scratch / "page.html").write_bytes(sorted((body for _, body in pages), key=len)[len(pages) // 2])
    peer = run([arguments.peers_python, "-c", TRAFILATURA, scratch / "pages"], every=60).cpu_seconds
    print(f"trafilatura: {1000 * peer / len(pages):.1f} ms of CPU a page")
    for name, command in {"classify": ["classify", *warcs, "--json"], "import": ["import", folder, *warcs]}.items():
        usage = run([*BLOGTRAWL, *command], every=1)
        print(
            f"{name}: {1000 * usage.cpu_seconds / len(pages):.1f} ms of CPU a page, {usage.seconds:.1f} s, "
            f"{usage.peak_mb} MB, {peer / usage.cpu_seconds:.1f} times trafilatura"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peers-python", default=sys.executable)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        folder, page = scratch / "crawl", scratch / "page.html"
        beside_trafilatura(arguments, sorted(arguments.data.glob("pages-*.warc.gz")), folder, scratch)
        commands = {
            "--help": ["--help"],
            "status": ["status", folder],
            "why": ["why", folder, "https://example.org/"],
            "classify, one file": ["classify", page],
            "label": ["label", folder, arguments.data / "pages.tsv"],
            "export, JSON Lines": ["export", folder, "-o", scratch / "pages.jsonl"],
            "export, Parquet": ["export", folder, "-o", scratch / "pages.parquet"],
        }
        for label, command in commands.items():
            print(f"{label}: {median_seconds(*BLOGTRAWL, *command):.2f} s")
        script = f"import blogtrawl; blogtrawl.classify(open({str(page)!r}, 'rb').read())"
        print(f"Python, import and classify one page: {median_seconds(sys.executable, '-c', script):.2f} s")


if __name__ == "__main__":
    main()
