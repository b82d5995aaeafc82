"""The files in which a host states its wishes, robots.txt and tdmrep.json, and the answers that count as one."""

import tomllib
from collections.abc import Callable
from functools import cache, lru_cache
from importlib.resources import files
from typing import TypeVar

from blogtrawl.models.formats.path_patterns import path_of
from blogtrawl.models.formats.robots import ROBOTS_PATH, Robots, is_robots_text, robots_text
from blogtrawl.models.formats.tdmrep import TDMREP_PATH, TdmRep
from blogtrawl.models.urls.sites import host_of
from blogtrawl.storage.records import PAGE_STATUSES, Document, SiteFile

Parsed = TypeVar("Parsed")

LARGE_FILE = 20_000  # characters


def is_site_file(url: str) -> bool:
    return url.endswith((ROBOTS_PATH, TDMREP_PATH)) and path_of(url) in (ROBOTS_PATH, TDMREP_PATH)


def bare_host(url: str) -> str:
    """What a host's spellings share: http and https, with and without www."""
    return host_of(url).removeprefix("www.")


def read_site_file(response: Document) -> SiteFile | None:
    """None if the answer tells nothing: an error, a refusal or a challenge leaves standing what was known."""
    if response.status not in (*PAGE_STATUSES, 404, 410):
        return None
    text = robots_text(response.body) if response.status in PAGE_STATUSES else ""
    is_readable = is_robots_text if response.url.endswith(ROBOTS_PATH) else _is_tdmrep
    return SiteFile(response.url, bare_host(response.url), response.fetched_at, text) if is_readable(text) else None


def exclusion_of(url: str, time: float) -> SiteFile:
    """For a page that a web archive withholds, and whose text a feed or a list may yet show."""
    return SiteFile(url, bare_host(url), time, "")


def _is_tdmrep(text: str) -> bool:
    try:
        TdmRep(text)
    except ValueError:
        return False
    return True


def _remembering(parse: Callable[[str], Parsed]) -> Callable[[str], Parsed]:
    small, large = lru_cache(maxsize=1024)(parse), lru_cache(maxsize=4)(parse)
    return lambda text: small(text) if len(text) < LARGE_FILE else large(text)


@cache
def _training_agents() -> list[str]:
    table = tomllib.loads(files(__package__).joinpath("training_agents.toml").read_text(encoding="utf-8"))
    return [agent.lower() for agent in table["agents"]]


class RobotsWishes(Robots):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._for_training = self.rules_aimed_at(_training_agents())

    def bars_training(self, url: str) -> bool:
        return not all(rules.allow(url) for rules in self._for_training)


parse_robots = _remembering(RobotsWishes)
parse_tdmrep = _remembering(TdmRep)
