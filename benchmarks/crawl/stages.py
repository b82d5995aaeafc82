"""CPU time of each stage of the analysis, by replaying a crawl folder's pages through one analyser.

python -m benchmarks.crawl.stages FOLDER [PAGES]
"""

import sys
import tempfile
import time
from collections import Counter
from itertools import islice

from blogtrawl.crawler.analysis import analyser, judging
from blogtrawl.crawler.analysis.messages import BATCH_SIZE, Answers, Job, Setup, framed
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.frontier import candidates
from blogtrawl.models.detector.features import vectors
from blogtrawl.models.detector.model import PageModel
from blogtrawl.models.links.scorer import LinkScorer
from blogtrawl.models.reading import page
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.stored import PageReader

STAGES = [
    ("decode and parse", page, ["decode", "parse"]),
    ("the pass over the tree", page, ["walk"]),
    ("title, places and body", page, ["read_titles", "place_lines", "find_body", "leave_out_teasers"]),
    ("pagers and gates", page, ["take_off_pager", "take_off_gate", "screen_listed", "with_embedded_post"]),
    ("language", page, ["detect_language"]),
    ("comments", page, ["read_comments"]),
    ("listed entries", page, ["find_listing"]),
    ("date, authors and tags", page, ["find_clues"]),
    ("blocks and text", page, ["outline_of", "plain_text", "text_of"]),
    ("walls, wishes, heuristic", judging, ["refuse_walls", "read_wishes", "detect"]),
    ("the page model's features", vectors, ["vectorise"]),
    ("its score", PageModel, ["judge_vector"]),
    ("links and their context", analyser, ["read_links"]),
    ("link scores", LinkScorer, ["score"]),
    ("feeds", analyser, ["read_listing"]),
    ("compression and entry ids", analyser.Analyser, ["_pack"]),
    ("URL ids, novelty and the rest", analyser.Analyser, ["analyse"]),
]


def instrument(spent):
    """Each stage is charged its own time, without that of the stages that it calls."""
    inner = [0.0]

    def timed(stage, function):
        def wrapper(*arguments):
            inner.append(0.0)
            began = time.thread_time()
            try:
                return function(*arguments)
            finally:
                elapsed = time.thread_time() - began
                spent[stage] += elapsed - inner.pop()
                inner[-1] += elapsed

        return wrapper

    for stage, owner, names in STAGES:
        for name in names:
            setattr(owner, name, timed(stage, getattr(owner, name)))


def job_for(document):
    document.headers = [(name, value) for name, value in document.headers if name.lower() != "content-encoding"]
    return Job(candidates.linked(document.url, candidates.seed(document.url), 0.0), document)


def replay(documents):
    jobs = list(map(job_for, documents))
    with tempfile.TemporaryDirectory() as scratch:
        replaying = analyser.Analyser(Setup(str(Folder.create(scratch).path), Settings()))
        for start in range(0, len(jobs), BATCH_SIZE):
            framed(Answers(replaying.analyse(jobs[start : start + BATCH_SIZE])))


def main(folder, most=None):
    pages = islice(PageReader(Folder.open(folder).read()).scan(), int(most) if most else None)
    documents, spent = [stored.document for stored in pages], Counter()
    instrument(spent)
    replay(documents)
    for stage, *_ in STAGES:
        print(f"{stage:<32} {1000 * spent[stage] / len(documents):.3f} ms")
    print(f"{f'all, over {len(documents):,} pages':<32} {1000 * spent.total() / len(documents):.3f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
