"""Serves each of the demo's sites on a loopback port of its own."""

import os
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from blogtrawl.crawler.actions.demo.sites import SITE_NAMES, build_sites

_TYPES = {".xml": "application/atom+xml", ".txt": "text/plain"}


class _Server(ThreadingHTTPServer):
    pages: dict[str, str]


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def do_GET(self) -> None:
        if self.path not in self.server.pages:
            self.send_error(404)
            return
        body = self.server.pages[self.path].encode()
        self.send_response(200)
        self.send_header("Content-Type", f"{_TYPES.get(self.path[-4:], 'text/html')}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """The crawl's own progress is all that the demo shows."""


@contextmanager
def serve_web() -> Iterator[str]:
    """Yields the address to start from."""
    os.environ["no_proxy"] = "127.0.0.1"  # a proxy could not reach this machine's loopback
    with ExitStack() as stack:
        servers = {name: stack.enter_context(_Server(("127.0.0.1", 0), _Handler)) for name in SITE_NAMES}
        addresses = {name: f"http://127.0.0.1:{server.server_port}/" for name, server in servers.items()}
        for name, pages in build_sites(addresses).items():
            servers[name].pages = pages
            threading.Thread(target=servers[name].serve_forever, args=(0.05,), daemon=True).start()
            stack.callback(servers[name].shutdown)
        yield addresses["directory"]
