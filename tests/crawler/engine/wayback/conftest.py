import asyncio

import pytest

from blogtrawl.crawler.analysis import pool
from blogtrawl.crawler.analysis.analyser import Analyser


@pytest.fixture(autouse=True)
def quick_starts(monkeypatch):
    """These tests start many small runs, which would mostly wait for commits and for analysis processes to load."""

    def analyse(self, job):
        self.analyser = getattr(self, "analyser", None) or Analyser(self._setup)
        answer = asyncio.get_running_loop().create_future()
        answer.set_result(self.analyser.analyse([job])[0])
        return answer

    monkeypatch.setattr(pool, "FIRST_PROCESSES", 1)
    monkeypatch.setattr(pool._Process, "_keep_running", lambda _: asyncio.Event().wait())
    monkeypatch.setattr(pool.AnalysisPool, "analyse", analyse)
    for name in ("COMMIT_SECONDS", "BUSY_STEP_SECONDS"):
        monkeypatch.setattr(f"blogtrawl.crawler.engine.session.{name}", 0.01)
