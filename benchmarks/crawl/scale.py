"""Long and large crawls of the generated web of endless_web.py, inside webbox or another loopback-only namespace.

python -m benchmarks.crawl.scale SCRATCH frontier|latency|long|learning|kills [SIZE]
"""

import os
import random
import shutil
import signal
import statistics
import subprocess
import sys
import time
from collections import Counter
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil

from benchmarks.crawl.endless_web import SILENT, host_name, page_path
from benchmarks.crawl.measure import BLOGTRAWL, ROLES, run, status_of
from blogtrawl.crawler.base.blocking import run_blocking
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.frontier import candidates
from blogtrawl.crawler.frontier.frontier import Frontier
from blogtrawl.storage import rounds
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.stored import PageReader, read_counts
from blogtrawl.storage.writing.database import open_database

URLS_PER_HOST = 100
WARM_UP_SECONDS = 15
HEALTHY_HOSTS = SILENT  # the first hosts have no faults, whose waits would hide the cost of the work


@contextmanager
def serving(latency, hosts):
    command = [sys.executable, "-m", "benchmarks.crawl.endless_web", str(latency), str(hosts)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        assert server.stdout.readline(), "the server did not start"
        try:
            yield psutil.Process(server.pid)
        finally:
            server.kill()


async def fill(folder, hosts, urls_per_host):
    """Let URLs in through the frontier's own door."""
    chance = random.Random(0)
    async with open_database(folder) as db:
        frontier = await Frontier.open(db, Settings())
        for number in range(hosts):
            root = candidates.seed(f"http://{host_name(number)}/")
            urls = (f"{root.url[:-1]}{page_path(n)}" for n in range(1, urls_per_host + 1))
            await frontier.admit(candidates.linked(url, root, chance.random()) for url in urls)
            if number % 500 == 0:
                await db.commit()
        await db.commit()


def filled(path, hosts, urls_per_host):
    shutil.rmtree(path, ignore_errors=True)
    folder = Folder.create(path)
    run_blocking(fill(folder, hosts, urls_per_host))
    return folder


def counts_of(folder):
    with closing(folder.read()) as stored:
        counts = read_counts(stored)
    pages = counts.get("label:blog", 0) + counts.get("label:non-blog", 0)
    return {"pages": pages, "requests": counts.get("requests", 0), "wal_mb": round(folder.wal_bytes() / 1e6)}


def resume(folder, *options):
    return [*BLOGTRAWL, "resume", str(folder.path), "--allow-private", *map(str, options)]


def watch(folder, *options, every=2.0):
    def also():
        return counts_of(folder) | {"idle": psutil.cpu_times().idle}

    return run(resume(folder, *options), every, also).samples


def rates(samples):
    first, last = samples[0], samples[-1]
    seconds = last["at"] - first["at"]
    busy = 1 - (last["idle"] - first["idle"]) / seconds / os.cpu_count()
    return (
        f"{(last['pages'] - first['pages']) / seconds:,.0f} pages/s, "
        f"{(last['requests'] - first['requests']) / seconds:,.0f} requests/s, cores {busy:.0%} busy, "
        f"memory {statistics.median(sample['pss_mb'] for sample in samples):.0f} MB "
        f"(peak {max(sample['pss_mb'] for sample in samples)}), "
        f"files {max(sample['files'] for sample in samples):,}, WAL {max(sample['wal_mb'] for sample in samples)} MB"
    )


def steady(samples, seconds):
    return [sample for sample in samples if WARM_UP_SECONDS <= sample["at"] <= seconds]


def seconds_to_first_request(folder, server):
    began = time.monotonic()
    with subprocess.Popen(resume(folder, "--max-time", "none"), stderr=subprocess.DEVNULL) as process:
        while len(server.net_connections()) < 2:  # one is the listener
            time.sleep(0.02)
        process.kill()
    return time.monotonic() - began


def frontier(scratch, size=10_000_000):
    """Speed and memory with a small and a large frontier."""
    for urls in (100_000, size):
        folder = filled(scratch / "frontier", urls // URLS_PER_HOST, URLS_PER_HOST)
        with serving(0, urls // URLS_PER_HOST) as server:
            samples = watch(folder, "--delay", 0, "--max-time", 45, "--no-workers")
            first_request = seconds_to_first_request(folder, server)
        began = time.monotonic()
        status_of(folder.path)
        print(f"{urls:,} URLs: {rates(steady(samples, 45))}")
        print(f"  resume to first request {first_request:.1f} s, status {time.monotonic() - began:.2f} s", flush=True)


def latency(scratch, size=5000):
    """Hosts that answer in 200 ms, under default politeness."""
    folder = filled(scratch / "latency", size, 20)
    with serving(0.2, size):
        print(f"{size:,} hosts at 200 ms: {rates(steady(watch(folder, '--max-time', 45, '--no-workers'), 45))}")


def long(scratch, size=500_000):
    """One long crawl with the workers on, in fifths."""
    folder = filled(scratch / "long", 5000, 1)
    with serving(0, 5000):
        samples = watch(folder, "--delay", 0, "--max-pages", size, every=5.0)
    for fifth in range(5):
        part = [sample for sample in samples if fifth <= 5 * sample["pages"] / size < fifth + 1]
        print(f"to {(fifth + 1) * size // 5:,} pages: {rates(part)}")
        print("  peaks:", ", ".join(f"{role} {max(sample[role] for sample in part)}" for role in ROLES))
    print(f"folder {folder.disk_bytes() / 1e6:,.0f} MB, {status_of(folder.path)['waiting']:,} URLs waiting")


def learning(scratch, size=30_000, runs=3):
    """What the worker finishes in a short and a longer flat-out crawl, and what that costs in speed."""
    for pages in (6500, size):
        pairs = [[_flat_out(scratch, pages, option) for option in ("--no-workers", "--workers")] for _ in range(runs)]
        off, on = map(statistics.median, zip(*pairs, strict=True))
        print(f"{pages:,} pages: the worker costs {1 - off / on:.1%} of the speed", flush=True)


def _flat_out(scratch, pages, option):
    folder = filled(scratch / "learning", HEALTHY_HOSTS, 1)
    with serving(0, HEALTHY_HOSTS):
        usage = run(resume(folder, "--delay", 0, "--max-pages", pages, option), every=1.0)
    with closing(folder.read()) as stored, closing(folder.read_control()) as control:
        by_model = dict(map(tuple, stored.execute("SELECT model, count(*) FROM pages GROUP BY model")))
        decisions = Counter(each.decision for each in rounds.read_rounds(control, rounds.count_rounds(control)))
    print(
        f"  {option}: {usage.seconds:.1f} s, {usage.cpu_seconds:.1f} CPU s, of which the worker's "
        f"{usage.worker_cpu_seconds:.1f}; rounds {dict(decisions)}; pages by model {by_model}",
        flush=True,
    )
    return usage.seconds


def kills(scratch, size=200):
    """kill -9 at random moments: the crawl, or one of its children and soon afterwards the crawl."""
    folder, chance = filled(scratch / "kills", 500, 1), random.Random(0)
    committed, workers_killed, lost = set(), 0, 0
    with serving(0.01, 500):
        run(resume(folder, "--delay", 0, "--max-pages", 5000, "--no-workers"))  # so that the worker has batches
        for _ in range(size // 2):
            process = subprocess.Popen(resume(folder, "--max-pages", "none", "--workers"), stderr=subprocess.DEVNULL)
            time.sleep(chance.uniform(0.1, 3.0))
            victim = chance.choice(
                psutil.Process(process.pid).children(recursive=True) or [psutil.Process(process.pid)]
            )
            with suppress(psutil.Error):
                workers_killed += "worker" in " ".join(victim.cmdline())
                victim.send_signal(signal.SIGKILL)
            time.sleep(chance.uniform(0, 0.5))
            committed |= _page_ids(folder)
            process.kill()
            process.wait()
            lost += len(committed - _page_ids(folder))
    with closing(folder.read()) as stored, closing(folder.read_control()) as control:
        checks = [connection.execute("PRAGMA integrity_check").fetchone()[0] for connection in (stored, control)]
        readable = sum(1 for _ in PageReader(stored).scan())
        query = "SELECT count(*) FROM urls WHERE fate = 'stored' AND id NOT IN (SELECT id FROM pages)"
        without_page = stored.execute(query).fetchone()[0]
    print(f"{size} kills ({workers_killed} of the worker): {len(committed):,} pages seen committed, {lost} lost")
    print(f"{readable:,} of {len(_page_ids(folder)):,} read back, {without_page} done with no page, integrity {checks}")


def _page_ids(folder):
    with closing(folder.read()) as stored:
        return {page_id for (page_id,) in stored.execute("SELECT id FROM pages")}


if __name__ == "__main__":
    scenario = {run.__name__: run for run in (frontier, latency, long, learning, kills)}[sys.argv[2]]
    scenario(Path(sys.argv[1]), *map(int, sys.argv[3:]))
