"""Makes cluster.tar.xz: a crawl on two shards, stopped by its budget. Run it from a checkout of the first release:

PYTHONPATH=. python /path/to/make_cluster.py
"""

import asyncio
import tarfile
import tempfile
from pathlib import Path

from tests.clusters import LoopCluster
from tests.web import Site, post

PORTS = (28461, 28462, 28463)


def main():
    urls = [f"http://127.0.0.1:{port}/{number}" for port in PORTS for number in range(4)]
    for port in PORTS:
        site = Site({"*": lambda request: post(request.headers["Host"] + request.path, *urls)})
        site.stop()
        site._address = ("127.0.0.1", port)
        site.start()
    with tempfile.TemporaryDirectory() as scratch:
        cluster = LoopCluster(Path(scratch, "crawl"))
        asyncio.run(cluster.run(*urls[::4], max_pages=6))
        with tarfile.open(Path(__file__).with_name("cluster.tar.xz"), "w:xz") as archive:
            archive.add(cluster.path, "crawl")


if __name__ == "__main__":
    main()
