"""How long an unrelated host waits while another serves huge sitemaps or a huge robots.txt. All are on loopback.

python -m benchmarks.crawl.stalls [--seconds 60]
"""

import argparse
import random
import string
import tempfile
from pathlib import Path

from benchmarks.crawl.measure import BLOGTRAWL, run, status_of
from tests.web import Reply, Site, page, post

SITEMAPS, URLS_EACH = 20, 99_000


def with_sitemaps():
    site = Site({"/robots.txt": "".join(f"Sitemap: /map{number}.xml\n" for number in range(SITEMAPS))})
    site.routes["*"] = lambda request: post(request.path)
    for number in range(SITEMAPS):
        entries = "".join(f"<url><loc>{site.url}{number}/post-{n}</loc></url>" for n in range(URLS_EACH))
        site.routes[f"/map{number}.xml"] = Reply(f"<urlset>{entries}</urlset>", headers={"Content-Type": "text/xml"})
    return [site.at(f"/map{number}.xml") for number in range(SITEMAPS)]


def with_wildcards():
    chance = random.Random(0)
    rules = (
        "Disallow: /" + "".join(f"*{c}" for c in chance.choices(string.ascii_lowercase, k=8)) for _ in range(18_000)
    )
    paths = ["/" + "".join(chance.choices(string.ascii_lowercase, k=60)) for _ in range(2000)]
    site = Site({"/robots.txt": "User-agent: *\n" + "\n".join(rules), "/": page("Home", *paths)})
    site.routes["*"] = lambda request: post(request.path)
    return [site.url]


def measure(name, seeds, seconds):
    other = Site({"*": lambda request: page(request.path, f"/{len(other.log)}x"), "/robots.txt": ""})
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "crawl")
        usage = run([*BLOGTRAWL, "crawl", folder, other.url, *seeds, "--delay", 0.2, "--max-time", seconds])
        fates = status_of(folder)["fates"]
    gaps = sorted(other.gaps)
    print(f"{name}: the other host waited {gaps[len(gaps) // 2]:.2f} s at the median, {gaps[-1]:.2f} s at most")
    print(f"  {usage.peak_mb} MB at the peak; {fates}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=60)
    seconds = parser.parse_args().seconds
    measure("Sitemaps", with_sitemaps(), seconds)
    measure("robots.txt", with_wildcards(), seconds // 3)
