import json
import time

import pytest

from blogtrawl.crawler.folder.status import read_status
from tests.faults import FAULTS, Blog, notice
from tests.web import Reply, page, post, redirect

pytestmark = pytest.mark.usefixtures("brisk")


def wrong(crawl, blogs):
    """For each blog that is not whole and clean, what is missing and what is too much."""
    corpus = {url for url in crawl.corpus if not url.endswith("/pause.html")}  # a page in its own right
    expected = {name: blog.posts | {blog.site.url} for name, blog in blogs.items()}
    found = {name: {url for url in corpus if url.startswith(blog.site.url)} for name, blog in blogs.items()}
    return {name: found[name] ^ expected[name] for name in blogs if found[name] != expected[name]}


@pytest.mark.parametrize("delay", [0, 0.03])
@pytest.mark.parametrize("after", [0, 1, 2, 8, 15], ids=["robots", "seed", "first-post", "midway", "last-posts"])
def test_an_outage_of_any_kind_at_any_point_loses_no_post(web, crawl, after, delay):
    blogs = {fault: Blog(web).fail(fault, after, seconds=0.8) for fault in FAULTS}
    if after == 1:  # as a site's first and only page, these look like the site
        del blogs["unknown-notice"], blogs["long-notice"]

    status = crawl.run(*(blog.site.url for blog in blogs.values()), delay=delay)

    assert wrong(crawl, blogs) == {}
    assert status.posts == 15 * len(blogs)
    assert (status.waiting, status.troubled_hosts) == (0, [])


def test_a_blog_that_is_down_when_a_link_first_leads_to_it_loses_no_post(web, crawl):
    faults = ["404", "403", "maintenance", "database", "suspended", "empty", "cloudflare"]
    blogs = {fault: Blog(web, posts=3).fail(fault, after=1, seconds=0.6) for fault in faults}
    hub = web({"/": page("Blogroll", *(blog.site.url for blog in blogs.values()))})

    crawl.run(hub.url, allow_private=True)

    assert wrong(crawl, blogs) == {}


def test_retry_reopens_a_seed_that_gave_only_a_notice(web, crawl, cli):
    blog = Blog(web, posts=3).fail("unknown-notice", after=1)
    crawl.run(blog.site.url)
    blog.fail(None)

    cli("retry", crawl.path)

    assert crawl.run().posts == 3


@pytest.mark.parametrize("requests", [1, 4])
def test_an_outage_that_is_over_before_it_is_noticed_loses_no_post(web, crawl, requests):
    blogs = {fault: Blog(web).fail(fault, after=6, requests=requests) for fault in FAULTS}

    crawl.run(*(blog.site.url for blog in blogs.values()))

    assert wrong(crawl, blogs) == {}


@pytest.mark.parametrize("fault", ["sorry", "cloudflare", "aws", "403"])
def test_a_host_that_starts_refusing_is_left_in_peace_and_named_with_its_urls(web, crawl, cli, monkeypatch, fault):
    monkeypatch.setattr("blogtrawl.crawler.frontier.hosts.host.STRIKES_AWAITED", 1)
    blog = Blog(web, posts=40).fail(fault, after=7)  # which leaves 35 posts, and tdmrep.json

    status = crawl.run(blog.site.url)

    assert blog.failed <= 8
    assert [(host.host, host.trouble, host.waiting) for host in status.troubled_hosts] == [
        (blog.site.host, "refusing", 36)
    ]
    assert f"{blog.site.host} refuses us, set aside, 36 URLs waiting" in cli("status", crawl.path)[1]
    blog.fail(None)
    assert crawl.run().posts == 40


def test_a_notice_that_all_pages_led_to_is_taken_out_of_the_corpus(web, crawl):
    blog = Blog(web).fail("maintenance", after=6, seconds=1)

    crawl.run(blog.site.url)

    assert crawl.corpus == blog.posts | {blog.site.url}


def test_a_challenge_or_a_notice_in_the_place_of_robots_txt_allows_nothing(web, crawl):
    marked = Reply("<html><script>window._cf_chl_opt={}</script></html>", 403)
    walls = [*(FAULTS[name] for name in ("sorry", "cloudflare", "aws", "database")), lambda _: marked]
    walls.append(lambda _: notice("Just a moment...", "Checking your browser before accessing the site."))
    sites = [web({"/": page("Home", "/secret"), "/secret": post("Secret")}) for _ in walls]
    for site, wall in zip(sites, walls, strict=True):
        site.routes["/robots.txt"] = lambda request, site=site, wall=wall: (
            wall(request) if len(site.log) == 1 else "User-agent: *\nDisallow: /secret"
        )

    crawl.run(*(site.url for site in sites))

    assert [site.paths for site in sites] == [["/"]] * len(sites)


def test_robots_txt_that_was_not_found_during_an_outage_is_read_again(web, crawl):
    blog = Blog(web, posts=3, robots="User-agent: *\nDisallow: /p1").fail("404", seconds=0.1)

    crawl.run(blog.site.url)

    assert sorted(set(blog.site.paths)) == ["/", "/p0", "/p2"]


def test_one_challenged_url_does_not_stop_its_host(web, crawl):
    blog = Blog(web)
    blog.pages["/p3"] = Reply("", 403, {"cf-mitigated": "challenge"})

    status = crawl.run(blog.site.url)

    assert (status.posts, status.waiting, crawl.fates[blog.site.at("/p3")]) == (14, 0, "bot-challenge")


