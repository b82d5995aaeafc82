"""A crawl on three Ray nodes against one process: the same URLs, and politeness, whatever is killed.

python -m benchmarks.cluster.failures [--sites N] [--pages N] [--cases NAME...]
"""

import argparse
import json
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.cluster import nodes, web
from benchmarks.crawl.measure import BLOGTRAWL, exported_urls, output_of
from blogtrawl.crawler.folder.status import read_status
from blogtrawl.storage.folder import Folder

DELAY = 1.0
ON_RAY = ["--ray", nodes.ADDRESS, "--shards", "3"]


class Run:
    def __init__(self, folder, *options):
        self.folder = folder
        self._options = ["--delay", str(DELAY), "--allow-private", "--no-workers", "--processes", "1", *options]
        self.start()

    def start(self):
        self.driver = subprocess.Popen([*BLOGTRAWL, "crawl", self.folder, web.url_of(0, 0), *self._options])

    def wait_until(self, condition):
        folder = Folder(self.folder)
        while not (folder.exists() and condition(read_status(folder))):
            assert self.driver.poll() is None, "the crawl ended early"
            time.sleep(0.3)

    def wait_until_missed(self):
        self.wait_until(lambda status: "blogtrawl rebuild" in (status.activity or ""))


def nothing(run, cluster):
    pass


def actor(run, cluster):
    cluster[1].kill_actors()


def node(run, cluster):
    cluster[1].kill()
    run.wait_until_missed()
    cluster[1].start()


def disk(run, cluster):
    """The node stays down, so the shard is rebuilt on another."""
    plan = json.loads(Folder(run.folder).cluster_file.read_text())
    (lost,) = cluster[2].disk.glob(f"{plan['id']}-*")
    cluster[2].kill()
    shutil.rmtree(cluster[2].disk)
    run.wait_until_missed()
    output_of(*BLOGTRAWL, "rebuild", run.folder, lost.stem.rpartition("-")[2])


def driver(run, cluster):
    run.driver.kill()
    run.driver.wait()
    time.sleep(3)
    run.start()


CASES = {case.__name__: case for case in (nothing, actor, node, driver, disk)}


def finish(name, run, log, expected=None):
    assert run.driver.wait() == 0
    urls = exported_urls(run.folder)
    found = {"case": name, "pages": len(urls), "same_urls": expected is None or urls == expected}
    print(json.dumps(found | web.read_politeness(log, DELAY)), flush=True)
    return urls


def main(sites, pages, cases):
    with tempfile.TemporaryDirectory() as name:
        scratch, log = Path(name), Path(name, "log")
        with web.serving(sites, pages, log):
            expected = finish("one process", Run(scratch / "one"), log)
            with nodes.running(3, scratch) as cluster:
                for case in (case for case in CASES if case in cases):
                    run = Run(scratch / case, *ON_RAY)
                    run.wait_until(lambda status: status.pages > len(expected) / 4)
                    CASES[case](run, cluster)
                    finish(case, run, log, expected)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=150)
    parser.add_argument("--pages", type=int, default=8, help="of each site")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=CASES)
    main(**vars(parser.parse_args()))
