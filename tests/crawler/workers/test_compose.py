"""The commands of docker-compose.yml, side by side as processes."""

import json
import os
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

from tests.learning import give_small_model, read
from tests.web import page, post, wait_for

COMPOSE = (Path(__file__).parents[3] / "docker-compose.yml").read_text()
OPTIONS = "--delay 0 --allow-private --processes 1 --order breadth --timeout 100"


class Service:
    def __init__(self, name, crawl):
        section = re.search(rf"^  {name}:\n((?:    .*\n)+)", COMPOSE, re.MULTILINE)[1]
        section = section.replace("/data/crawl", str(crawl.path)).replace(
            "/seeds.txt", f"{crawl.path.parent}/seeds.txt"
        )
        self._command = re.search("command: (.*)", section)[1]
        self._health = json.loads(re.search("test: (.*)", section)[1])
        self._environment = os.environ | {
            "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
            "BLOGTRAWL_OPTIONS": OPTIONS,
        }
        self.process = None

    def start(self):
        command = f"exec blogtrawl {self._command}"
        self.process = subprocess.Popen(command, shell=True, env=self._environment, stderr=subprocess.DEVNULL)
        return self.process

    def is_healthy(self):
        form, *command = self._health
        check = ["sh", "-c", *command] if form == "CMD-SHELL" else command
        return subprocess.run(check, env=self._environment, capture_output=True).returncode == 0

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        return self.process.wait(60)


def test_the_services_learn_stop_cleanly_resume_and_stay_finished(web, crawl, cli):
    go_on = threading.Event()
    site = web({"/": page("Home", "/a", "/slow"), "/a": post("A"), "/slow": lambda _: go_on.wait(100) and post("Slow")})
    (crawl.path.parent / "seeds.txt").write_text(site.url)
    crawler, worker = Service("crawler", crawl), Service("worker", crawl)
    try:
        worker.start()
        assert not worker.is_healthy()  # it waits for the folder
        crawler.start()
        wait_for(lambda: "/slow" in site.paths and worker.is_healthy())
        assert crawler.is_healthy()
        assert "already has a worker" in cli("worker", crawl.path)[2]

        give_small_model(crawl.folder)
        (crawl.path.parent / "labels.csv").write_text(f"{site.url},no\n")
        cli("label", crawl.path, crawl.path.parent / "labels.csv")
        wait_for(lambda: read(crawl.folder), 90)

        crawler.process.send_signal(signal.SIGTERM)
        assert crawler.process.wait(60) == 130
        assert worker.stop() == 130
        assert not crawler.is_healthy()

        go_on.set()
        assert crawler.start().wait(60) == 0
        assert crawl.corpus == {site.url, site.at("a"), site.at("slow")}
        requests = len(site.paths)
        assert crawler.start().wait(60) == 0
        assert len(site.paths) == requests
    finally:
        go_on.set()
        for service in (crawler, worker):
            service.process.kill()
            service.process.wait()