def test_dead_links_cost_few_requests_more(web, crawl):
    blog = Blog(web, posts=60, dead=180)

    status = crawl.run(blog.site.url)

    assert (status.posts, status.fates["not-found"], status.waiting) == (60, 180, 0)
    assert len(blog.site.paths) <= 241 * 1.05


def test_a_canary_that_is_deleted_does_not_hold_up_its_host(web, crawl):
    blog = Blog(web, posts=2, dead=10)

    def once(_):
        del blog.pages["/p1"]
        return post("Post 1")

    blog.site.routes["/p1"] = lambda request: once(request) if "/p1" in blog.pages else Reply(status=404)

    assert crawl.run(blog.site.url).waiting == 0


def test_a_host_that_bans_whoever_meets_its_dead_link_is_finished(web, crawl):
    blog = Blog(web, posts=3, dead=1)

    def ban(_):
        blog.fail("403", seconds=0.09).began = time.monotonic()
        return Reply(status=404)

    blog.site.routes["/dead0"] = ban

    status = crawl.run(blog.site.url)

    assert (status.posts, status.waiting) == (3, 0)


def test_an_outage_that_spans_a_restart_loses_no_post(web, crawl):
    blog = Blog(web).fail("404", after=8)
    crawl.run(blog.site.url, until=lambda: blog.failed)
    blog.fail(None)

    assert crawl.run().posts == 15


def test_retry_reopens_all_that_may_have_been_passing(web, crawl, cli):
    faults = ["404", "maintenance", "database", "suspended", "cloudflare", "unknown-notice", "unknown-notice"]
    blog = Blog(web, posts=12)
    same = notice("Virhe", "Sivua ei voi näyttää.")
    for number, fault in enumerate(faults):
        blog.site.routes[f"/p{number}"] = same if fault == "unknown-notice" else FAULTS[fault]
    assert crawl.run(blog.site.url).posts == 5
    for number in range(len(faults)):
        del blog.site.routes[f"/p{number}"]

    assert "failed URLs again" in cli("retry", crawl.path)[1]

    assert crawl.run().posts == 12


def test_add_always_fetches_again_and_a_repeated_crawl_does_not(web, crawl, cli):
    site = web({"/": page("Home", "/a", "/old"), "/old": redirect("/b"), "/robots.txt": "User-agent: *\nDisallow: /c"})
    crawl.run(site.url, site.at("/c"), max_pages_per_site=2)
    site.routes |= {"/": page("New home"), "/a": post("A"), "/b": post("B"), "/c": post("C"), "/robots.txt": ""}
    assert crawl.run(site.url).pages == 1

    cli("add", crawl.path, site.url, site.at("/a"), site.at("/old"), site.at("/c"))
    crawl.run()

    titles = {json.loads(line)["title"] for line in cli("export", crawl.path, "-o", "-")[1].splitlines()}
    assert titles == {"New home", "A", "B", "C"}


def test_a_one_site_crawl_whose_site_dies_blames_the_site(web, crawl, monkeypatch):
    monkeypatch.setattr("blogtrawl.crawler.frontier.hosts.host.STRIKES_AWAITED", 1)
    blog = Blog(web)
    before = crawl.run(blog.site.url, max_pages=3)
    blog.site.stop()

    status = crawl.run(max_pages=None)

    assert (status.state, status.waiting) == ("finished", before.waiting)
    assert [(host.host, host.waiting) for host in status.troubled_hosts] == [(blog.site.host, before.waiting)]


def test_a_long_crawl_delay_is_named_with_its_waiting_urls(web, crawl, cli):
    slow = web({"/robots.txt": "User-agent: *\nCrawl-delay: 60", "*": page("Page")})
    endless = web({"/robots.txt": "User-agent: *\nCrawl-delay: 3600"})

    def both_are_named():
        return crawl.folder.exists() and len(read_status(crawl.folder).troubled_hosts) == 2

    crawl.run(slow.url, slow.at("/a"), endless.url, until=both_are_named)

    shown = cli("status", crawl.path)[1]
    assert f"{slow.host} is slow, 2 URLs waiting: its robots.txt sets a Crawl-delay of 60 s" in shown
    assert f"{endless.host} refuses us" in shown


def test_the_slowdown_after_a_429_outlasts_a_restart(web, crawl, monkeypatch):
    monkeypatch.setattr("blogtrawl.crawler.frontier.hosts.host.LEAST_SLOWDOWN", 0.3)
    site = web({"*": lambda request: Reply(status=429) if len(site.paths) == 1 else page(request.path)})
    crawl.run(*(site.at(f"/{n}") for n in range(4)), max_pages=1)

    crawl.run(max_pages=None)

    assert min(site.gaps[-2:]) > 0.15


def test_an_operator_whose_hosts_answer_429_is_paused_as_a_whole(web, crawl):
    ends_at, refused = time.monotonic() + 3, []

    def answer(request):
        if time.monotonic() > ends_at:
            return post(request.headers["Host"])
        refused.append(request.headers["Host"])
        return Reply(status=429)

    sites = [web({"/robots.txt": "", "/": answer}, address="127.0.0.1") for _ in range(40)]

    status = crawl.run(*(site.url for site in sites), delay=0.2)

    assert status.posts == 40
    assert len(set(refused)) < 15
