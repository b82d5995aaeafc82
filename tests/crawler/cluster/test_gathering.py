import asyncio
import json
import sqlite3
from contextlib import closing

from blogtrawl.crawler.cluster import plan
from blogtrawl.crawler.folder.status import read_status
from tests.clusters import SHARDS, linked_pair, urls_of
from tests.web import Crawl, Reply, post, prose

NO_TRAINING = Reply("User-agent: *\nContent-Signal: ai-train=no\nAllow: /", headers={"Content-Type": "text/plain"})


def change(crawl, statement, *parameters):
    with closing(sqlite3.connect(crawl.folder.crawl_file)) as connection, connection:
        connection.execute(statement, parameters)


def in_shards(cluster, query):
    return sorted(row for shard in range(SHARDS) for row in cluster.shard(shard).query(query))


async def test_wishes_rulings_and_deletions_reach_the_sample_and_the_gathered_folder(cluster, web, cli, tmp_path):
    first, second = linked_pair(web)
    second.routes["/robots.txt"] = NO_TRAINING
    await cluster.run(first.url)
    change(cluster.shard(0), "UPDATE pages SET gone = 1 WHERE url = ?", first.at("/1"))
    status = await cluster.run()
    change(cluster.shard(1), "INSERT INTO link_slices VALUES (1, 0, x'90')")

    assert cli("gather", cluster.path, tmp_path / "whole")[0] == 0

    whole = Crawl(tmp_path / "whole")
    for query in ("SELECT url, opt_out, hidden, signals, gone FROM pages", "SELECT * FROM site_files"):
        assert sorted(whole.query(query)) == sorted(Crawl(cluster.path).query(query)) == in_shards(cluster, query) != []
    assert len(whole.query("SELECT * FROM link_slices")) == 1
    gathered = read_status(whole.folder)
    for total in ("pages", "sites", "usable_posts", "opted_out_posts", "fates", "requests"):
        assert getattr(gathered, total) == getattr(status, total) != {}


async def test_a_blogs_wish_holds_for_its_feed_in_another_shard(cluster, web, cli, tmp_path):
    blog, service = linked_pair(web)
    feed = f"""<feed xmlns="http://www.w3.org/2005/Atom"><title>Blog</title><link href="{blog.url}"/><entry>
        <title>Only here</title><link href="{blog.at("/old")}"/><published>2020-01-02T00:00:00Z</published>
        <content>{prose(1, 30)}</content></entry></feed>"""
    service.routes["/feed"] = Reply(feed, headers={"Content-Type": "application/atom+xml"})
    head = f'<link rel="alternate" type="application/atom+xml" href="{service.at("/feed")}">'
    blog.routes |= {"/": post("Blog", "/0", head=head), "/robots.txt": NO_TRAINING}

    await cluster.run(blog.url)

    assert "/feed" in service.paths
    assert Crawl(cluster.path).query("SELECT pages FROM sites WHERE name = ?", blog.host) == [(2,)]
    assert cli("gather", cluster.path, tmp_path / "whole")[0] == 0
    for folder in (tmp_path / "whole", cluster.path):
        assert "Only here" not in cli("export", folder, "--unit", "entries", "-o", "-")[1]
        assert "Only here" in cli("export", folder, "--unit", "entries", "--include-opted-out", "-o", "-")[1]


async def test_hosts_that_a_new_release_gives_to_another_shard_go_on_there(cluster, web, cli, tmp_path, monkeypatch):
    first, second = linked_pair(web, posts=6)
    await cluster.run(first.url, second.url, max_pages=4, scope="seeds")
    monkeypatch.setattr(plan, "_host_key", lambda host, key=plan._host_key: key(host) + 1)
    monkeypatch.setattr("blogtrawl.crawler.cluster.shard.share.version", lambda _: "next")
    assert cli("gather", cluster.path, tmp_path / "early")[0] == 0
    before = cluster.shard(0).corpus

    await cluster.run(max_pages=None)

    assert cluster.shard(0).corpus & urls_of(first) == before
    assert cli("gather", cluster.path, tmp_path / "late")[0] == 0
    exported = [json.loads(line)["url"] for line in cli("export", cluster.path, "-o", "-")[1].splitlines()]
    assert sorted(exported) == sorted(urls_of(first, second))
    for whole in (Crawl(tmp_path / "early"), Crawl(tmp_path / "late")):
        status = await asyncio.to_thread(whole.run, max_pages="none")
        assert whole.corpus == urls_of(first, second)
        assert whole.query("SELECT count(*) FROM bodies") == [(status.pages,)] == [(len(exported),)]
