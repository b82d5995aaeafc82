"""Small sites on real loopback servers, and the ways to crawl them. The `web` fixture starts them:

site = web({"/": page("Home", "/a"), "/a": post("A"), "/old": redirect("/a")})
"""

import asyncio
import itertools
import random
import subprocess
import sys
import threading
import time
from contextlib import closing, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psutil

from blogtrawl.crawler.actions.crawling import run_crawl
from blogtrawl.crawler.base.blocking import run_blocking
from blogtrawl.models.formats.tdmrep import TDMREP_PATH
from blogtrawl.storage.commands import AddSeeds
from blogtrawl.storage.folder import Folder

QUICK = {
    "delay": 0,
    "allow_private": True,
    "workers": False,
    "processes": 1,
    "detector": "heuristic",
    "order": "breadth",
}
_WORDS = [
    "the",
    "a",
    "my",
    "we",
    "river",
    "stone",
    "walked",
    "morning",
    "rain",
    "garden",
    "bread",
    "slowly",
    "under",
    "friend",
    "window",
    "train",
    "old",
    "found",
]
_addresses = itertools.cycle(f"127.0.0.{number}" for number in range(1, 250)) if sys.platform == "linux" else None


@dataclass
class Reply:
    body: str | bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    at: float
    path: str
    headers: dict


def redirect(target, status=302):
    return Reply(status=status, headers={"Location": target})


def prose(seed, sentences=8):
    """Text that differs from seed to seed."""
    pick = random.Random(seed)
    return " ".join(" ".join(pick.choices(_WORDS, k=12)).capitalize() + "." for _ in range(sentences))


def page(title, *links, head="", text=None):
    anchors = " ".join(f'<a href="{link}">link</a>' for link in links)
    body = f"<main><h1>{title}</h1><p>{prose(title) if text is None else text}</p></main><nav>{anchors}</nav>"
    return f"<!doctype html><html><head><title>{title}</title>{head}</head><body>{body}</body></html>"


def post(title, *links, date="2024-03-15", head="", text=None):
    anchors = " ".join(f'<a href="{link}">link</a>' for link in links)
    return f"""<!doctype html><html lang="en"><head><title>{title}</title>
        <meta name="generator" content="WordPress 6.4">{head}</head><body class="single single-post">
        <article class="post"><h1 class="entry-title">{title}</h1>
        <time class="published" datetime="{date}">{date}</time><div class="entry-content"><p>{text or prose(title)}</p>
        </div></article><nav>{anchors}</nav></body></html>"""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server.site
        reply = Reply("not here", 404)
        if self.path != TDMREP_PATH or self.path in site.routes:  # every blog is asked for it, and few tests care
            site.log.append(Request(time.monotonic(), self.path, dict(self.headers)))
            reply = site.routes.get(self.path, site.routes.get("*", reply))
        if callable(reply):
            reply = reply(self)
        if reply is None:  # the route wrote to the socket itself
            self.close_connection = True
            return
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        for name, value in ({"Content-Type": "text/html; charset=utf-8"} | reply.headers).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def process_request(self, request, client_address):
        self.site.connections.append(request)
        super().process_request(request, client_address)

    def handle_error(self, *_):
        """The crawler hangs up on much of what these sites send."""


class Site:
    """Routes map a path, or "*", to HTML, a `Reply`, or a function of the request handler that returns either."""

    def __init__(self, routes, tls=None, address=None):
        self.routes, self.log, self.connections = routes, [], []
        self._tls = tls
        self._address = (address or (next(_addresses) if _addresses else "127.0.0.1"), 0)
        self.start()
        self.host = "{}:{}".format(*self._address)
        self.url = f"{'https' if tls else 'http'}://{self.host}/"

    def start(self):
        self._server = _Server(self._address, _Handler)
        self._server.site, self._address = self, self._server.server_address
        if self._tls:
            self._server.socket = self._tls.wrap_socket(self._server.socket, server_side=True)
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()
        for connection in self.connections:
            if connection.fileno() >= 0:
                try:
                    connection.shutdown(2)
                except OSError:
                    continue

    def at(self, path):
        return self.url + path.removeprefix("/")

    @property
    def paths(self):
        """What was asked for, robots.txt aside."""
        return [request.path for request in self.log if request.path != "/robots.txt"]

    @property
    def gaps(self):
        return [later.at - earlier.at for earlier, later in itertools.pairwise(self.log)]


class Crawl:
    """A crawl folder under test. The `crawl` fixture gives one."""

    def __init__(self, path):
        self.path = path
        self.folder = Folder(path)

    def run(self, *seeds, until=None, **options):
        """Crawl in this process, to the end or until a function says so. Returns the status."""

        async def crawl():
            stop = asyncio.Event()
            defaults = {} if self.folder.settings_file.exists() else QUICK
            first = [AddSeeds(list(seeds))] if seeds else []
            running = asyncio.create_task(run_crawl(Folder.create(self.path), first, defaults | options, stop))
            async with asyncio.timeout(40):
                while not running.done():
                    await asyncio.wait([running], timeout=0.05)
                    if until and await asyncio.to_thread(until):
                        stop.set()
            return running.result()

        return run_blocking(crawl())

    def start(self, *arguments, **popen):
        """`blogtrawl crawl` as a process of its own."""
        quick = [
            "--delay",
            "0",
            "--allow-private",
            "--no-workers",
            "--processes",
            "1",
            "--detector",
            "heuristic",
            "--order",
            "breadth",
        ]
        command = [sys.executable, "-m", "blogtrawl", "crawl", str(self.path), *quick, *map(str, arguments)]
        return subprocess.Popen(command, **{"stderr": subprocess.PIPE, "text": True} | popen)

    def query(self, sql, *parameters):
        with closing(self.folder.read()) as stored:
            return [tuple(row) for row in stored.execute(sql, parameters)]

    @property
    def fates(self):
        return dict(self.query("SELECT url, fate FROM urls WHERE url NOT LIKE ?", f"%{TDMREP_PATH}"))

    @property
    def corpus(self):
        return {url for (url,) in self.query("SELECT url FROM pages WHERE in_corpus")}


def children_running(module):
    """This process's live children whose command names the module."""
    found = []
    for child in psutil.Process().children():
        with suppress(psutil.NoSuchProcess):  # which covers zombies
            if module in " ".join(child.cmdline()):
                found.append(child)
    return found


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result
