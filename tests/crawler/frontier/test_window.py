import asyncio

import msgspec

from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.frontier.hosts.health import Canary, HostHealth
from blogtrawl.crawler.frontier.window import Window
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import name_id
from blogtrawl.storage.rows import HostRow
from blogtrawl.storage.writing.database import open_database
from blogtrawl.storage.writing.frontier.hosts import save_hosts


def test_a_host_that_turns_out_drained_in_a_run_of_misses_leaves_the_window(tmp_path):
    folder = Folder.create(tmp_path / "crawl")
    health = HostHealth([Canary("http://a.example/", 0, False)], misses=3, vouched=3)
    row = HostRow(name_id("a.example"), "a.example", "queued", health=msgspec.json.encode(health).decode())

    async def tend():
        async with open_database(folder) as db:
            await save_hosts(db, [row])
            window = Window(db, Settings(), capacity=8, last_run_at=0)
            for _ in range(4):
                await window.tend()
            return window.hosts

    assert row.id not in asyncio.run(tend())
