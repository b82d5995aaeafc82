"""Posts per request on the saved sites, in both orders, with models that never saw the sites. Run it inside webbox.

python -m benchmarks.links.harvest ../shared/data all-sites --plot docs/evaluation/harvest.svg
python -m benchmarks.links.harvest ../shared/data all-sites --delay 1 --splits 1

Each half of the sites is crawled with half of the budget. The measures are those of score-log.
"""

import json
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.links.halves import make_splits, split_parser
from benchmarks.links.saved import Request, SavedSites, host_of_file
from blogtrawl.crawler.actions.evaluation.charts import Series, write_chart

ORDERS = {"learned": "learned order", "breadth": "breadth first"}
POSTS_OF_A_BLOG = 3


def measure(requests: list[Request]) -> tuple[float, int]:
    """Distinct posts per request, unsure pages aside, and the number of hosts that gave three posts."""
    posts = {request.file for request in requests if request.file and request.label == "post"}
    judged = sum(request.label != "unsure" for request in requests)
    by_host = Counter(map(host_of_file, posts))
    return len(posts) / judged, sum(count >= POSTS_OF_A_BLOG for count in by_host.values())


def posts_so_far(requests: list[Request]) -> list[int]:
    posts, counts = set(), []
    for request in requests:
        if request.label == "post":
            posts.add(request.file)
        counts.append(len(posts))
    return counts


def plot(curves: dict[str, list[list[int]]], path: Path) -> None:
    series = {}
    for order, runs in curves.items():
        requests = min(map(len, runs))
        mean = np.mean([run[:requests] for run in runs], axis=0)
        series[ORDERS[order]] = Series(range(1, requests + 1, 10), mean[::10].tolist())
    series["every request a post"] = Series([0, requests], [0, requests])
    write_chart(path, {"distinct posts": series}, "requests")


def main() -> None:
    parser = split_parser(__doc__, splits=3)
    parser.add_argument("--budget", type=int, default=2000)
    parser.add_argument("--delay", default="0")
    parser.add_argument("--order", choices=ORDERS, help="only this order")
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    saved, share = SavedSites(), arguments.budget // 2
    curves: dict[str, list[list[int]]] = {}
    for number, halves in enumerate(make_splits(arguments, saved)):
        for order in [arguments.order] if arguments.order else ORDERS:
            options = ["--order", order, "--delay", arguments.delay, "--max-pages", share]
            first, second = (saved.crawl(half.hosts, *half.options, *options)[:share] for half in halves)
            requests = [request for both in zip(first, second, strict=True) for request in both]
            harvest, blogs = measure(requests)
            spent = Counter(request.label or "other" for request in requests)
            print(json.dumps({"split": number, "order": order, "harvest": round(harvest, 3), "blogs": blogs} | spent))
            curves.setdefault(order, []).append(posts_so_far(requests))
    if arguments.plot:
        plot(curves, arguments.plot)


if __name__ == "__main__":
    main()
