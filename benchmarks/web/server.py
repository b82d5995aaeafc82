"""Serves a generated web on loopback. Its hosts are NAME.localhost, which resolvers answer without asking the network.

python -m benchmarks.web.server --sites 2000 --port 8800
"""

import argparse
import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from aiohttp import web

from benchmarks.web.pages import Pages
from benchmarks.web.plan import Plan, Site


class Hit(NamedTuple):
    site: Site
    path: str
    found: bool
    is_item: bool


@dataclass
class Web:
    pages: Pages
    log: list[Hit] = field(default_factory=list)


@asynccontextmanager
async def serve(plan: Plan, port: int = 0, keep_log: bool = True) -> AsyncIterator[Web]:
    async def answer(request: web.BaseRequest) -> web.Response:
        number = request.host.partition(".")[0].rpartition("-")[2]
        if not number.isdecimal() or int(number) >= plan.sites:
            return web.Response(status=404)
        site = plan.site(int(number))
        page = served.pages.get(site, request.path_qs)
        if keep_log:
            served.log.append(Hit(site, request.path_qs, page is not None, bool(page and page.is_item)))
        return web.Response(text=page.body, content_type=page.media_type) if page else web.Response(status=404)

    runner = web.ServerRunner(web.Server(answer, access_log=None))
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", port, backlog=4096).start()
        port = runner.addresses[0][1]
        with suppress(OSError):  # the names resolve to ::1 too, where the machine has IPv6
            await web.TCPSite(runner, "::1", port, backlog=4096).start()
        served = Web(Pages(plan, port))
        yield served
    finally:
        await runner.cleanup()


async def _serve_for_ever(plan: Plan, port: int) -> None:
    async with serve(plan, port, keep_log=False) as served:
        print(f"{served.pages.home(0)}/", flush=True)
        await asyncio.Event().wait()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sites", type=int, default=Plan.sites)
    parser.add_argument("--most-items", type=int, default=Plan.most_items, help="of a site; the fewest is 10")
    parser.add_argument("--port", type=int, default=0)
    arguments = parser.parse_args()
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve_for_ever(Plan(arguments.sites, most_items=arguments.most_items), arguments.port))
