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

def read_page(document, read=analyser.read_page):
    if document.url.endswith("/dies"):
        os.abort()
    if document.url.endswith("/hangs"):
        time.sleep(60)
    return read(document)

analyser.read_page = read_page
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
