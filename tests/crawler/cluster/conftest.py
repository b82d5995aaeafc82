import pytest

from tests.clusters import LoopCluster


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    monkeypatch.setattr("blogtrawl.crawler.engine.session.COMMIT_SECONDS", 0.05)
    monkeypatch.setattr("blogtrawl.crawler.cluster.shard.share.AWAY_SECONDS", 0.05)
    for name in ("TICK_SECONDS", "RETRY_SECONDS", "SAMPLE_SECONDS"):
        monkeypatch.setattr(f"blogtrawl.crawler.cluster.driver.run.{name}", 0.05)
    return LoopCluster(tmp_path / "crawl")
