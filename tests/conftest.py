import os
from pathlib import Path

import pytest

# Before NumPy loads. Tests run side by side, and its idle threads would spin on the cores that the others need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OMP_NUM_THREADS", "1")

from blogtrawl.crawler.cli.main import main
from tests.web import Crawl, Site


@pytest.fixture(scope="session")
def shared():
    """The folder of public test files and labelled data, which lies beside the checkout."""
    path = Path(__file__).resolve().parents[2] / "shared"
    if not path.exists():
        pytest.skip("the public test files (../shared) are absent")
    return path


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _failed_if_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _failed_if_skipped((yield))


def _failed_if_skipped(report):
    """.ci/run sets the variable where every test can run, so that none is lost unseen."""
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("BLOGTRAWL_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"{report.longrepr[2]}, but BLOGTRAWL_NO_SKIPS is set"
    return report


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    """The tests' servers are on loopback, where no proxy of the machine's can reach them."""
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture
def web():
    """Starts a site on loopback for each call. See tests/web.py."""
    sites = []

    def start(routes, **options):
        sites.append(Site(routes, **options))
        return sites[-1]

    yield start
    for site in sites:
        site.stop()


@pytest.fixture
def crawl(tmp_path):
    return Crawl(tmp_path / "crawl")


@pytest.fixture
def cli(capsys):
    """Runs a command in this process. Returns its exit code, standard output and standard error."""

    def run(*arguments):
        capsys.readouterr()
        code = main([str(argument) for argument in arguments])
        return code, *capsys.readouterr()

    return run


@pytest.fixture
def brisk(monkeypatch):
    """The pauses after failures, at a tenth of their length."""
    monkeypatch.setattr("blogtrawl.crawler.frontier.hosts.host.FIRST_PAUSE", 0.1)
    monkeypatch.setattr("blogtrawl.crawler.frontier.hosts.host.LEAST_SLOWDOWN", 0.005)
    monkeypatch.setattr("blogtrawl.crawler.frontier.window.SLEEP_SECONDS", 1.0)
    monkeypatch.setattr("blogtrawl.crawler.frontier.hosts.health.SEED_PAUSES", (0.2, 0.8))
    monkeypatch.setattr("blogtrawl.crawler.engine.visits.pages.RETRY_SECONDS", (0.2, 0.8))
    monkeypatch.setattr("blogtrawl.crawler.engine.session.CHORE_SECONDS", 0.1)


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    from tests.clusters import LoopCluster

    monkeypatch.setattr("blogtrawl.crawler.engine.session.COMMIT_SECONDS", 0.05)
    monkeypatch.setattr("blogtrawl.crawler.cluster.shard.share.AWAY_SECONDS", 0.05)
    for name in ("TICK_SECONDS", "RETRY_SECONDS", "SAMPLE_SECONDS"):
        monkeypatch.setattr(f"blogtrawl.crawler.cluster.driver.run.{name}", 0.05)
    return LoopCluster(tmp_path / "crawl")
