"""A finite generated web, in which one link in five crosses sites. Run it where there is only loopback.

Pages weigh what the saved sites' do on average: about 30 kB, 290 elements and 50 links. Every tenth site belongs to
one platform: they share an address, each on a port of its own.

python -m benchmarks.cluster.web SITES PAGES_PER_SITE LOG
"""

import asyncio
import random
import socket
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

import uvloop

from benchmarks.crawl.endless_web import SENTENCES, page_path

PORT = 8080
PLATFORM = "127.200.0.1"
MENU_LINKS, OWN_LINKS, CROSSING_LINKS = 30, 10, 10


def require_loopback_only():
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        raise SystemExit("Run this where there is only loopback. docs/cluster.md gives the command.")


def address_of(site):
    return (PLATFORM, PORT + site // 10) if site % 10 == 9 else (f"127.1.{site // 250}.{1 + site % 250}", PORT)


def url_of(site, number):
    return "http://{}:{}{}".format(*address_of(site), page_path(number))


def page(site, number, sites, pages):
    chance = random.Random(site * pages + number)

    def links(urls):
        return "".join(f'<li class="item"><a href="{url}">{chance.choice(SENTENCES)[:30]}</a></li>' for url in urls)

    menu = links(page_path(each % pages) for each in range(MENU_LINKS))
    own = links(page_path(each % pages) for each in [number + 1, *chance.choices(range(pages), k=OWN_LINKS - 1)])
    others = [(site + chance.randrange(1, sites)) % sites for _ in range(CROSSING_LINKS)]
    crossing = links(url_of(other, chance.randrange(pages)) for other in others)
    title = chance.choice(SENTENCES)[:40]
    text = "".join(
        "<div class='block'><p>{} {} {} <em>{}</em> {} {} <b>{}</b> {}</p></div>".format(
            *chance.choices(SENTENCES, k=8)
        )
        for _ in range(44)
    )
    return f"""<html><head><title>{title} | Blog</title><meta name="generator" content="WordPress 6.4"></head>
        <body class="single-post"><nav><ul>{menu}</ul></nav><article class="post"><h1 class="entry-title">{title}</h1>
        <time datetime="{2000 + number % 25}-{1 + number % 12:02}-15">Posted</time>
        <div class="entry-content">{text}<ul>{crossing}</ul></div></article>
        <div id="comments">Leave a comment</div><aside>Archives<ul>{own}</ul></aside></body></html>"""


class Connection(asyncio.Protocol):
    def __init__(self, site, sites, pages, log):
        self.site, self.sites, self.pages, self.log = site, sites, pages, log

    def connection_made(self, transport):
        self.transport = transport

    def data_received(self, request):
        path = request.split(b" ", 2)[1].decode()
        self.log.write(f"{time.monotonic()}\t{self.site}\t{path}\n")
        number = path.rpartition("-")[2].strip("/")
        body = page(self.site, int(number), self.sites, self.pages) if number.isdigit() else ""
        status = "200 OK" if body else "404 Not Found"
        head = f"HTTP/1.1 {status}\r\nContent-Type: text/html; charset=utf-8\r\nContent-Length: {len(body)}\r\n\r\n"
        self.transport.write((head + body).encode())


async def serve(sites, pages, log):
    loop = asyncio.get_running_loop()
    for site in range(sites):
        await loop.create_server(lambda site=site: Connection(site, sites, pages, log), *address_of(site))
    print("ready", flush=True)
    await asyncio.Event().wait()


@contextmanager
def serving(sites, pages, log):
    command = [sys.executable, "-m", "benchmarks.cluster.web", str(sites), str(pages), str(log)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            if not server.stdout.readline():
                raise SystemExit("The web did not start.")
            yield
        finally:
            server.kill()


def read_politeness(log, delay):
    """What the server saw since the last call."""
    times, requests = defaultdict(list), [line.split("\t") for line in log.read_text().splitlines()]
    log.write_text("")
    for at, site, _ in requests:
        times[int(site)].append(float(at))
    platform = sorted(at for site, of_site in times.items() if address_of(site)[0] == PLATFORM for at in of_site)
    window = 10 * delay
    busiest = max((sum(start <= at < start + window for at in platform) for start in platform), default=0)
    return {
        "requests": len(requests),
        "repeated": len(requests) - len({(site, path) for _, site, path in requests}),
        "shortest_gap": round(min(b - a for of_site in times.values() for a, b in pairwise(of_site)), 3),
        "platform_requests_per_delay": busiest / 10,
    }


if __name__ == "__main__":
    require_loopback_only()
    with Path(sys.argv[3]).open("a", buffering=1) as file:
        uvloop.run(serve(int(sys.argv[1]), int(sys.argv[2]), file))
