"""Running a command as a whole process, and watching what it uses."""

import json
import os
import resource
import select
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

BLOGTRAWL = [sys.executable, "-m", "blogtrawl"]
ROLES = ("main_mb", "analysis_mb", "worker_mb")


@dataclass
class Usage:
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    samples: list = field(default_factory=list)

    @property
    def peak_mb(self):
        return max((sample["pss_mb"] for sample in self.samples), default=0)

    @property
    def worker_cpu_seconds(self):
        """As last seen."""
        return sum({pid: used for sample in self.samples for pid, used in sample["worker_cpu"].items()}.values())


def footprint(pid):
    """Memory (PSS) and open files, summed over a process and its children; and the parts of it and of its worker."""
    memory, files, worker_cpu = Counter(), 0, {}
    with suppress(psutil.Error):
        for process in [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]:
            with suppress(psutil.Error):
                is_worker = "blogtrawl.crawler.workers.process" in process.cmdline()
                role = "main_mb" if process.pid == pid else "worker_mb" if is_worker else "analysis_mb"
                memory[role] += process.memory_full_info().pss / 1e6
                files += process.num_fds()
                if is_worker:
                    worker_cpu[process.pid] = sum(process.cpu_times()[:2])
    parts = {role: round(memory[role]) for role in ROLES}
    return {"pss_mb": round(memory.total()), "files": files, "worker_cpu": worker_cpu} | parts


def run(command, every=0.5, also=dict):
    """Run to the end, sampling the footprint and whatever `also` returns."""
    usage, before, began = Usage(), _children_cpu(), time.monotonic()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    ended = os.pidfd_open(process.pid)
    while not _is_readable(ended, every):
        usage.samples.append({"at": round(time.monotonic() - began, 1)} | footprint(process.pid) | also())
    usage.seconds = time.monotonic() - began
    os.close(ended)
    if process.wait():
        raise SystemExit(f"{' '.join(map(str, command))} ended with {process.returncode}")
    usage.cpu_seconds = _children_cpu() - before
    return usage


def _is_readable(descriptor, seconds):
    poll = select.poll()
    poll.register(descriptor, select.POLLIN)
    return bool(poll.poll(1000 * seconds))


def _children_cpu():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def output_of(*command):
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True).stdout


def status_of(folder):
    return json.loads(output_of(*BLOGTRAWL, "status", folder, "--json"))


def exported_urls(folder):
    return {json.loads(line)["url"] for line in output_of(*BLOGTRAWL, "export", folder, "-o", "-").split("\n") if line}


class Webbox:
    """The saved sites, from inside tools/webbox."""

    def __init__(self, shared):
        if "WEBBOX" not in os.environ:
            raise SystemExit("Run this inside tools/webbox.")
        self.tools = Path(shared, "tools")
        self.root = Path(os.environ["WEBBOX"])
        self.log = Path(os.environ["WEBBOX_LOG"])

    def crawl(self, folder, seeds="seeds-whole.txt", scope="seeds", delay=0):
        options = ["--seeds", self.root / seeds, "--scope", scope, "--delay", delay, "--allow-private"]
        return list(map(str, [*BLOGTRAWL, "crawl", folder, *options]))

    def score(self):
        """What the server saw since the last call."""
        score = json.loads(output_of(sys.executable, self.tools / "score-log"))
        self.log.write_text("")
        return score
