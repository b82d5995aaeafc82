from collections import Counter
from types import SimpleNamespace

from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.frontier.hosts.yields import Yields
from blogtrawl.crawler.frontier.priority import Standing, host_priority, link_score, rest_of_hopeless
from blogtrawl.crawler.frontier.schedule import Schedule
from tests.links import blog_routes
from tests.web import page

LEARNED = Settings()


def blog(posts, misses=0, since_post=0):
    return Yields(
        requests=1 + posts + misses, pages=1 + posts, blog_pages=1 + posts, posts=posts, since_post=since_post
    )


def is_best_first(*hosts, settings=LEARNED):
    ranks = [host_priority(host, settings) for host in hosts]
    return ranks == sorted(set(ranks), reverse=True)


def test_a_site_that_yields_goes_before_one_that_does_not():
    assert is_best_first(*(Standing(0.9, yields) for yields in (blog(20), blog(20, 10), blog(20, 10, since_post=10))))


def test_a_likely_new_blog_goes_before_a_young_one_and_that_before_a_known_one():
    assert is_best_first(Standing(0.6, Yields(), needs_robots=True), Standing(0.9, blog(1)), Standing(0.9, blog(50)))


def test_a_known_blog_goes_before_an_unlikely_new_one():
    assert is_best_first(Standing(0.9, blog(50)), Standing(0.05, Yields(), needs_robots=True))


def test_a_goal_in_posts_raises_known_blogs():
    hosts = Standing(0.15, Yields(), needs_robots=True), Standing(0.9, blog(50))
    assert is_best_first(*hosts)
    assert is_best_first(*reversed(hosts), settings=Settings(until_posts=100))


def test_unanswered_requests_hold_a_host_back():
    assert is_best_first(Standing(0.9, blog(0)), Standing(0.9, blog(0), unanswered=5))


def test_a_hopeless_site_waits_but_is_never_given_up():
    hopeless = Standing(0.9, Yields(requests=500, pages=500, since_post=500))
    assert 0 < host_priority(hopeless, LEARNED) < host_priority(Standing(0.01, blog(500)), LEARNED)


def test_breadth_first_ranks_by_depth_alone():
    breadth = Settings(order="breadth")
    shallow = Standing(link_score(0.0, 1, breadth), blog(0, 99, 99))
    assert is_best_first(shallow, Standing(link_score(1.0, 2, breadth), blog(9)), settings=breadth)


def test_under_a_page_budget_a_hopeless_host_rests_while_a_promising_one_is_served():
    ranks = {1: 0.5, 2: 0.001}
    schedule = Schedule(lambda host: ranks[host.id], rest_of_hopeless(Settings(max_pages=100)))
    hosts = [SimpleNamespace(id=number, busy=False, has_work=True, ready_at=0.0) for number in ranks]
    turns = Counter()
    for now in range(60):
        hosts[0].has_work = now < 30
        for host in hosts:
            schedule.offer(host, now)
        while host := schedule.take(now):
            turns[host.id, now // 30] += 1
            host.ready_at = now + 1
    assert (turns[1, 0], turns[2, 0]) == (30, 3)
    assert turns[2, 1] > 20
    assert rest_of_hopeless(LEARNED) == 0


def test_posts_come_first_and_everything_comes_in_the_end(web, crawl):
    others = {f"/{name}/": name for name in ("privacy", "contact", "tags/tea", "login")}
    site = web(blog_routes(6, more=others) | {path: page(path) for path in others})
    crawl.run(site.url, order="learned")
    assert all("entry-number" in path for path in site.paths[1:7])
    assert set(site.paths) == set(site.routes)


def test_a_small_budget_is_spent_on_the_topic(web, crawl):
    site = web(blog_routes(12))
    crawl.run(site.url, order="learned", topic="violins", max_pages=5)
    assert set(site.paths[1:]) == {f"/2024/03/entry-number-{number}" for number in (1, 4, 7, 10)}
