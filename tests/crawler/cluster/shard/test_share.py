from contextlib import closing
from types import SimpleNamespace

from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.cluster.messages import Orders
from blogtrawl.crawler.cluster.plan import shard_of
from blogtrawl.crawler.cluster.shard import disk, parcels
from blogtrawl.crawler.cluster.shard.share import ShardShare
from blogtrawl.crawler.frontier import candidates
from blogtrawl.crawler.frontier.frontier import Frontier
from blogtrawl.crawler.frontier.hosts.operators import REQUESTS_PER_DELAY, Operators
from blogtrawl.storage.commands import RetryFailed
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.shards import outbox
from blogtrawl.storage.writing.database import open_database

URLS = [f"https://site{number}.test/" for number in range(20)]


async def test_links_for_others_leave_only_with_the_commit_and_stay_for_a_rebuild(crawl, cluster):
    folder = Folder.create(crawl.path)
    async with open_database(folder) as db:
        frontier = await Frontier.open(db, Settings())
        frontier.ownership = ShardShare(0, 2, 0, cluster)
        await frontier.ownership.begin(db, frontier, None)
        await frontier.admit(map(candidates.seed, URLS))
        frontier.ownership.end()
        with closing(folder.read()) as stored:
            assert outbox.read_batch(stored, 1, after=0) == []
            await db.commit()
            batch = outbox.read_batch(stored, 1, after=0)
            assert outbox.read_batch(stored, 1, after=batch[-1][0]) == []
            assert outbox.read_batch(stored, 1, after=0) == batch
        assert set(crawl.fates) == {url for url in URLS if shard_of(url, 2) == 0}

        await parcels.admit(await Frontier.open(db, Settings()), batch)
        await db.commit()
    assert set(crawl.fates) == set(URLS)


def test_a_rebuilt_shard_numbers_its_parcels_above_the_lost_ones_though_its_clock_is_behind(monkeypatch):
    lost = parcels.next_number(0, generation=0)
    monkeypatch.setattr("time.time_ns", lambda: 0)
    assert parcels.next_number(0, generation=1) > lost
    assert parcels.next_number(lost, generation=0) > lost


def test_orders_that_come_twice_are_queued_once(crawl):
    folder = Folder.create(crawl.path)
    for _ in range(2):
        disk.take_orders(folder, Orders(0, 5, [RetryFailed()]))
    with folder.control() as control:
        assert control.execute("SELECT count(*) FROM commands").fetchone()[0] == 1
    assert disk.journal_seq(folder) == 5


def test_shards_together_keep_to_a_platforms_rate():
    host, shards, seconds = SimpleNamespace(name="ann.wordpress.com", route=None, requests=0), 4, 20
    limits = [Operators(1.0, shards) for _ in range(shards)]
    asked = sum(limit.put_off_until(host, tick / 100) is None for tick in range(100 * seconds) for limit in limits)
    assert 0 <= asked - REQUESTS_PER_DELAY * seconds <= shards
