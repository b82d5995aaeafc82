import sqlite3
from datetime import date

from blogtrawl.crawler.analysis.rows import revisit_after
from blogtrawl.storage.records import Content, Entry
from tests.web import Reply, page, post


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


def test_following_asks_a_feed_conditionally_and_fetches_only_what_is_new(web, crawl):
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

    assert site.log[0].headers["If-None-Match"] == '"1"'
    assert [path for path in site.paths if path != "/feed"] == ["/p2"]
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
