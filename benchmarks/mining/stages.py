"""Where the CPU time of `import --blogs-only` goes, and that of FastWARC with Resiliparse.

python -m benchmarks.mining.stages ../shared/data --python PYTHON_WITH_RESILIPARSE
"""

import argparse
import gc
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import process_time
from typing import Any

import msgspec
from selectolax.lexbor import LexborHTMLParser

from benchmarks.mining.speed import cpu_seconds
from benchmarks.mining.streams import mixed_stream, write_files
from blogtrawl.crawler.analysis.analyser import Analyser
from blogtrawl.crawler.analysis.messages import Analysis, Job, Setup
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.folder.opening import create_folder
from blogtrawl.crawler.frontier import candidates
from blogtrawl.crawler.intake.sieving import Sifter
from blogtrawl.storage.disk.zstd import zstd
from blogtrawl.storage.packing import LEVEL
from blogtrawl.storage.sources import read_documents

PEER = """
import sys
from time import process_time as now
from fastwarc.warc import ArchiveIterator, WarcRecordType
from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.encoding import detect_encoding
from resiliparse.parse.html import HTMLTree

start, parsing, extracting = now(), 0, 0
for path in sys.argv[1:]:
    for record in ArchiveIterator(open(path, "rb"), record_types=WarcRecordType.response):
        body, read = record.reader.read(), now()
        tree, parsed = HTMLTree.parse_from_bytes(body, record.http_charset or detect_encoding(body)), now()
        extract_plain_text(tree, main_content=True)
        del tree
        parsing, extracting = parsing + parsed - read, extracting + now() - parsed
print(f"the peer: unpacking {now() - start - parsing - extracting:.1f} s, parsing {parsing:.1f} s, "
      f"extracting {extracting:.1f} s, whole {now():.1f} s")
"""
COMPRESSING = "compressing, within those"


class Stopwatch:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)
        self.calls: Counter[str] = Counter()

    def timed(self, stage: str | Callable[[Any], str], work: Callable[..., Any], *given: Any) -> Any:
        start = process_time()
        result = work(*given)
        name = stage if isinstance(stage, str) else stage(result)
        self.seconds[name] += process_time() - start
        self.calls[name] += 1
        return result


def time_stages(files: list[Path], scratch: Path) -> tuple[Stopwatch, Stopwatch]:
    """The stages, and their floors: one pass over the bytes, Lexbor's parse alone, and one call of zstd."""
    stages, floors, sifter = Stopwatch(), Stopwatch(), Sifter(blogs_only=True)
    analyser = Analyser(Setup(str(create_folder(scratch / "empty").path), Settings(order="breadth")))
    analyser._pack = partial(stages.timed, COMPRESSING, analyser._pack)  # type: ignore[method-assign]
    gc.freeze()
    gc.set_threshold(20_000)
    documents = (document for file in files for document in read_documents(file, print))
    while document := stages.timed("unpacking", next, documents, None):
        kept, body = stages.timed("first stage", sifter.sift, document), document.body
        floors.timed("first stage", body.count, b'"')
        if isinstance(kept, str):
            continue
        job = Job(candidates.seed(kept.url), kept, is_live=False, only_blogs=True)
        stages.timed("messages", lambda job: msgspec.msgpack.decode(msgspec.msgpack.encode(job), type=Job), job)
        analyses = stages.timed(_outcome, analyser.analyse, [job])
        floors.timed(_outcome(analyses), LexborHTMLParser, body)
        if analyses[0].page:
            floors.timed(COMPRESSING, zstd.compress, body, LEVEL)
    return stages, floors


def _outcome(analyses: list[Analysis]) -> str:
    page = analyses[0].page
    return "read in vain" if not page else "blogs' pages" if page.row.kind else "doubtful pages"


def print_stages(files: list[Path], python: str, scratch: Path) -> None:
    """Each stage runs in this process. The rest is what a real run takes beyond them."""
    stages, floors = time_stages(files, scratch)
    for stage, spent in stages.seconds.items():
        floor = f", floor {floors.seconds[stage]:.1f} s" if stage in floors.seconds else ""
        print(f"{stage}: {spent:.1f} s for {stages.calls[stage]:,}{floor}")
    whole = cpu_seconds(sys.executable, "-m", "blogtrawl", "import", scratch / "mined", *files, "--blogs-only")
    rest = whole - sum(stages.seconds.values()) + stages.seconds[COMPRESSING]
    print(f"the rest: {rest:.1f} s, whole: {whole:.1f} s", flush=True)
    subprocess.run([python, "-c", PEER, *files], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--python", required=True)
    parser.add_argument("--pages", type=int, help="a stream of this size, in place of the labelled pages")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        files = sorted(arguments.data.glob("pages-*.warc.gz"))
        if arguments.pages:
            files = write_files(mixed_stream(arguments.data, arguments.pages), Path(name), 4)
        print_stages(files, arguments.python, Path(name))


if __name__ == "__main__":
    main()
