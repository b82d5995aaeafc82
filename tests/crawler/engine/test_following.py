import json
import sqlite3
from datetime import date

import pytest

from blogtrawl.crawler.analysis.rows import revisit_after
from blogtrawl.storage.records import Content, Entry
from tests.web import Reply, page, post, prose


def feed(site, *numbers):
    items = "".join(
        f"<item><title>Post {n}</title><link>{site.at(f'/p{n}')}</link><pubDate>{date.today()}</pubDate></item>"
        for n in numbers
    )

    def route(request):
        tag = f'"{numbers[0]}"'
        if request.headers.get("If-None-Match") == tag:
            return Reply(status=304)
        return Reply(f"<rss><channel>{items}</channel></rss>", headers={"Content-Type": "text/xml", "ETag": tag})

    return route


def test_following_asks_a_feed_conditionally_and_fetches_what_is_new(web, crawl):
    head = '<link rel="alternate" type="application/rss+xml" href="/feed">'
    site = web({"/": post("Front", head=head), "/p1": post("Post 1"), "/p2": post("Post 2")})
    site.routes["/feed"] = feed(site, 1, 0)
    crawl.run(site.url, follow_every=0.5)
    site.log.clear()

    def publish():
        if site.paths:
            site.routes["/feed"] = feed(site, 2, 1)
        return site.at("/p2") in crawl.corpus

    crawl.run(follow=True, until=publish)

    assert next(request for request in site.log if request.path == "/feed").headers["If-None-Match"] == '"1"'
    assert site.paths.count("/p2") == 1
    # Post 0 has no page, and has scrolled off the feed.
    assert crawl.query("SELECT count(DISTINCT entries.id) FROM entries JOIN pages USING (seq) WHERE is_feed") == [(3,)]


def test_a_blog_with_no_feed_is_followed_by_its_front_page_and_other_sites_are_not(web, crawl):
    blog = web({"/": page("Home", "/p1"), "/p1": post("Post 1"), "/p2": post("Post 2")})
    shop = web({"/": page("Shop")})
    crawl.run(blog.url, shop.url)
    blog.routes["/"] = page("New home", "/p2", "/p1")
    with crawl.folder.writer_lock(), sqlite3.connect(crawl.folder.crawl_file) as stored:
        stored.execute("UPDATE revisits SET due_at = 0")

    crawl.run(follow=True, until=lambda: blog.at("/p2") in crawl.corpus)

    assert blog.paths == ["/", "/p1", "/", "/p2"]
    assert shop.paths == ["/"]
    assert len(crawl.corpus) == 4


def test_a_blog_is_revisited_as_often_as_it_posts():
    def interval(*days):
        listed = [Entry(None, "A post", f"2026-06-{day:02}", "", False) for day in days]
        return revisit_after(Content(listed=listed), date(2026, 6, 30), shortest=3600)

    assert interval(30, 30, 30) == 3600
    assert interval(29, 28, 27) == 43_200
    assert interval(1) == 7 * 86_400


class Journal:
    """A blog of today's posts, with ten in its feed and five on each page of its index."""

    def __init__(self, web, posts=12, tags=0):
        self.texts = {n: prose(n) for n in range(posts)}
        self.deleted, self.frozen_feed, self.tags = {}, None, tags
        self.site = web({"*": self._answer, "/robots.txt": ""})

    def publish(self, count):
        self.texts |= {n: prose(n) for n in range(len(self.texts), len(self.texts) + count)}

    def is_whole_in(self, crawl):
        return {self.site.at(f"/p{n}") for n in self.texts} <= crawl.corpus

    def feed(self, numbers):
        items = "".join(
            f"<item><title>Post {n}</title><link>{self.site.at(f'/p{n}')}</link><description>{self.texts[n]}"
            f"</description><pubDate>{date.today()}T00:{n:02}:00Z</pubDate></item>"
            for n in numbers
        )
        return Reply(f"<rss><channel>{items}</channel></rss>", headers={"Content-Type": "text/xml"})

    def _answer(self, request):
        newest = [n for n in reversed(self.texts) if n not in self.deleted]
        name, number = request.path.rstrip("0123456789"), request.path.lstrip("/abcdefghijklmnopqrstuvwxyz")
        if name == "/feed":
            return self.frozen_feed or self.feed(newest[:10])
        if name == "/tagfeed":
            return self.feed([n for n in newest if n % self.tags == int(number)])
        if name == "/p" and int(number) in self.deleted:
            return Reply(status=self.deleted[int(number)])
        if name == "/p":
            tags = [f"/tagfeed{int(number) % self.tags}"] if self.tags else []
            return post(f"Post {number}", *tags, date=date.today(), text=self.texts[int(number)])
        start = 5 * (int(number or 1) - 1)
        entries = "".join(
            f'<article class="post"><h2><a href="/p{n}">Post {n}</a></h2>'
            f'<time datetime="{date.today()}">{date.today()}</time><p>{self.texts[n][:150]}…</p></article>'
            for n in newest[start : start + 5]
        )
        older = f'<a href="/page/{start // 5 + 2}">Older posts</a>' if newest[start + 5 :] else ""
        head = '<link rel="alternate" type="application/rss+xml" href="/feed">'
        return f"<html><head><title>Journal</title>{head}</head><body>{entries}{older}</body></html>"


