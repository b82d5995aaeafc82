import time
from email.utils import formatdate

import pytest

from tests.web import Reply, page, redirect

EARLY = 0.01  # the server's clock and ours are read at different moments


def in_turn(*replies):
    """A route that gives each reply once, and the last from then on."""
    waiting = list(replies)
    return lambda _: waiting.pop(0) if len(waiting) > 1 else waiting[0]


def test_the_delay_runs_from_the_end_of_a_response_for_robots_and_redirects_too(web, crawl):
    def slow(_):
        time.sleep(0.3)
        return page("Home", "/old")

    site = web(
        {
            "/robots.txt": redirect("/rules.txt"),
            "/rules.txt": "",
            "/": slow,
            "/old": redirect("/new", 301),
            "/new": page("New"),
        }
    )

    crawl.run(site.url, delay=0.2)

    assert site.paths == ["/rules.txt", "/", "/old", "/new"]
    assert min(site.gaps) >= 0.2 - EARLY
    assert site.gaps[2] >= 0.5 - EARLY


def test_rules_hold_after_a_byte_order_mark_and_the_longest_match_wins(web, crawl):
    rules = "\ufeffUser-agent: *\nDisallow: /\nAllow: /public/\nDisallow: /*.php$\nDisallow: /public/*.php$"
    links = ["/secret", "/public/a", "/public/a.php", "/public/old"]
    site = web({"/robots.txt": rules, "/public/": page("Home", *links), "/public/old": redirect("/hidden")})

    crawl.run(site.at("/public/"))

    assert sorted(set(site.paths)) == ["/public/", "/public/a", "/public/old"]
    assert crawl.fates[site.at("/hidden")] == crawl.fates[site.at("/secret")] == "robots"


def test_a_redirect_meets_its_target_hosts_own_rules(web, crawl):
    other = web({"/robots.txt": "User-agent: blogtrawl\nDisallow: /"})
    site = web({"/": redirect(other.at("/a"))})

    crawl.run(site.url)

    assert other.paths == []
    assert crawl.fates[other.at("/a")] == "robots"


def test_robots_may_redirect_to_another_host_which_keeps_its_delay(web, crawl):
    other = web({"/": page("Other"), "/shared.txt": "User-agent: *\nDisallow: /no"})
    site = web({"/robots.txt": redirect(other.at("/shared.txt")), "/": page("Home", "/no")})

    crawl.run(site.url, other.url, delay=0.2)

    assert site.paths == ["/"]
    assert min(other.gaps) >= 0.2 - EARLY


def test_a_host_waits_and_keeps_its_urls_until_robots_answers(web, crawl):
    oversized = Reply(headers={"X-Padding": "x" * 100_000})
    failures = (Reply(status=500), Reply(status=429), lambda _: None, oversized)
    sites = [web({"/": page("Home")}) for _ in failures]
    for site, failure in zip(sites, failures, strict=True):
        site.routes["/robots.txt"] = in_turn(None if callable(failure) else failure, Reply(status=403))

    crawl.run(*(site.url for site in sites))

    for site in sites:
        assert [request.path for request in site.log] == ["/robots.txt", "/robots.txt", "/"]
        assert site.gaps[0] >= 1 - EARLY


def test_a_host_that_keeps_failing_is_set_aside_and_tried_again_on_resume(web, crawl, monkeypatch):
    monkeypatch.setattr("blogtrawl.crawler.frontier.hosts.host.STRIKES_AWAITED", 0)
    monkeypatch.setattr("blogtrawl.crawler.frontier.window.SLEEP_SECONDS", 0.5)
    site = web({"/robots.txt": Reply(status=500), "/": page("Home")})

    status = crawl.run(site.url)
    assert (status.state, status.waiting, site.paths) == ("finished", 1, [])
    assert status.troubled_hosts[0].problem == "robots.txt answered 500"

    del site.routes["/robots.txt"]
    assert crawl.run().pages == 1


def test_crawl_delay_is_kept_and_one_past_the_ceiling_sets_the_host_aside(web, crawl):
    patient = web({"/robots.txt": "User-agent: *\nCrawl-delay: 0.3", "/": page("Home", "/a"), "/a": page("A")})
    endless = web({"/robots.txt": "User-agent: *\nCrawl-delay: 3600", "/": page("Home")})

    crawl.run(patient.url, endless.url)

    assert len(patient.gaps) == 2 and min(patient.gaps) >= 0.3 - EARLY
    assert endless.paths == []
    assert "Crawl-delay of 3600" in crawl.query("SELECT detail FROM urls WHERE url = ?", endless.url)[0][0]


@pytest.mark.parametrize("status", [429, 503])
def test_retry_after_pauses_the_whole_host_across_a_restart(web, crawl, status):
    def refuse_once(request):
        if len(site.paths) > 1:
            return page(request.path)
        return Reply(status=status, headers={"Retry-After": "3" if status == 429 else formatdate(time.time() + 4)})

    site = web({"*": refuse_once, "/robots.txt": ""})

    crawl.run(site.url, site.at("/b"), until=lambda: site.paths)
    assert crawl.run().waiting == 0

    assert site.gaps[1] >= 3 - EARLY
    assert sorted(site.paths[1:]) == ["/", "/b"]


def test_hosts_at_one_address_share_a_limit(web, crawl):
    sites = [web({"/": page("Home")}, address="127.0.0.1") for _ in range(15)]

    crawl.run(*(site.url for site in sites), delay=0.5)

    times = sorted(request.at for site in sites for request in site.log)
    assert len(times) == 30
    assert times[-1] - times[0] >= 27 * 0.05


def test_the_bandwidth_cap_spaces_requests(web, crawl):
    site = web({"*": lambda request: page(request.path, *(f"/p{n}" for n in range(5))) + " " * 100_000})

    crawl.run(site.url, bandwidth="200kB")

    assert site.log[-1].at - site.log[0].at >= (600_000 - 200_000) / 200_000


def test_one_url_that_is_always_throttled_does_not_hold_up_its_host(web, crawl):
    paths = [f"/p{n}" for n in range(5)]
    site = web({"/": page("Home", *paths), "/login": Reply(status=429)} | {path: page(path) for path in paths})

    crawl.run(site.at("/login"), site.url, until=lambda: set(paths) <= set(site.paths))

    assert site.paths.count("/login") <= 2


def test_a_very_long_retry_after_lets_the_crawl_end_and_is_still_kept(web, crawl):
    site = web({"/": Reply(status=503, headers={"Retry-After": "86400"})})

    status = crawl.run(site.url)
    crawl.run()

    assert (status.state, status.waiting, site.paths) == ("finished", 1, ["/"])
    assert "Retry-After" in status.troubled_hosts[0].problem
