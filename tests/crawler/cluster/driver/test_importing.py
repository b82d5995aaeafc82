import asyncio

from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.cluster.driver.importing import drive_import
from blogtrawl.crawler.cluster.plan import shard_of
from blogtrawl.crawler.intake.ledger import Ledger
from blogtrawl.crawler.intake.run import Request
from blogtrawl.crawler.intake.sources import SourceFile
from tests.archives import ranged, scattered
from tests.clusters import SHARDS, until


async def test_each_site_comes_together_at_its_owner_although_a_shard_is_away(cluster, web, monkeypatch):
    monkeypatch.setattr("blogtrawl.crawler.intake.run.TICK_SECONDS", 0.05)
    monkeypatch.setattr("blogtrawl.crawler.cluster.shard.importing.AWAY_SECONDS", 0.05)
    site = web({f"/{number}.warc.gz": ranged(data) for number, data in enumerate(scattered(blogs=6))})
    ledger = Ledger([SourceFile(site.at(path)) for path in site.routes], True, print)
    request = Request(Settings(), True, frozenset([site.host]))
    run = asyncio.create_task(drive_import(cluster.folder, request, ledger, print, cluster))
    await until(lambda: site.log or run.done())
    cluster.down.add(1)
    await asyncio.sleep(0.2)
    cluster.down.clear()
    await asyncio.wait_for(run, 60)

    assert (ledger.imported().tally["stored"], ledger.imported().tally.total(), cluster.status.pages) == (18, 36, 18)
    for shard in range(SHARDS):
        assert {shard_of(url, SHARDS) for url in cluster.shard(shard).corpus} == {shard}
