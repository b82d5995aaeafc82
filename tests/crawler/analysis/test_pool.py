import asyncio
import sys

from blogtrawl.crawler.analysis import pool
from blogtrawl.crawler.analysis.messages import Job, Setup
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.frontier.candidates import seed
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import Document
from tests.web import page

# A real analysis process, whose reader dies on one page and hangs on another.
FRAGILE = """
import os, time
from blogtrawl.crawler.analysis import analyser, process

def reading_steps(document, read=analyser.reading_steps):
    if document.url.endswith("/dies"):
        os.abort()
    if document.url.endswith("/hangs"):
        time.sleep(60)
    return read(document)

analyser.reading_steps = reading_steps
process.serve()
"""


async def test_a_page_that_kills_or_hangs_its_process_is_set_aside_and_no_other(tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "COMMAND", (sys.executable, "-c", FRAGILE))
    monkeypatch.setattr(pool, "JOB_SECONDS", 1.5)
    monkeypatch.chdir(tmp_path)
    setup = Setup(str(Folder.create(tmp_path / "crawl").path), Settings(detector="heuristic", processes=1))
    urls = [f"https://a.org/{name}" for name in ("first", "dies", "between", "hangs", "last")]

    async with pool.AnalysisPool(setup) as running:
        answers = [running.analyse(Job(seed(url), Document(url, page(url).encode()))) for url in urls]
        while (await asyncio.wait(answers, timeout=0.1))[1]:
            running.check()

    assert [answer.result().fate for answer in answers] == ["stored", "unreadable", "stored", "unreadable", "stored"]


SLOW = """
import time
from blogtrawl.crawler.analysis import analyser, messages, process

def analyse(self, jobs):
    time.sleep(0.02 * len(jobs))
    return [messages.Analysis("stored") for _ in jobs]

analyser.Analyser.analyse = analyse
process.serve()
"""


async def test_the_pool_grows_only_while_it_is_busy_and_no_further_than_the_cores(tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "COMMAND", (sys.executable, "-c", SLOW))
    monkeypatch.setattr(pool, "core_count", lambda: 3)
    monkeypatch.setattr(pool, "GROWTH_SECONDS", 0.3)
    monkeypatch.chdir(tmp_path)
    setup = Setup(str(Folder.create(tmp_path / "crawl").path), Settings(detector="heuristic", order="breadth"))
    job = Job(seed("https://a.org/"), Document("https://a.org/", b""))

    async with pool.AnalysisPool(setup) as running:
        while running.backlog:
            await asyncio.sleep(0.05)
        for _ in range(4):
            await running.analyse(job)
            await asyncio.sleep(0.1)
            running.check()
        assert running.size == 2

        answers = [running.analyse(job) for _ in range(160)]
        while (await asyncio.wait(answers, timeout=0.1))[1]:
            running.check()
        assert running.size == 3
        assert len(await asyncio.gather(*(running.analyse(job) for _ in range(50)))) == 50
