"""Many hosts that each send a large page slowly, beside one that sends small pages. All are on loopback.

python -m benchmarks.crawl.large_pages [--hosts 1500] [--megabytes 3] [--seconds 10] [--no-length]
"""

import argparse
import asyncio
import random
import resource
import tempfile
import time
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import uvloop

from benchmarks.crawl.endless_web import SENTENCES, host_name
from benchmarks.crawl.measure import BLOGTRAWL, run, status_of

PIECES = 40


class Web:
    def __init__(self, arguments):
        self.arguments = arguments
        self.small_asked_at, self.large_requests = [], 0
        self.is_over = False
        chance = random.Random(0)
        paragraphs = (f"<p>{' '.join(chance.choices(SENTENCES, k=5))}</p>" for _ in range(4000 * arguments.megabytes))
        self.text = "".join(paragraphs).encode()[: arguments.megabytes * 1_000_000]

    async def answer(self, reader, writer):
        with suppress(ConnectionError, asyncio.IncompleteReadError):
            path = (await reader.readuntil(b"\r\n\r\n")).split()[1].decode()
            writer.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nConnection: close\r\n")
            if path.startswith("/large"):
                await self.send_large(writer, path)
            elif path.startswith("/small"):
                self.send_small(writer, int(path.partition("=")[2]))
            else:
                writer.write(b"\r\n")
        writer.close()

    async def send_large(self, writer, path):
        self.large_requests += 1
        start = f"<html><title>{path}</title><body>".encode()
        length = "" if self.arguments.no_length else f"Content-Length: {len(start) + len(self.text)}\r\n"
        writer.write(f"{length}\r\n".encode() + start)
        step = len(self.text) // PIECES + 1
        for at in range(0, len(self.text), step):
            await asyncio.sleep(self.arguments.seconds / PIECES)
            writer.write(self.text[at : at + step])
            await writer.drain()

    def send_small(self, writer, number):
        self.small_asked_at.append(time.monotonic())
        link = "" if self.is_over else f'<a href="/small?n={number + 1}">Next</a>'
        writer.write(f"\r\n<html><body><p>{SENTENCES[number]}</p>{link}".encode())


async def measure(arguments, scratch):
    web, hosts = Web(arguments), [host_name(number).partition(":")[0] for number in range(arguments.hosts + 1)]
    server = await asyncio.start_server(web.answer, hosts, 0, backlog=4096)
    small, *large = ["http://{}:{}".format(*each.getsockname()) for each in server.sockets]
    seeds = [f"{small}/small?n=0", *(f"{origin}/large-{number}" for number, origin in enumerate(large))]
    (scratch / "seeds").write_text("\n".join(seeds))

    command = [*BLOGTRAWL, "crawl", scratch / "crawl", "--seeds", scratch / "seeds", "--delay", 0.2]
    crawl = asyncio.create_task(asyncio.to_thread(run, command))
    while not (await asyncio.wait([crawl], timeout=10))[0]:
        status = await asyncio.to_thread(status_of, scratch / "crawl")
        web.is_over = web.large_requests and status["waiting"] <= 1
    usage, fates = crawl.result(), status_of(scratch / "crawl")["fates"]
    gaps = sorted(later - earlier for earlier, later in pairwise(web.small_asked_at))
    print(f"{usage.peak_mb} MB at the peak, {usage.seconds:.0f} s, {usage.cpu_seconds:.0f} s of CPU")
    print(f"{web.large_requests:,} requests for {len(large):,} large pages, {len(gaps) + 1} small pages; {fates}")
    print(f"between small pages: median {gaps[len(gaps) // 2]:.1f} s, longest {gaps[-1]:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hosts", type=int, default=1500)
    parser.add_argument("--megabytes", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--no-length", action="store_true", help="send no Content-Length")
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with tempfile.TemporaryDirectory() as folder:
        uvloop.run(measure(parser.parse_args(), Path(folder)))
