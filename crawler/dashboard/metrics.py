"""The crawl's totals in Prometheus's text format."""

from collections.abc import Mapping
from typing import get_args

from blogtrawl.crawler.actions.reviewing.activity import read_status
from blogtrawl.crawler.actions.reviewing.health import last_commit
from blogtrawl.crawler.actions.reviewing.learning import read_learning_totals
from blogtrawl.crawler.folder.status import State
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import Fate

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"


def write_metrics(folder: Folder) -> str:
    status, learning = read_status(folder), read_learning_totals(folder)
    states = {state: int(state == status.state) for state in get_args(State)}
    fates = {fate.value: status.fates.get(fate, 0) for fate in Fate}
    pages = {"blog": status.blog_pages, "non-blog": status.non_blog_pages}
    families = [
        _by("state", "crawl_state", "1 for the state that the crawl is in", states),
        _by("label", "pages", "Pages in the corpus", pages),
        _by("fate", "urls", "URLs by what became of them", fates),
        _one("posts", "Posts in the corpus", status.posts),
        _one("blogs", "Sites with a blog page", status.blogs),
        _one("sites", "Sites with a page", status.sites),
        _one("frontier_urls", "URLs that wait or will be tried again", status.waiting),
        _one("disk_bytes", "The size of the crawl's folder", status.disk_bytes),
        _one("requests_total", "Requests sent", status.requests),
        _one("received_bytes_total", "Bytes received", status.bytes_received),
        _one("crawl_seconds_total", "Time spent crawling", status.seconds),
        _one("last_commit_timestamp_seconds", "When the crawl last committed", last_commit(folder)),
        _one("user_labels", "Labels given by users", learning.labels),
        _one("rounds_total", "Rounds of learning", learning.rounds),
        _one("model_in_use", "The round that made the page model; 0 for the shipped one", learning.model_in_use),
    ]
    return "".join(families)


def _one(name: str, meaning: str, value: float) -> str:
    return f"{_heading(name, meaning)}blogtrawl_{name} {value}\n"


def _by(label: str, name: str, meaning: str, values: Mapping[str, int]) -> str:
    samples = (f'blogtrawl_{name}{{{label}="{key}"}} {value}\n' for key, value in values.items())
    return _heading(name, meaning) + "".join(samples)


def _heading(name: str, meaning: str) -> str:
    kind = "counter" if name.endswith("_total") else "gauge"
    return f"# HELP blogtrawl_{name} {meaning}.\n# TYPE blogtrawl_{name} {kind}\n"
