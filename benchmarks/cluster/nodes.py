"""Real Ray nodes on this machine. Each has a folder of its own for a disk, which the driver is not told of."""

import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from benchmarks.cluster.web import require_loopback_only

ADDRESS = "127.0.0.2:6379"
ENVIRONMENT = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_worker_niceness": "0", "OMP_NUM_THREADS": "1"}
_SMALL = ["--num-cpus=1", "--object-store-memory=100000000", "--disable-usage-stats", "--block"]
_SMALL += ["--include-log-monitor=false"]


class Node:
    def __init__(self, number, scratch):
        self.number, self.disk = number, scratch / f"disk-{number}"
        self._scratch = scratch

    def start(self):
        role = [f"--address={ADDRESS}"] if self.number else ["--head", "--include-dashboard=false"]
        role.append(f"--node-ip-address=127.0.0.{2 + self.number}")
        ports = [f"--min-worker-port={20000 + 1000 * self.number}", f"--max-worker-port={20999 + 1000 * self.number}"]
        log = self._scratch / f"node-{self.number}.log"
        with log.open("w") as output:
            self._process = subprocess.Popen(
                [Path(sys.executable).with_name("ray"), "start", *role, *ports, *_SMALL],
                env=os.environ | {"BLOGTRAWL_SHARDS": str(self.disk), "PYTHONUNBUFFERED": "1"},
                stdout=output,
                stderr=output,
            )
        while "Ray runtime started" not in log.read_text():
            if self._process.poll() is not None:
                raise SystemExit(f"Ray did not start:\n{log.read_text()}")
            time.sleep(0.2)

    def processes(self):
        if self._process.poll() is not None:
            return []
        return [root := psutil.Process(self._process.pid), *root.children(recursive=True)]

    def kill(self):
        for process in self.processes():
            with suppress(psutil.Error):
                process.kill()
        self._process.wait()

    def kill_actors(self):
        actors = [process for process in self.processes() if role_of(process) == "actors"]
        assert actors, "no actor runs on this node"
        for process in actors:
            process.kill()


def role_of(process):
    with suppress(psutil.Error):
        command = " ".join(process.cmdline())
        return "actors" if "ShardActor" in command else "analysis" if "-m blogtrawl" in command else "ray"
    return "ray"


@contextmanager
def running(count, scratch):
    require_loopback_only()
    os.environ.update(ENVIRONMENT, RAY_TMPDIR=str(scratch), RAY_AUTH_TOKEN=secrets.token_hex(32))
    nodes = []
    try:
        for number in range(count):
            nodes.append(Node(number, scratch))
            nodes[-1].start()
        yield nodes
    finally:
        for node in nodes:
            node.kill()
