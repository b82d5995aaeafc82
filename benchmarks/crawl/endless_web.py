"""An endless generated web: every address of 127.0.0.0/8 is a host. Run it where there is only loopback.

Of each hundred hosts one never answers, one drops connections, one is a calendar trap, and one takes five seconds.
Of the others a third are blogs. Pages are about 4 kB, so that the frontier and the stores bear the load.

python -m benchmarks.crawl.endless_web LATENCY_SECONDS HOSTS
"""

import asyncio
import random
import resource
import socket
import sys

import uvloop

PORT = 8080
SILENT, DROPPING, TRAP, SLOW = range(96, 100)
SITE_FILES = {"/robots.txt": "User-agent: *\nDisallow: /admin/\n", "/.well-known/tdmrep.json": "[]"}
_chance = random.Random(0)
_SYLLABLES = [first + second for first in "bdfghklmnprstvw" for second in ("a", "e", "i", "o", "u", "an", "er")]
_WORDS = ["".join(_chance.choices(_SYLLABLES, k=_chance.randint(1, 3))) for _ in range(5000)]
_WORDS += ["I", "my", "we", "the", "and", "was", "to", "of", "a", "it"] * 300
SENTENCES = [" ".join(_chance.choices(_WORDS, k=14)).capitalize() + "." for _ in range(20_000)]


def host_name(number):
    return f"127.{1 + number // 62_500}.{number // 250 % 250}.{1 + number % 250}:{PORT}"


def host_number(address):
    _, high, middle, low = map(int, address.split("."))
    return (high - 1) * 62_500 + middle * 250 + low - 1


def page_path(number):
    return f"/{2000 + number % 25}/{1 + number % 12:02}/{_WORDS[number % 5000]}-{number}/"


def page(host, path, hosts):
    if host % 100 == TRAP:
        year = int(path.partition("year=")[2] or 2000)
        return f'<html><body><h1>Events</h1><p>No events in {year}.</p><a href="/?year={year + 1}">Next</a>'
    chance = random.Random(f"{host}{path}")
    number = int(path.rpartition("-")[2].strip("/") or 0)
    title = chance.choice(SENTENCES)[:40]
    text = "".join(f"<p>{' '.join(chance.choices(SENTENCES, k=5))}</p>" for _ in range(7))
    links = [page_path(n) for n in (2 * number + 1, 2 * number + 2, number // 2, 1, 2, 3)]
    links.append(f"http://{host_name(chance.randrange(hosts))}/")
    menu = "".join(f'<li><a href="{link}">{chance.choice(_WORDS)}</a></li>' for link in links)
    if host % 3:
        main = f'<div class="product"><h1>{title}</h1><b class="price">$12</b> <button>Add to cart</button>{text}</div>'
        return f"<html><head><title>{title}</title></head><body><nav><ul>{menu}</ul></nav>{main}</body></html>"
    return f"""<html><head><title>{title} | Blog</title><meta name="generator" content="WordPress 6.4"></head>
        <body class="single-post"><article class="post"><h1 class="entry-title">{title}</h1>
        <time datetime="{2000 + number % 25}-{1 + number % 12:02}-15">Posted</time>
        <div class="entry-content">{text}</div></article>
        <div id="comments">Leave a comment</div><aside>Archives<ul>{menu}</ul></aside></body></html>"""


class Connection(asyncio.Protocol):
    def __init__(self, latency, hosts):
        self.latency, self.hosts = latency, hosts

    def connection_made(self, transport):
        self.transport = transport
        self.host = host_number(transport.get_extra_info("sockname")[0])

    def data_received(self, request):
        kind = self.host % 100
        if kind == DROPPING:
            self.transport.abort()
        elif kind != SILENT:
            pause = 5.0 if kind == SLOW else self.latency
            asyncio.get_running_loop().call_later(pause, self.answer, request.split(b" ", 2)[1].decode())

    def answer(self, path):
        body = SITE_FILES.get(path) or page(self.host, path, self.hosts)
        if not self.transport.is_closing():
            head = f"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\nContent-Length: {len(body)}\r\n\r\n"
            self.transport.write((head + body).encode())


async def serve(latency, hosts):
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        raise SystemExit("This listens on every address. Run it where there is only loopback, such as in webbox.")
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    loop = asyncio.get_running_loop()
    server = await loop.create_server(lambda: Connection(latency, hosts), "0.0.0.0", PORT, backlog=4096)
    print("ready", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    uvloop.run(serve(float(sys.argv[1]), int(sys.argv[2])))
