import random
from collections import Counter
from contextlib import closing

from blogtrawl.crawler.actions.reviewing import queue
from blogtrawl.storage.ids import name_id, url_id
from tests.corpora import page, post, store

NOTHING = queue.Asked((), Counter())


def chosen(crawl, choose, count=10, asked=NOTHING, seed=0):
    urls = dict(crawl.query("SELECT id, url FROM pages"))
    with closing(crawl.folder.read()) as stored:
        return [urls[each] for each in choose(stored, asked, count, random.Random(seed))]


def test_the_least_sure_pages_and_the_disputed_ones_come_first(crawl):
    store(
        crawl.path,
        post("https://sure.org/", score=0.99),
        post("https://disputed.org/", score=0.99, heuristic_label="non-blog"),
        post("https://unsure.org/", score=0.55),
        page("https://feed.org/feed", "feed"),
    )
    assert chosen(crawl, queue.doubtful_pages) == ["https://unsure.org/", "https://disputed.org/", "https://sure.org/"]


def test_without_a_model_the_promising_rejects_come_first(crawl):
    store(crawl.path, post("https://blog.org/"), page("https://near.org/", promising=True), page("https://shop.org/"))
    assert chosen(crawl, queue.doubtful_pages, 1) == ["https://near.org/"]


def test_one_site_cannot_fill_the_queue(crawl):
    crowd = [post(f"https://ann.org/{number}", score=0.51) for number in range(50)]
    store(crawl.path, *crowd, post("https://bob.org/", score=0.6))
    assert "https://bob.org/" in chosen(crawl, queue.doubtful_pages, 3)
    asked = queue.Asked((), Counter({name_id("ann.org"): 5}))
    assert chosen(crawl, queue.doubtful_pages, 1, asked) == ["https://bob.org/"]


def test_a_random_sample_is_even_whatever_the_gaps_and_the_sites(crawl):
    feeds = [page(f"https://ann.org/feed{number}", "feed") for number in range(30)]
    urls = ["https://ann.org/a", "https://ann.org/b", "https://bob.org/c"]
    store(crawl.path, *feeds, *map(post, urls), post("https://cat.org/seen"))
    asked = queue.Asked({url_id("https://cat.org/seen")}, Counter())
    drawn = Counter(chosen(crawl, queue.random_pages, 1, asked, seed)[0] for seed in range(300))
    assert set(drawn) == set(urls)
    assert min(drawn.values()) > 75
