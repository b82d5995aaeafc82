"""A cluster with no Ray: real shards, engines and folders in one event loop, and calls that are pickled like Ray's."""

import asyncio
import pickle
import shutil

from blogtrawl.crawler.base.settings import load_settings, save_settings
from blogtrawl.crawler.cluster.driver.run import drive
from blogtrawl.crawler.cluster.messages import Away
from blogtrawl.crawler.cluster.plan import adopt_plan, choose_plan, read_plan, shard_of
from blogtrawl.crawler.cluster.shard import disk
from blogtrawl.crawler.cluster.shard.service import Shard
from blogtrawl.crawler.folder.status import read_status
from blogtrawl.storage.commands import AddSeeds, enqueue
from blogtrawl.storage.folder import Folder
from tests.web import QUICK, Crawl, page, post

SHARDS = 2


class LoopCluster:
    def __init__(self, path):
        self.path = path
        self.folder = Folder.create(path)
        adopt_plan(self.folder, choose_plan(self.folder, "local", str(SHARDS)))
        save_settings(self.folder, load_settings(self.folder).changed(QUICK))
        self.down = set()
        self._shards = {}

    def shard(self, number):
        return Crawl(self._place(number).here().path)

    @property
    def corpus(self):
        return {url for number in range(SHARDS) for url in self.shard(number).corpus}

    @property
    def status(self):
        return read_status(self.folder)

    async def run(self, *seeds, stop=None, **options):
        settings = load_settings(self.folder).changed(options)
        save_settings(self.folder, settings)
        with self.folder.writer_lock():
            if seeds:
                with self.folder.control() as control:
                    enqueue(control, AddSeeds(list(seeds)))
            async with asyncio.timeout(90):
                await drive(self.folder, settings, stop or asyncio.Event(), self)
        return self.status

    async def lose_disk(self, number):
        self.down.add(number)
        await self.dismiss(number)
        shutil.rmtree(self.shard(number).path)
        self.down.remove(number)

    async def start(self, plan, shard, may_create):
        place = self._place(shard)
        if shard in self.down or not (may_create or place.here().exists()):
            raise Away("no node has its folder")
        if not place.here().exists():
            disk.create(place.here(), is_rebuilt=plan.generations[shard] > 0)
        self._shards.setdefault(shard, Shard(plan, shard, place, 1, self))
        return "here"

    async def dismiss(self, shard):
        if running := self._shards.pop(shard, None):
            await running.finish()

    async def call(self, shard, method, *arguments):
        if shard in self.down or shard not in self._shards:
            raise Away("its actor is not running")
        answer = await getattr(self._shards[shard], method)(*pickle.loads(pickle.dumps(arguments)))
        return pickle.loads(pickle.dumps(answer))

    def _place(self, number):
        return disk.Place.of(self.folder, read_plan(self.folder), number)


def site_for(web, shard):
    """An empty site that this shard owns."""
    while shard_of((site := web({})).url, SHARDS) != shard:
        pass
    return site


def linked_pair(web, posts=3):
    """A site for each shard. The second is reached only from the first, and the first's /back only from the second."""
    first, second = site_for(web, 0), site_for(web, 1)
    for site in (first, second):
        site.routes |= {f"/{number}": post(f"Post {number} of {site.host}") for number in range(posts)}
    paths = [f"/{number}" for number in range(posts)]
    first.routes |= {"/": page("First", *paths, second.url), "/back": page("Back")}
    second.routes["/"] = page("Second", *paths, first.at("/back"))
    return first, second


def urls_of(*sites):
    return {site.at(path) for site in sites for path in site.routes}


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.02)
