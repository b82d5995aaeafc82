import subprocess
import sys
import threading

import psutil
import pytest

from blogtrawl.crawler.folder.control import submit_labels
from blogtrawl.crawler.workers import process, supervisor
from blogtrawl.crawler.workers.jobs import work_until_done
from blogtrawl.crawler.workers.lock import worker_lock, worker_pid
from blogtrawl.crawler.workers.pages import schedule as page_rounds
from blogtrawl.crawler.workers.supervisor import Supervisor
from blogtrawl.storage.records import UserLabel
from tests.learning import give_small_model, query, read
from tests.web import children_running, page, post, wait_for

TICK_AND_WAIT = """
import sys, time
from blogtrawl.crawler.workers import supervisor
from blogtrawl.storage.folder import Folder
supervisor.HEAD_START = 0
watcher = supervisor.Supervisor(Folder(sys.argv[1]))
watcher.tick(2010, False)
print(*{"numpy", "scipy", "sklearn"} & set(sys.modules), flush=True)
time.sleep(60)
"""


def children():
    return children_running("workers.process")


@pytest.fixture(autouse=True)
def _no_head_start(monkeypatch):
    monkeypatch.setattr(supervisor, "HEAD_START", 0.0)


@pytest.fixture
def supervise():
    started = []
    yield lambda folder: started.append(Supervisor(folder)) or started[-1]
    for each in started:
        each.stop()


def test_no_worker_starts_without_work(small, supervise):
    supervise(small).tick(160, False)
    assert children() == []


def test_no_worker_starts_in_a_crawls_first_seconds(two_batches, supervise, monkeypatch):
    monkeypatch.setattr(supervisor, "HEAD_START", 60.0)
    supervise(two_batches).tick(2010, True)
    assert children() == []


def test_no_worker_starts_beside_another(two_batches, supervise):
    with worker_lock(two_batches):
        supervise(two_batches).tick(2010, False)
        assert children() == []


def test_a_killed_worker_is_replaced_and_no_batch_is_lost_or_counted_twice(two_batches, supervise, monkeypatch, caplog):
    monkeypatch.setattr(supervisor, "FIRST_PAUSE", 0.0)
    watcher = supervise(two_batches)
    watcher.tick(2010, False)
    first = psutil.Process(wait_for(lambda: worker_pid(two_batches)))
    assert first.nice() == min(19, psutil.Process().nice() + 6)
    wait_for(lambda: (two_batches.models / "twin-0.npz").exists(), 120)  # in the middle of its first round
    first.kill()

    wait_for(lambda: watcher.tick(2010, True) or worker_pid(two_batches) not in (None, first.pid))
    assert "The learning worker ended with code -9" in caplog.text
    watcher.stop()
    wait_for(lambda: worker_pid(two_batches) is None)

    work_until_done(two_batches, lambda _: None)
    assert [(each.number, each.last_seq, each.pages) for each in read(two_batches)] == [
        (1, 1000, 1000),
        (2, 2000, 1000),
    ]
    assert query(two_batches, "SELECT DISTINCT model FROM pages") == [("round-1",)]


def test_a_worker_that_keeps_failing_is_tried_ever_less_often(two_batches, supervise, monkeypatch, caplog):
    monkeypatch.setattr(supervisor, "COMMAND", ("false",))
    monkeypatch.setattr(supervisor, "FIRST_PAUSE", 0.05)
    watcher = supervise(two_batches)
    wait_for(lambda: watcher.tick(2010, True) or len(caplog.records) == 3)
    assert [record.args[1] for record in caplog.records] == [0.05, 0.1, 0.2]


def test_the_worker_ends_with_a_crawl_that_is_killed_and_that_imported_nothing_heavy(two_batches):
    with subprocess.Popen([sys.executable, "-c", TICK_AND_WAIT, two_batches.path], stdout=subprocess.PIPE) as crawl:
        try:
            assert crawl.stdout.readline() == b"\n"
            wait_for(lambda: worker_pid(two_batches))
        finally:
            crawl.kill()
    wait_for(lambda: worker_pid(two_batches) is None)
    assert len(read(two_batches)) < 2


def test_a_running_crawl_adopts_a_promoted_model(web, crawl):
    go_on = threading.Event()
    site = web(
        {
            "/": page("Home", "/slow"),
            "/slow": lambda _: go_on.wait(80) and page("Slow", "/last"),
            "/last": post("Last"),
        }
    )
    folder = crawl.folder.create(crawl.path)
    give_small_model(folder)
    submit_labels(folder, [UserLabel(site.url, "non-blog")], "table")

    def watch():
        if crawl.query("SELECT 1 FROM meta WHERE value = 'models/page-1.npz'"):
            go_on.set()

    crawl.run(site.url, until=watch, detector="model", workers=True, timeout=85)
    assert crawl.query("SELECT model FROM pages WHERE url = ?", site.at("last")) == [("round-1",)]
    assert children() == []


def test_the_worker_gives_way_further_after_its_first_step(two_batches, supervise):
    supervise(two_batches).tick(2010, False)
    worker = psutil.Process(wait_for(lambda: worker_pid(two_batches)))
    wait_for(lambda: worker.nice() == min(19, psutil.Process().nice() + 10), 120)
    assert read(two_batches)[0].number == 1


def test_a_later_worker_gives_way_before_its_first_step(two_batches, monkeypatch):
    page_rounds.step(two_batches, lambda _: None)
    events = []
    monkeypatch.setattr(process, "_give_way", lambda: events.append("gives way"))
    monkeypatch.setattr(process, "work_until_done", lambda *_: events.append("works"))
    process._work(two_batches, lambda _: None)
    assert events == ["gives way", "works"]
