import os
import random
import resource
import shutil
import signal
import sqlite3
import time
from collections import Counter
from contextlib import closing

import psutil
import pytest

from blogtrawl.crawler.folder.status import read_status
from tests.web import Crawl, children_running, page, post, prose, wait_for


def long_site(web, pages=120, pause=0.02):
    def route(request):
        time.sleep(pause)
        number = int(request.path[2:] or 0)
        return post(f"Post {number}", *(f"/p{n}" for n in range(number + 1, min(pages, number + 9))))

    return web({"*": route, "/robots.txt": ""})


def has_ended(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize("signals", [[signal.SIGINT], [signal.SIGTERM], [signal.SIGINT, signal.SIGINT]])
def test_a_signal_stops_it_with_a_word_and_no_child_left(web, crawl, signals):
    site = long_site(web)
    stuck = web({"/": lambda _: time.sleep(3)})
    process = crawl.start(site.url, stuck.url)
    wait_for(lambda: len(site.paths) > 20)
    children = psutil.Process(process.pid).children(recursive=True)

    for number in signals:
        process.send_signal(number)
        time.sleep(0.1)
    _, said = process.communicate()

    assert process.returncode == 130
    assert "blogtrawl resume" in said and "Traceback" not in said
    assert children and wait_for(lambda: all(map(has_ended, children)))
    assert read_status(crawl.folder).state == "interrupted"
    stuck.routes["/"] = page("Unstuck")
    assert crawl.run().pages == 121
    if len(signals) == 1:
        assert max(Counter(site.paths).values()) == 1


def test_kill_9_loses_nothing_committed_and_a_copy_resumes_elsewhere(web, crawl, tmp_path):
    site, chance = long_site(web, pages=200), random.Random(1)
    for _ in range(3):
        asked = len(site.paths)
        process = crawl.start(site.url)
        wait_for(lambda asked=asked: len(site.paths) > asked + 25)
        time.sleep(chance.uniform(0, 0.5))
        children = psutil.Process(process.pid).children(recursive=True)
        process.kill()
        process.communicate()
        wait_for(lambda children=children: all(map(has_ended, children)))
    committed, asked = crawl.corpus, len(site.paths)
    assert committed
    copy = Crawl(shutil.copytree(crawl.path, tmp_path / "copy"))

    assert copy.run().pages == 200

    assert not committed & {site.at(path) for path in site.paths[asked:]}
    assert copy.query("PRAGMA integrity_check") == [("ok",)]


def test_a_second_crawl_is_refused_while_other_commands_work(web, crawl, cli, tmp_path):
    site = long_site(web, pages=10_000)
    process = crawl.start(site.url)
    try:
        wait_for(lambda: site.paths and crawl.corpus)
        table = tmp_path / "labels.csv"
        table.write_text(f"url,label\n{site.url},no\n")

        code, _, said = cli("resume", crawl.path)
        assert code == 2 and f"process {process.pid}" in said
        assert f"Running as process {process.pid}" in cli("status", crawl.path)[1]
        assert cli("export", crawl.path, "-o", "-")[1]
        assert cli("label", crawl.path, table)[0] == 0
        assert crawl.query("SELECT url, label_source FROM non_blog_pages") == [(site.url, "user")]

        assert cli("backup", crawl.path, tmp_path / "backup")[0] == 0
        backup = Crawl(tmp_path / "backup")
        assert backup.corpus and backup.corpus <= crawl.corpus
        assert backup.query("PRAGMA integrity_check") == [("ok",)]

        assert cli("pause", crawl.path)[0] == 0
        wait_for(lambda: read_status(crawl.folder).state == "paused")
        asked = len(site.log)
        time.sleep(0.3)
        assert len(site.log) <= asked + 1
        cli("pause", crawl.path, "--off")
        wait_for(lambda: len(site.log) > asked + 5)

        cli("remove", crawl.path, site.url)
        assert process.wait(30) == 1
        assert crawl.corpus == set()
    finally:
        process.kill()
        process.communicate()


def test_it_pauses_before_the_disk_is_full_and_goes_on_when_there_is_room(web, crawl, monkeypatch):
    site = web({"/": page("Home")})
    usage = shutil.disk_usage("/")._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    seen = []

    def make_room():
        if crawl.folder.exists() and (status := read_status(crawl.folder)).state == "paused" and not seen:
            seen.append((status.activity, list(site.log)))
            monkeypatch.undo()

    assert crawl.run(site.url, until=make_room).pages == 1
    assert "1 kB free" in seen[0][0] and seen[0][1] == []


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux's prlimit")
def test_a_failed_write_leaves_urls_waiting_until_writing_works(web, crawl):
    site = long_site(web, pages=80)
    process = crawl.start(site.url)
    wait_for(lambda: site.paths and crawl.corpus)

    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
    assert any("a write failed" in line for line in process.stderr)
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
    process.communicate()

    assert process.returncode == 0
    assert len(crawl.corpus) == 80


def test_an_outage_is_waited_out_and_burns_nothing(web, crawl, monkeypatch):
    monkeypatch.setattr("blogtrawl.crawler.engine.visits.pages.RETRY_SECONDS", ())  # any counted failure would be final
    sites, phases = [long_site(web, pages=40) for _ in range(2)], []

    def drop_and_restore():
        if not phases and all(len(site.paths) > 5 for site in sites):
            phases.append("down")
            for site in sites:
                site.stop()
        elif phases == ["down"] and "network" in (read_status(crawl.folder).activity or ""):
            phases.append("up")
            for site in sites:
                site.start()

    status = crawl.run(*(site.url for site in sites), until=drop_and_restore)

    assert phases == ["down", "up"]
    assert status.fates == {"stored": 80, "site-file": 2}


def test_a_killed_analysis_process_is_replaced(web, crawl):
    site, killed = long_site(web, pages=60), []

    def kill_once():
        if len(site.paths) > 20 and not killed:
            killed.extend(children_running("analysis.process"))
            os.kill(killed[0].pid, signal.SIGKILL)

    assert crawl.run(site.url, until=kill_once).fates == {"stored": 60, "site-file": 1}
    assert killed


def test_the_wal_stays_bounded_while_a_reader_holds_a_snapshot(web, crawl, monkeypatch):
    monkeypatch.setattr("blogtrawl.crawler.engine.upkeep.MAX_WAL_BYTES", 200_000)
    site = web({"*": lambda request: page(request.path, f"/{len(site.log)}x", text=prose(request.path, 300))})
    crawl.run(site.url, max_pages=1)

    with closing(sqlite3.connect(crawl.folder.crawl_file, check_same_thread=False)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM pages").fetchall()
        pauses = []

        def let_go():
            if read_status(crawl.folder).state == "paused" and not pauses:
                pauses.append(len(site.paths))
                reader.rollback()
            return pauses and len(site.paths) > pauses[0] + 3

        crawl.run(max_pages=None, until=let_go)
    assert pauses


def test_an_outage_without_end_stops_the_run_with_its_frontier_whole(web, crawl, monkeypatch):
    monkeypatch.setattr("blogtrawl.crawler.engine.session.LONGEST_OUTAGE", 0.2)
    sites = [long_site(web) for _ in range(2)]
    before = crawl.run(*(site.url for site in sites), max_pages=6)
    for site in sites:
        site.stop()

    status = crawl.run(max_pages=None)

    assert (status.state, status.ending, status.fates) == ("interrupted", "offline", before.fates)
