"""The hosts that give each customer a site, as listed in platforms.toml."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qs

_BLOGSPOT_COUNTRY = re.compile(r"(?<=\.blogspot\.)(?:com?\.)?[a-z]{2}$")
_FC2_SERVER = re.compile(r"(?<=\.)blog\d+\.fc2\.com$")
_LABEL = re.compile(r"[a-z0-9](?:[a-z0-9-]*[a-z0-9])?")


class Platform(NamedTuple):
    domain: str
    name: str | None  # None for a general host, where a site need not be a blog
    by_subdomain: bool = True
    blog_path: re.Pattern[str] | None = None  # on the domain itself, matches the part of a path that names a blog
    blog_parameter: str | None = None
    # Where the platform's blogs are known by another address, such as "NAME.tumblr.com".
    site_of_subdomain: str | None = None
    site_of_path: str | None = None


class NamedBlog(NamedTuple):
    path: str  # the start of the path that names it
    site: str


class _Table(NamedTuple):
    by_domain: dict[str, Platform]
    own_subdomains: frozenset[str]
    own_paths: frozenset[str]
    nested: tuple[str, ...]


@cache
def _table() -> _Table:
    data = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    by_domain = {domain: Platform(domain, None) for domain in data["general_hosts"]}
    for name, domains in data["by_subdomain"].items():
        by_domain |= {domain: Platform(domain, name) for domain in domains}
    by_domain |= {domain: Platform(domain, name or None) for domain, name in data["nested"].items()}
    for domain, row in data["other_domains"].items():
        by_domain[domain] = Platform(domain, row["name"], site_of_subdomain=row["site"])
    for domain, row in data["by_path"].items():
        path = row.get("path", "/NAME").replace("NAME", "(?P<name>[^/?#]+)")
        by_domain[domain] = by_domain.get(domain, Platform(domain, None, by_subdomain=False))._replace(
            name=row.get("name"),
            blog_path=re.compile(rf"(?:{path})(?![^/?#])"),
            blog_parameter=row.get("parameter"),
            site_of_path=row.get("site"),
        )
    return _Table(by_domain, frozenset(data["own_subdomains"]), frozenset(data["own_paths"]), tuple(data["nested"]))


def nested_domains() -> tuple[str, ...]:
    return _table().nested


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


def blog_in_path(platform: Platform, path: str) -> NamedBlog | None:
    """None on the platform's own pages."""
    if platform.blog_parameter and (named := parse_qs(path.partition("?")[2]).get(platform.blog_parameter)):
        path = f"/{named[0]}" if _LABEL.fullmatch(named[0].lower().replace("_", "a")) else path
    if path.startswith(("/feed/", "/rss/")):  # Medium, dev.to and others put a blog's feed there
        path = path[path.index("/", 1) :]
    match = (
        platform.blog_path.match(path.lower().replace("%40", "@").replace("%7e", "~")) if platform.blog_path else None
    )
    if match is None or match[0][1:] in _table().own_paths:
        return None
    if (match["name"] or match[0]).endswith((".txt", ".xml", ".html", ".php", ".bml", ".naver", ".nhn")):
        return None
    return NamedBlog(match[0], _other_site(platform.site_of_path, match["name"]) or platform.domain + match[0])


def _other_site(template: str | None, name: str | None) -> str | None:
    if not (template and name):
        return None
    if template.startswith("NAME."):
        name = name.replace("_", "-")  # as LiveJournal spells a user's name in a host's
        if not _LABEL.fullmatch(name) or is_own_subdomain(name):
            return None
    return template.replace("NAME", name)
