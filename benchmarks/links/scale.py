"""The cost of link prediction: the predictors at a million pairs, the inline scorer, and a round on a large frontier.

python -m benchmarks.links.scale predictors
python -m benchmarks.links.scale scorer all-sites
python -m benchmarks.links.scale round all-sites
"""

import argparse
import gc
import json
import resource
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.sparse import vstack

from blogtrawl.crawler.base.settings import Settings, save_settings
from blogtrawl.crawler.workers.links.round import run_round
from blogtrawl.models.links.content.blend import BlendedWords
from blogtrawl.models.links.content.pairs import Pairs
from blogtrawl.models.links.content.paper import NearestLinks
from blogtrawl.models.links.content.vectors import Documents
from blogtrawl.models.links.scorer import LinkScorer, LinkSource
from blogtrawl.models.urls.sites import site_of
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.stored import PageReader

QUERIES = 512


def many_pairs(count: int) -> Pairs:
    """The shipped sample over and over, each copy as other pages of other sites."""
    sample = Pairs.sample()
    copy, row = np.divmod(np.arange(count), len(sample))
    table = vstack([sample.targets.table] * (copy[-1] + 1), "csr")
    pairs, shift = sample[row], copy * sample.targets.table.shape[0]
    links = replace(pairs.links, site=pairs.links.site + copy, page=Documents(table, pairs.links.page.rows + shift))
    return Pairs(pairs.vocabulary, links, Documents(table, pairs.targets.rows + shift))


def predictors(arguments: argparse.Namespace) -> None:
    for count in (arguments.pairs // 100, arguments.pairs // 10, arguments.pairs):
        pairs = many_pairs(count)
        for predictor in (BlendedWords(), NearestLinks()):
            start = time.process_time()
            predictor.fit(pairs.links, pairs.targets)
            fitted = time.process_time()
            predictor.predict(pairs.links[:QUERIES])
            per_link = (time.process_time() - fitted) / QUERIES
            _report(predictor=type(predictor).__name__, pairs=count, fit_s=fitted - start, link_ms=1000 * per_link)


def scorer(arguments: argparse.Namespace) -> None:
    with closing(Folder.open(arguments.crawl).read()) as stored:
        pages = [
            (page.source.links, LinkSource(*(page.row[name] for name in ("url", "label", "kind", "lang"))))
            for page in PageReader(stored).scan()
        ]
    loaded, links = LinkScorer.load(), sum(len(links) for links, _ in pages)
    for shown, _ in pages:
        for link in shown:
            site_of(link.url)  # the crawl reads each new host's name in any order, and that is cached
    gc.freeze()
    start = time.process_time()
    for page in pages:
        loaded.score(*page, outward=arguments.scope == "web")
    spent = time.process_time() - start
    _report(pages=len(pages), links=links, page_ms=1000 * spent / len(pages), link_us=1e6 * spent / links)


def large_round(arguments: argparse.Namespace) -> None:
    """On a copy in which the dead and out-of-scope links wait again, beside millions on other hosts."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Folder(shutil.copytree(arguments.crawl, Path(scratch, "crawl")))
        save_settings(folder, Settings())
        with closing(sqlite3.connect(folder.crawl_file)) as db, db:
            db.execute("UPDATE urls SET fate = 'waiting' WHERE fate IN ('out-of-scope', 'not-found', 'fruitless')")
            db.execute("UPDATE hosts SET state = 'queued', priority = 0.5")
            db.execute(
                """WITH RECURSIVE numbers (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers LIMIT ?)
                INSERT INTO urls (id, url, host_id, fate, score, depth)
                SELECT n, printf('https://site-%d.invalid/%d', n / 20, n), n / 20, 'waiting', n % 97 / 1000.0, 1
                FROM numbers""",
                (arguments.waiting,),
            )
            db.execute(
                """INSERT INTO hosts (id, name, state, priority)
                SELECT id, printf('site-%d.invalid', id), 'queued', score FROM urls WHERE id BETWEEN 0 AND ? / 20""",
                (arguments.waiting,),
            )
        subprocess.run([sys.executable, "-m", __spec__.name, "one-round", str(folder.path)], check=True)


def one_round(arguments: argparse.Namespace) -> None:
    done = run_round(Folder.open(arguments.crawl))
    _report(examples=done.examples, rescored=done.rescored, cpu_s=time.process_time())


def _report(**figures: object) -> None:
    figures["peak_mb"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(json.dumps({name: round(value, 3) if isinstance(value, float) else value for name, value in figures.items()}))


def main() -> None:
    runs = {"predictors": predictors, "scorer": scorer, "round": large_round, "one-round": one_round}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=runs)
    parser.add_argument("crawl", type=Path, nargs="?")
    parser.add_argument("--scope", choices=("web", "seeds"), default="web")
    parser.add_argument("--pairs", type=int, default=1_000_000)
    parser.add_argument("--waiting", type=int, default=3_000_000)
    arguments = parser.parse_args()
    if arguments.crawl is None and arguments.what != "predictors":
        parser.error(f"{arguments.what} needs a crawl folder")
    runs[arguments.what](arguments)


if __name__ == "__main__":
    main()
