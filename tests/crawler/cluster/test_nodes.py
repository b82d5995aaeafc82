"""Real Ray, in a network namespace that has only loopback. benchmarks/cluster/failures.py has the long scenario."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
import yaml

from benchmarks.cluster import nodes, web
from benchmarks.cluster.failures import Run
from benchmarks.crawl.measure import exported_urls
from tests.boxes import BOX, need_box

ROOT = Path(__file__).parents[3]
SITES, PAGES = 12, 4


def test_a_killed_actor_restarts_on_its_folder_and_the_export_fetches_the_shards():
    pytest.importorskip("ray", reason="the extra `ray` is not installed")
    need_box()
    with tempfile.TemporaryDirectory(dir="/tmp") as scratch:  # the paths of Ray's sockets must be short
        command = [*BOX, sys.executable, "-m", "tests.crawler.cluster.test_nodes", scratch]
        environment = os.environ | {"HOME": scratch}
        done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=280)
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    assert set(found["urls"]) == {web.url_of(site, number) for site in range(SITES) for number in range(PAGES)}
    assert found["shortest_gap"] >= 1


def test_the_compose_profile_publishes_no_port_of_rays():
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"].values()
    cluster = [service for service in services if service.get("profiles") == ["cluster"]]
    assert len(cluster) == 4 == len({service["volumes"][0] for service in cluster})
    for service in cluster:
        assert "ports" not in service and service["networks"] == ["ray"]
        assert "RAY_USAGE_STATS_ENABLED=0" in service["environment"]


def crawl_and_kill(scratch):
    with web.serving(SITES, PAGES, scratch / "log"), nodes.running(1, scratch) as (node,):
        run = Run(scratch / "crawl", "--ray", nodes.ADDRESS, "--shards", "2", "--detector", "heuristic")
        run.wait_until(lambda status: status.pages)
        node.kill_actors()
        assert run.driver.wait() == 0
        print(json.dumps(web.read_politeness(scratch / "log", 1.0) | {"urls": list(exported_urls(run.folder))}))


if __name__ == "__main__":
    crawl_and_kill(Path(sys.argv[1]))
