"""The hosts that give each customer a site, as listed in platforms.toml."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

_BLOGSPOT_COUNTRY = re.compile(r"(?<=\.blogspot\.)(?:com?\.)?[a-z]{2}$")
_FC2_SERVER = re.compile(r"(?<=\.)blog\d+\.fc2\.com$")


class Platform(NamedTuple):
    domain: str
    name: str | None  # None for a general host, where a site need not be a blog
    by_subdomain: bool = True
    blog_path: re.Pattern[str] | None = None  # on the domain itself, matches the part of a path that names a blog


class _Table(NamedTuple):
    by_domain: dict[str, Platform]
    own_subdomains: frozenset[str]
    own_paths: frozenset[str]


@cache
def _table() -> _Table:
    data = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    by_domain = {domain: Platform(domain, None) for domain in data["general_hosts"]}
    for name, domains in data["by_subdomain"].items():
        by_domain |= {domain: Platform(domain, name) for domain in domains}
    for domain, row in data["by_path"].items():
        blog_path = re.compile(rf"(?:{row.get('path', '/NAME').replace('NAME', '[^/?#]+')})(?![^/?#])")
        by_domain[domain] = Platform(domain, row.get("name"), domain in by_domain, blog_path)
    return _Table(by_domain, frozenset(data["own_subdomains"]), frozenset(data["own_paths"]))


def main_host(host: str) -> str:
    """Blogger serves each blog under many countries' domains. This gives the one under blogspot.com."""
    return _BLOGSPOT_COUNTRY.sub("com", host) if ".blogspot." in host else host


@lru_cache(maxsize=16384)
def find_platform(name: str) -> Platform | None:
    """The platform with the longest domain that this host name is, or is under."""
    if numbered := _FC2_SERVER.search(name):
        return Platform(numbered[0], "fc2")
    by_domain = _table().by_domain
    while name and name not in by_domain:
        name = name.partition(".")[2]
    return by_domain.get(name)


def is_own_subdomain(label: str) -> bool:
    """Whether platforms keep this subdomain for themselves."""
    return label in _table().own_subdomains


def blog_in_path(platform: Platform, path: str) -> str:
    """The start of the path that names a blog, or "" on the platform's own pages."""
    if path.startswith(("/feed/", "/rss/")):  # Medium, dev.to and others put a blog's feed there
        path = path[path.index("/", 1) :]
    match = platform.blog_path.match(path) if platform.blog_path else None
    if match is None:
        return ""
    blog = match[0].lower().replace("%40", "@")
    is_own = blog[1:] in _table().own_paths or blog.endswith((".txt", ".xml", ".html", ".php", ".naver", ".nhn"))
    return "" if is_own else blog
