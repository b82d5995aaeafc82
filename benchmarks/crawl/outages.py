"""A generated web, crawled once in health and once while every host has random outages. All hosts are on loopback.

python -m benchmarks.crawl.outages [--hosts 60] [--posts 40] [--dead 0.05] [--delay 0.2] [--seed 0]
"""

import argparse
import json
import random
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.crawl.measure import BLOGTRAWL, output_of, status_of
from tests.faults import FAULTS
from tests.web import Reply, Site, page, post

POSTS_PER_PAGE = 10


class Blog:
    """Each outage begins at a random request and lasts 1 to 8 s."""

    def __init__(self, number, arguments):
        chance = random.Random(f"{arguments.seed} {number}")
        self.pages = {"/robots.txt": Reply("User-agent: *\nDisallow: /drafts/", headers={"Content-Type": "text/plain"})}
        for start in range(0, arguments.posts, POSTS_PER_PAGE):
            paths = [f"/2024/03/post-{n}" for n in range(start, min(arguments.posts, start + POSTS_PER_PAGE))]
            for path in paths:
                dead = [f"{path}-old"] if chance.random() < arguments.dead else []
                self.pages[path] = post(f"Blog {number}, {path[9:]}", "/", *dead)
            older = [f"/page/{start + POSTS_PER_PAGE}"] if start + POSTS_PER_PAGE < arguments.posts else []
            self.pages[f"/page/{start}" if start else "/"] = page(f"Blog {number}, from {start}", *paths, *older)
        self.outages = {
            chance.randrange(arguments.posts): (chance.choice(list(FAULTS)), chance.uniform(1, 8))
            for _ in range(chance.randint(1, 3))
        }
        self.site = Site({"*": self.answer})
        self.begin(with_outages=False)

    def begin(self, with_outages):
        self.site.log.clear()
        self.planned, self.fault, self.fails_until = self.outages if with_outages else {}, None, 0.0

    def answer(self, request):
        if outage := self.planned.get(len(self.site.log) - 1):
            self.fault, self.fails_until = outage[0], time.monotonic() + outage[1]
        if time.monotonic() < self.fails_until:
            return FAULTS[self.fault](request)
        return self.pages.get(request.path, Reply("not here", 404))


def crawl(blogs, folder, delay, with_outages):
    for blog in blogs:
        blog.begin(with_outages)
    output_of(*BLOGTRAWL, "crawl", folder, *(blog.site.url for blog in blogs), "--delay", delay, "--no-workers")
    lines = output_of(*BLOGTRAWL, "export", folder, "--unit", "entries", "-o", "-").splitlines()
    entries = {(entry["url"], entry["title"], entry["text"]) for entry in map(json.loads, lines)}
    status = status_of(folder)
    print(f"{len(entries):,} entries, {status['requests']:,} requests, {status['seconds']:.0f} s; {status['fates']}")
    return entries


def main(arguments):
    blogs = [Blog(number, arguments) for number in range(arguments.hosts)]
    print("Outages:", dict(Counter(fault for blog in blogs for fault, _ in blog.outages.values())))
    with tempfile.TemporaryDirectory() as scratch:
        calm = crawl(blogs, Path(scratch, "calm"), arguments.delay, with_outages=False)
        rough = crawl(blogs, Path(scratch, "rough"), arguments.delay, with_outages=True)
    print(f"{len(calm - rough)} entries lost, {len(rough - calm)} too many")
    for blog in blogs:
        if wrong := [url for url, *_ in calm ^ rough if url.startswith(blog.site.url)]:
            print(f"  {len(wrong)} on {blog.site.host}, whose outages were {blog.outages}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hosts", type=int, default=60)
    parser.add_argument("--posts", type=int, default=40)
    parser.add_argument("--dead", type=float, default=0.05, help="the share of posts with a dead link")
    parser.add_argument("--delay", type=float, default=0.2)
    parser.add_argument("--seed", type=int, default=0)
    main(parser.parse_args())
