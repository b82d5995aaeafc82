"""The saved sites' pages in the order in which a breadth-first crawl of each site would meet them."""

from collections import defaultdict, deque
from pathlib import Path
from urllib.parse import unquote

from benchmarks.build_model import example_of, read_all
from benchmarks.labelled import saved_pages
from blogtrawl.models.detector.features.vectors import Example

ALL_PAGES = 1_000_000


def sites_in_crawl_order(data: Path) -> list[list[Example]]:
    sites = defaultdict(dict)
    for page, reading in read_all(saved_pages(data, ALL_PAGES)):
        targets = (reading.resolve(anchor.href) for anchor in reading.anchors)
        links = [_name(url) for url in targets if url and page.site in url]
        sites[page.site][reading.url] = example_of(page, reading), links
    return [[pages[url][0] for url in _breadth_first(pages)] for pages in sites.values()]


def _breadth_first(pages: dict[str, tuple[Example, list[str]]]) -> list[str]:
    """From the shortest address, and again from the shortest that no link has reached."""
    unseen = defaultdict(list)
    for url in pages:
        unseen[_name(url)].append(url)
    order = []
    for start in sorted(pages, key=lambda url: (len(url), url)):
        queue = deque(unseen.pop(_name(start), []))
        while queue:
            order.append(queue.popleft())
            for link in pages[order[-1]][1]:
                queue += unseen.pop(link, [])
    return order


def _name(url: str) -> str:
    return unquote(url).partition("//")[2].removesuffix("index.html").removesuffix(".html").rstrip("/")
