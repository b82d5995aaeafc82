"""The CPU time of the URL functions, robots.txt, listings and seed lists, and how well feeds' teasers are told.

python -m benchmarks.formats WWW, where WWW is the saved sites' www/ folder.
"""

import argparse
import re
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote

from blogtrawl.crawler.actions.inputs.seeds import parse_seeds
from blogtrawl.models.formats.listings import read_listing
from blogtrawl.models.formats.records import resolve
from blogtrawl.models.formats.robots import Robots, robots_text
from blogtrawl.models.reading.page import read_page
from blogtrawl.models.urls.normalise import fold, looks_like_file
from blogtrawl.models.urls.patterns import pattern_of, trap_in
from blogtrawl.models.urls.sites import site_of
from blogtrawl.storage.records import Document, Entry, Refused

T = TypeVar("T")

ENTRIES_PER_FEED = 8
WHOLE = 0.8  # the share of its page's distinct words that a whole entry holds


def report(name: str, function: Callable[[T], object], inputs: Sequence[T]) -> None:
    start = time.process_time()
    for each in inputs:
        function(each)
    print(f"{name:18}{(time.process_time() - start) / len(inputs) * 1e6:12,.1f} µs each, over {len(inputs):,}")


def saved(www: Path, path: Path) -> Document:
    return Document(f"https://{path.relative_to(www)}", path.read_bytes())


def time_urls(www: Path) -> None:
    pages = [saved(www, path) for path in sorted(www.rglob("*.html"))[::20] if path.is_file()]
    href = re.compile(r'<a [^<>]*?href="([^"]+)"')
    links = [(each, page.url) for page in pages for each in href.findall(page.body.decode(errors="replace"))]
    report("normalise", lambda link: resolve(*link), links)
    urls = [url for link in links if (url := resolve(*link))]
    site_of("https://a.example.co.uk/")  # loads the suffix list
    for function in (site_of, looks_like_file, trap_in, pattern_of, fold):
        report(function.__name__, function, urls)
    texts = [robots_text(path.read_bytes()) for path in www.glob("*/robots.txt")]
    report("Robots", Robots, texts)
    checks = [(robots, url) for robots in map(Robots, texts) for url in urls[::100]]
    report("Robots.allows", lambda check: check[0].allows(check[1]), checks)


def is_whole(www: Path, entry: Entry) -> bool | None:
    """None if the entry's page is not saved or has next to no text."""
    path = www / unquote((entry.url or "").partition("//")[2])
    for candidate in (path, path / "index.html", Path(f"{path}.html")):
        with suppress(OSError, ValueError, Refused):
            words = set(re.findall(r"\w+", read_page(saved(www, candidate)).content.text.lower()))
            shared = words & set(re.findall(r"\w+", entry.text.lower()))
            return len(shared) > WHOLE * len(words) if len(words) >= 20 else None
    return None


def time_listings(www: Path) -> None:
    documents = [saved(www, path) for path in sorted(www.rglob("*")) if path.suffix in (".xml", ".rss", ".atom")]
    listings = [(document, listing) for document in documents if (listing := read_listing(document))]
    for kind in ("feed", "sitemap"):
        chosen = [document for document, listing in listings if listing.kind == kind]
        report(f"{kind}, {sum(len(each.body) for each in chosen) // len(chosen) // 1000} kB", read_listing, chosen)
    entries = [entry for _, listing in listings for entry in listing.entries[:ENTRIES_PER_FEED]]
    outcomes = Counter((entry.complete, is_whole(www, entry)) for entry in entries)
    for complete in (True, False):
        print(f"complete={complete}: {outcomes[complete, True]} whole, {outcomes[complete, False]} not")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("www", type=Path)
    www = parser.parse_args().www
    time_urls(www)
    time_listings(www)
    seeds = "\n".join(f"https://blog{number}.example.org/" for number in range(100_000)).encode()
    report("100,000 seeds", lambda data: parse_seeds(data, "seeds.txt"), [seeds])


if __name__ == "__main__":
    main()