def exported(cli, crawl, *options):
    lines = cli("export", crawl.path, "--unit", "entries", "-o", "-", *options)[1].splitlines()
    return {record["url"] or record["id"]: record for record in map(json.loads, lines)}


@pytest.mark.usefixtures("brisk")
class TestKeepingUp:
    def test_more_new_posts_than_the_feed_shows_are_all_found(self, web, crawl):
        blog = Journal(web)
        crawl.run(blog.site.url, follow_every=0.3)
        blog.publish(25)

        assert crawl.run(follow=True, until=lambda: blog.is_whole_in(crawl)).posts == 37

    def test_new_posts_are_found_though_the_feed_has_gone_stale(self, web, crawl):
        blog = Journal(web)
        crawl.run(blog.site.url, follow_every=0.3)
        blog.frozen_feed = blog.feed(range(11, 1, -1))
        blog.publish(8)

        assert crawl.run(follow=True, until=lambda: blog.is_whole_in(crawl)).posts == 20

    @pytest.mark.parametrize("refused", ["*", "/p"], ids=["everything", "new-posts"])
    def test_a_blog_is_fetched_from_again_after_a_wave_of_refusals(self, web, crawl, monkeypatch, refused):
        monkeypatch.setattr("blogtrawl.crawler.frontier.hosts.yields.MISSES_PER_PATTERN", 3)
        blog = Journal(web)
        crawl.run(blog.site.url, follow_every=0.3)
        blog.publish(6)
        answer, refusals = blog.site.routes["*"], []

        def wave(request):
            if len(refusals) < 5 and (refused == "*" or request.path in [f"/p{n}" for n in range(12, 18)]):
                refusals.append(request.path)
                return Reply(status=403)
            return answer(request)

        blog.site.routes["*"] = wave

        assert crawl.run(follow=True, until=lambda: blog.is_whole_in(crawl)).posts == 18

    def test_the_feeds_of_tags_are_not_polled_and_a_quiet_visit_costs_little(self, web, crawl):
        blog = Journal(web, posts=31, tags=15)
        crawl.run(blog.site.url, follow_every=0.3)
        blog.site.log.clear()

        crawl.run(follow=True, until=lambda: blog.site.paths.count("/feed") == 6)

        assert not [path for path in blog.site.paths if "tagfeed" in path]
        visits = blog.site.paths.count("/feed") + blog.site.paths.count("/")
        assert len(blog.site.paths) <= 3 * (visits + 2)  # with the old posts of two visits that were due

    def test_edits_and_deletions_are_noticed_and_reported_by_since(self, web, crawl, cli, tmp_path):
        blog = Journal(web)
        crawl.run(blog.site.url, follow_every=0.2)
        cli("export", crawl.path, "--unit", "entries", "-o", tmp_path / "before.jsonl")
        before = exported(cli, crawl)
        blog.deleted = {0: 410, 1: 404, 9: 404}  # the first two are no longer in the feed
        blog.texts[10] = blog.texts[10].replace(".", "!")

        crawl.run(follow=True, until=lambda: crawl.query("SELECT count(*) FROM pages WHERE gone") == [(3,)])

        changes = exported(cli, crawl, "--since", tmp_path / "before.jsonl").values()
        expected = {before[blog.site.at(f"/p{n}")]["id"]: "changed" if n == 10 else "deleted" for n in (0, 1, 9, 10)}
        assert {record["id"]: record["change"] for record in changes} == expected
        assert len(exported(cli, crawl, "--include-opted-out")) == 12

    def test_a_post_that_is_missing_once_stays_and_one_that_comes_back_returns(self, web, crawl, cli):
        blog = Journal(web)
        crawl.run(blog.site.url, follow_every=0.3)
        blog.deleted = {9: 410}
        blog.texts[10] += " More."
        blog.site.routes["/p10"] = lambda _: blog.site.routes.pop("/p10") and Reply(status=404)
        crawl.run(follow=True, until=lambda: crawl.query("SELECT 1 FROM pages WHERE gone"))
        assert len(exported(cli, crawl)) == 11

        blog.deleted = {}
        crawl.run(until=lambda: not crawl.query("SELECT 1 FROM pages WHERE gone"))

        assert len(exported(cli, crawl)) == 12

    def test_a_blog_that_is_deleted_whole_leaves_the_corpus(self, web, crawl, cli, monkeypatch):
        monkeypatch.setattr("blogtrawl.crawler.frontier.hosts.host.STRIKES_TO_GIVE_UP", 3)
        blog = Journal(web)
        crawl.run(blog.site.url, follow_every=0.3)
        blog.site.routes["*"] = Reply(status=404)

        crawl.run(follow=True, until=lambda: not crawl.query("SELECT 1 FROM pages WHERE NOT gone AND kind = 'post'"))

        assert exported(cli, crawl) == {}
