"""The CPU time of `import --blogs-only` beside FastWARC with Resiliparse, which only extracts text.

python -m benchmarks.mining.speed ../shared/data --peer 'PYTHON ../shared/tools/peers/with_resiliparse.py'
"""

import argparse
import resource
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.mining.streams import mixed_stream, write_files
from blogtrawl.crawler.folder.status import read_status
from blogtrawl.storage.folder import Folder


def cpu_seconds(*command: object) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compare(name: str, files: list[Path], peer: str, scratch: Path) -> None:
    ours = cpu_seconds(sys.executable, "-m", "blogtrawl", "import", scratch / name, *files, "--blogs-only")
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1000
    theirs = cpu_seconds(*shlex.split(peer), scratch / "peer", *files)
    status, size = read_status(Folder(scratch / name)), sum(file.stat().st_size for file in files)
    print(
        f"{name} ({size / 1e6:.0f} MB): {ours:.1f} s, the peer {theirs:.1f} s, so {theirs / ours:.2f} times its speed; "
        f"{status.pages:,} pages in {status.disk_bytes / 1e6:.0f} MB; the largest process so far had {peak} MB",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peer", required=True, help="a command that takes a folder and then WARC files")
    parser.add_argument("--pages", type=int, nargs="*", default=[10_000, 100_000], help="the sizes of the streams")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        compare("labelled", sorted(arguments.data.glob("pages-*.warc.gz")), arguments.peer, scratch)
        for pages in arguments.pages:
            files = write_files(mixed_stream(arguments.data, pages), scratch, 4)
            compare(f"stream-{pages}", files, arguments.peer, scratch)


if __name__ == "__main__":
    main()
