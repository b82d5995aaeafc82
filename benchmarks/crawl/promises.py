"""What a crawl promises, checked against the server's log on the saved sites.

tools/webbox data/sites.tar.xz python -m benchmarks.crawl.promises SHARED [kills] [delay] [web]
"""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.crawl.measure import Webbox, exported_urls, run, status_of

KILLS = 10


def kills(box, scratch):
    """Killed ten times, the crawl exports the same URLs, and repeats little."""
    usage, whole = run(box.crawl(scratch / "whole")), box.score()
    status = status_of(scratch / "whole")
    print(f"unbroken: {whole['pages']:,} pages fetched, {status['waiting']} waiting, fates {status['fates']}")
    chance = random.Random(0)
    for kill in range(1, KILLS + 1):
        process = subprocess.Popen(box.crawl(scratch / "killed"), stderr=subprocess.DEVNULL)
        goal = whole["requests"] * (kill - chance.random() / 2) / (KILLS + 1)
        while process.poll() is None and box.log.read_bytes().count(b"\n") < goal:
            time.sleep(0.05)
        process.kill()
        process.wait()
    run(box.crawl(scratch / "killed"))
    repeats = box.score()["repeats"]
    first, second = exported_urls(scratch / "whole"), exported_urls(scratch / "killed")
    seconds = repeats / KILLS / (whole["requests"] / usage.seconds)
    print(f"killed: {len(second):,} URLs exported, unbroken {len(first):,}; differing: {sorted(first ^ second)}")
    print(f"        {repeats:,} requests repeated, {seconds:.2f} s of crawling for each kill")


def delay(box, scratch):
    """With the default delay no host is asked twice within a second, a kill in between or not."""
    command = [*box.crawl(scratch / "polite", "seeds.txt", delay=1), "--max-time", "40s"]
    process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
    time.sleep(15)
    process.kill()
    process.wait()
    run(command)
    score = box.score()
    print(f"default delay: {score['requests']:,} requests, min_gap_s {score['min_gap_s']}")


def web(box, scratch):
    """Outside names do not resolve here, and must not stall the crawl."""
    usage = run([*box.crawl(scratch / "web", "seeds.txt", scope="web"), "--max-pages", "10000"])
    status = status_of(scratch / "web")
    box.score()
    dead = status["fates"].get("no-such-host", 0)
    print(f"web: {status['ending']} at {status['pages']:,} pages in {usage.seconds:.0f} s; {dead:,} URLs had no host")


if __name__ == "__main__":
    checks = {check.__name__: check for check in (kills, delay, web)}
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[2:] or checks:
            checks[name](Webbox(sys.argv[1]), Path(folder))
