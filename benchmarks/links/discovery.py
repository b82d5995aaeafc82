"""Blogs found in the first 1,000 requests on a generated web, from five seeds, in both orders.

python -m benchmarks.links.discovery
python -m benchmarks.links.discovery --affinity 0

Every request counts, robots.txt too. A blog is reached once any of its pages is fetched; the seeds do not count.
"""

import argparse
import asyncio
import json
import tempfile
from pathlib import Path
from statistics import mean

from benchmarks.links.saved import run_blogtrawl
from benchmarks.web.plan import KINDS, Plan
from benchmarks.web.server import serve

SEEDS = 5


async def discover(plan: Plan, order: str, requests: int, any_seeds: bool) -> dict[str, int]:
    eligible = [number for number in range(plan.sites) if any_seeds or KINDS[number % len(KINDS)] == "blog"]
    seeds = plan.dice("seeds").sample(eligible, SEEDS)
    async with serve(plan) as web:
        with tempfile.TemporaryDirectory() as scratch:
            urls = [f"{web.pages.home(number)}/" for number in seeds]
            options = ["--scope", "web", "--delay", 0, "--allow-private", "--order", order, "--max-pages", requests]
            await asyncio.to_thread(run_blogtrawl, "crawl", Path(scratch, "crawl"), *urls, *options)
    hits = [hit for hit in web.log[:requests] if hit.found]
    of_blogs = [hit for hit in hits if hit.site.kind == "blog"]
    return {
        "sites": len({hit.site.number for hit in hits} - set(seeds)),
        "blogs": len({hit.site.number for hit in of_blogs} - set(seeds)),
        "blogs_with_a_post": len({hit.site.number for hit in of_blogs if hit.is_item} - set(seeds)),
        "posts": sum(hit.is_item for hit in of_blogs),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--webs", type=int, default=5, help="how many different webs to average over")
    parser.add_argument("--affinity", type=float, default=Plan.affinity)
    parser.add_argument("--requests", type=int, default=1000)
    parser.add_argument("--any-seeds", action="store_true", help="start from any five sites, not from five blogs")
    arguments = parser.parse_args()
    plans = [Plan(seed=seed, affinity=arguments.affinity) for seed in range(arguments.webs)]
    for order in ("learned", "breadth"):
        runs = [asyncio.run(discover(plan, order, arguments.requests, arguments.any_seeds)) for plan in plans]
        means = {name: round(mean(run[name] for run in runs), 1) for name in runs[0]}
        print(json.dumps({"order": order, **means, "blogs_by_web": [run["blogs"] for run in runs]}))


if __name__ == "__main__":
    main()
