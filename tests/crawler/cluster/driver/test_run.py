import asyncio
import json

from blogtrawl.crawler.folder.control import submit
from blogtrawl.storage.commands import AddSeeds, Pause
from tests.clusters import linked_pair, site_for, until, urls_of
from tests.web import Crawl, Reply, page, redirect


async def test_shards_crawl_the_web_once_and_read_as_one_crawl(cluster, web, cli, tmp_path):
    first, second = linked_pair(web)
    pages = urls_of(first, second)
    first.routes |= {"/back": page("Back", "/old"), "/old": redirect(second.at("/new"), 301)}
    second.routes["/new"] = page("New")
    pages.add(second.at("/new"))

    status = await cluster.run(first.url)

    assert (status.ending, status.pages, status.sites, status.waiting) == ("nothing-left", len(pages), 2, 0)
    assert cluster.shard(1).corpus == urls_of(second)
    assert all(len(site.paths) == len(set(site.paths)) for site in (first, second))
    assert Crawl(cluster.path).corpus == pages, "a small crawl's sample is whole"
    assert {json.loads(line)["url"] for line in cli("export", cluster.path, "-o", "-")[1].splitlines()} == pages
    old, new = map(json.loads, cli("why", cluster.path, first.at("/old"), "--json")[1].splitlines())
    assert (old["fate"], new["fate"], new["found_on"]) == ("redirected", "stored", first.at("/old"))
    rows = [json.loads(line) for line in cli("shards", cluster.path, "--json")[1].splitlines()]
    assert [row["pages"] for row in rows] == [5, 5]

    cli("remove", cluster.path, second.url)  # with no driver to pass it on
    assert not cluster.shard(1).corpus
    exported = {json.loads(line)["url"] for line in cli("export", cluster.path, "-o", "-")[1].splitlines()}
    assert exported == pages - urls_of(second)


async def test_the_page_budget_is_the_clusters_and_a_gathered_folder_goes_on_alone(cluster, web, cli, tmp_path):
    first, second = linked_pair(web, posts=12)

    status = await cluster.run(first.url, second.url, max_pages=11)

    assert (status.ending, status.pages, len(first.paths + second.paths)) == ("max-pages", 11, 11)
    assert cli("gather", cluster.path, tmp_path / "whole")[0] == 0
    whole = Crawl(tmp_path / "whole")
    assert whole.corpus == cluster.corpus
    status = await asyncio.to_thread(whole.run, max_pages="none")
    assert whole.corpus == urls_of(first, second)
    assert (status.pages, status.sites) == (len(whole.corpus), 2)
    assert len(first.paths + second.paths) == len(whole.corpus)


async def test_others_go_on_while_a_shard_is_away_and_gathering_keeps_its_links(cluster, web, cli, tmp_path):
    first, second = linked_pair(web)
    cluster.down.add(1)
    stop = asyncio.Event()
    running = asyncio.create_task(cluster.run(first.url, stop=stop))
    await until(lambda: cluster.status.pages == 4)
    await asyncio.sleep(0.3)

    assert not running.done()
    assert cluster.status.activity.startswith("waiting for shard 1")
    assert cli("gather", cluster.path, tmp_path / "whole")[0] == 0
    assert Crawl(tmp_path / "whole").fates[second.url] == "waiting"
    cluster.down.clear()
    assert (await running).ending == "nothing-left"
    assert cluster.corpus == urls_of(first, second)


async def test_a_lost_shard_is_rebuilt_from_its_seeds_and_the_others_links(cluster, web, cli):
    first, second = linked_pair(web)
    second.routes["/seed"] = page("Linked from nowhere")
    await cluster.run(first.url, second.at("/seed"))
    code, _, error = cli("rebuild", cluster.path, 1)
    assert code == 2 and "still has its folder" in error

    await cluster.lose_disk(1)
    code, _, error = cli("export", cluster.path, "-o", "-")
    assert code == 2 and "blogtrawl rebuild" in error
    first.routes["/later"] = page("Later")
    second.routes["/0"] = page("Changed", first.at("/later"))
    assert cli("rebuild", cluster.path, 1)[0] == 0
    status = await cluster.run()

    assert cluster.corpus == urls_of(first, second)
    assert status.pages == len(cluster.corpus)
    assert len(first.paths) == len(set(first.paths))


async def test_a_blogroll_seeds_other_shards_and_commands_steer_them_all(cluster, web):
    first, second = linked_pair(web)
    outside = site_for(web, 0)
    roll = f'<opml version="2.0"><body><outline text="B" htmlUrl="{second.url}"/></body></opml>'
    first.routes["/roll"] = Reply(roll, headers={"Content-Type": "text/x-opml"})
    second.routes["/0"] = page("Zero", outside.url)
    stop = asyncio.Event()
    running = asyncio.create_task(cluster.run(first.at("/roll"), stop=stop, scope="seeds", follow=True))
    await until(lambda: cluster.status.pages == 5 and cluster.status.fates.get("out-of-scope"))
    assert not outside.log

    await asyncio.to_thread(submit, cluster.folder, Pause(paused=True))
    await until(lambda: cluster.status.state == "paused")
    await asyncio.to_thread(submit, cluster.folder, AddSeeds([outside.url]))
    await asyncio.sleep(0.4)
    assert not outside.log
    await asyncio.to_thread(submit, cluster.folder, Pause(paused=False))
    await until(lambda: outside.paths)
    stop.set()
    assert (await running).state == "interrupted"


async def test_a_robots_redirect_waits_its_turn_at_another_shards_host(cluster, web):
    first, second = linked_pair(web, posts=4)
    first.routes["/robots.txt"] = redirect(second.at("/rules.txt"))
    second.routes["/rules.txt"] = Reply("User-agent: *\nDisallow: /1", headers={"Content-Type": "text/plain"})

    await cluster.run(first.url, second.url, delay=0.25)

    assert "/0" in first.paths and "/1" not in first.paths
    assert "/rules.txt" in second.paths[:-1]
    assert min(second.gaps) >= 0.24


async def test_add_and_retry_have_the_owner_fetch_again(cluster, web, cli):
    first, second = linked_pair(web)
    mended = second.routes.pop("/1")
    await cluster.run(first.url)
    assert second.at("/1") not in cluster.corpus
    second.routes |= {"/1": mended, "/0": page("Changed", "/more"), "/more": page("More")}
    asked = len(first.paths)

    assert cli("retry", cluster.path)[0] == cli("add", cluster.path, second.at("/0"))[0] == 0
    status = await cluster.run()

    assert cluster.corpus == urls_of(first, second)
    assert (status.ending, status.waiting, len(first.paths)) == ("nothing-left", 0, asked)


async def test_the_status_shows_every_shards_troubled_hosts_and_their_own_pause(cluster, web, monkeypatch):
    monkeypatch.setattr("blogtrawl.crawler.cluster.shard.service.HOSTS_SHOWN", 1)
    sites = [site_for(web, shard) for shard in (0, 1, 1)]
    for site in sites:
        site.routes["/"] = Reply("Later", status=503, headers={"Retry-After": "600"})
    stop = asyncio.Event()
    running = asyncio.create_task(cluster.run(*(site.url for site in sites), stop=stop))

    await until(lambda: cluster.status.troubled_host_count == 3)
    assert [(host.trouble, host.waiting) for host in cluster.status.troubled_hosts] == [("asked-to-wait", 1)] * 2
    monkeypatch.setattr("blogtrawl.crawler.engine.upkeep.lacks_room", lambda *_: "the disk is full")
    await until(lambda: cluster.status.state == "paused")
    assert "the disk is full" in cluster.status.activity
    stop.set()
    await running
