"""What a page costs on three Ray nodes and in one process: CPU time, disk, and bytes between the nodes.

The cluster's time is that of the driver and of every process of every node, Ray's own included, from the start of
`crawl` to its end. Learning is off on both sides: it takes what the crawl leaves.

python -m benchmarks.cluster.cost [SITES [PAGES_PER_SITE]]
"""

import json
import sys
import tempfile
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import psutil

from benchmarks.cluster import nodes, web
from benchmarks.crawl import measure
from blogtrawl.storage.folder import Folder


class NodeTime:
    """Read while the processes live: Ray does not keep the times of those that end."""

    def __init__(self, cluster):
        self._cluster, self._latest = cluster, {}
        self.look()
        self._before = dict(self._latest)

    def look(self):
        for process in (process for node in self._cluster for process in node.processes()):
            with suppress(psutil.Error):
                role = self._latest.get(process.pid, ("ray",))[0]
                self._latest[process.pid] = (
                    nodes.role_of(process) if role == "ray" else role,
                    sum(process.cpu_times()[:2]),
                )
        return {}

    def by_role(self):
        self.look()
        seconds = Counter()
        for pid, (role, used) in self._latest.items():
            seconds[role] += used - self._before.get(pid, (role, 0.0))[1]
        return seconds


def crawl(folder, sites, *options, also=dict):
    seeds = [web.url_of(site, 0) for site in range(0, sites, 10)]
    common = ["--delay", 0, "--allow-private", "--no-workers"]
    usage = measure.run([*measure.BLOGTRAWL, "crawl", folder, *seeds, *common, *options], also=also)
    return usage, measure.status_of(folder)


def outbox_bytes(cluster):
    total = 0
    for path in (path for node in cluster for path in node.disk.iterdir()):
        with closing(Folder(path).read()) as stored:
            total += stored.execute("SELECT sum(length(parcel)) FROM outbox").fetchone()[0]
    return total


def report(name, usage, status, seconds, **more):
    pages = status["pages"]
    figures = {
        "crawl": name,
        "pages": pages,
        "seconds": round(usage.seconds),
        "cpu_ms_per_page": round(1000 * seconds.total() / pages, 3),
        "by_role": {role: round(1000 * used / pages, 3) for role, used in seconds.items()},
        "received_per_page": status["bytes_received"] // pages,
        "disk_per_page": status["disk_bytes"] // pages,
    }
    print(json.dumps(figures | more), flush=True)


def main(sites=200, pages=200):
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        with web.serving(sites, pages, scratch / "log"):
            usage, status = crawl(scratch / "one", sites)
            alone = usage.cpu_seconds / status["pages"]
            report("one process", usage, status, Counter(all=usage.cpu_seconds))
            with nodes.running(3, scratch) as cluster:
                clock = NodeTime(cluster)
                usage, status = crawl(scratch / "three", sites, "--ray", nodes.ADDRESS, "--shards", 3, also=clock.look)
                seconds = clock.by_role() + Counter(driver=usage.cpu_seconds)
                more = {
                    "head_bytes": Folder(scratch / "three").disk_bytes(),
                    "link_bytes_per_page": outbox_bytes(cluster) // status["pages"],
                    "against_one_process": round(seconds.total() / status["pages"] / alone, 3),
                }
                report("three nodes", usage, status, seconds, **more)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
