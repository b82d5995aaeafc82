import sqlite3
import time
from contextlib import closing

from blogtrawl.crawler.base import clock
from blogtrawl.crawler.folder.control import submit
from blogtrawl.crawler.folder.status import read_status
from blogtrawl.storage.commands import Pause
from tests.web import Reply, page

HOURS = 3 * 3600


def test_a_clock_that_was_set_back_between_runs_lengthens_no_pause(web, crawl, monkeypatch):
    site = web({"/": page("Home", "/a", "/b"), "/a": page("A"), "/b": Reply(status=500)})
    with monkeypatch.context() as ahead:
        ahead.setattr(clock, "_OFFSET", clock._OFFSET + HOURS)
        crawl.run(site.url, delay=0.1, until=lambda: "/b" in site.paths)
    site.routes["/b"] = page("B")

    assert crawl.run().pages == 3


def test_a_wall_clock_that_runs_ahead_of_ours_lengthens_no_pause(web, crawl):
    site = web({"/": page("Home", "/a"), "/a": page("A")})
    crawl.run(site.url, delay=0.1, max_pages=1)
    with closing(sqlite3.connect(crawl.folder.crawl_file)) as stored, stored:
        stored.execute("UPDATE meta SET value = value + ? WHERE key = 'alive_at'", (HOURS,))

    assert crawl.run(max_pages=None).pages == 2


def test_the_machines_sleep_is_not_time_spent(monkeypatch):
    stopwatch = clock.Stopwatch()
    monkeypatch.setattr(clock, "_OFFSET", clock._OFFSET + HOURS)

    stopwatch.tick(was_working=True)

    assert stopwatch.seconds == clock.LONGEST_TICK


def test_a_pause_does_not_spend_the_time_budget(web, crawl):
    site = web({"*": lambda request: page(request.path, f"/{len(site.log)}x")})
    asked_before = []

    def pause_once():
        if site.paths and not asked_before:
            submit(crawl.folder, Pause(paused=True))
            time.sleep(3)
            assert read_status(crawl.folder).state == "paused"
            asked_before.append(len(site.paths))
            submit(crawl.folder, Pause(paused=False))

    status = crawl.run(site.url, delay=0.05, max_time=3, until=pause_once)

    assert status.ending == "max-time"
    assert len(site.paths) > asked_before[0]
