"""Three keys for a URL: the host (robots.txt, delay), the site (one blog) and the operator (a shared rate limit).

Every function takes a normalised URL.
"""

from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from blogtrawl.models.urls.platforms import (
    NamedBlog,
    Platform,
    blog_in_path,
    find_platform,
    is_own_subdomain,
    main_host,
)

if TYPE_CHECKING:
    from tldextract import TLDExtract

# The commonest endings, and those for private use, which the suffix list lacks.
_EVIDENT_ENDINGS = (".com", ".org", ".net", ".test", ".example", ".localhost", ".local", ".internal", ".lan")


class _Host(NamedTuple):
    """All that a host's name tells."""

    site: str
    scope: str
    platform: str | None = None
    path_platform: Platform | None = None  # set where the path names the blog


def host_of(url: str) -> str:
    """The host's name, with its port unless that is the default."""
    return url.split("/", 3)[2]


def origin_of(url: str) -> str:
    """The scheme and the host, with no slash at the end."""
    return "/".join(url.split("/", 3)[:3])


def site_of(url: str) -> str:
    """The registered domain or, on a platform, the one blog: "example.org", "ann.tumblr.com", "dev.to/ann".

    A blog that has several addresses is named by one of them.
    """
    host = _read_host(host_of(url))
    blog = host.path_platform and _blog_in(host.path_platform, url)
    return blog.site if blog else host.site


def scope_of(url: str) -> str:
    """What a seed admits: its host without www or, where a platform names blogs by path, its blog."""
    host = _read_host(host_of(url))
    if not host.path_platform:
        return host.scope
    blog = _blog_in(host.path_platform, url)
    return host.site + blog.path if blog else host.site


def platform_of(url: str) -> str | None:
    """The blog platform that hosts this URL as part of someone's blog. None on the platform's own pages."""
    host = _read_host(host_of(url))
    if host.path_platform and _blog_in(host.path_platform, url):
        return host.path_platform.name
    return host.platform


@lru_cache(maxsize=16384)
def operator_of(host: str) -> str:
    """Who runs the host's servers, as far as its name tells: a platform's domain, a registered domain or an address."""
    name = main_host(_without_port(host))
    return name if _is_address(name) else _registered_domain(name, private_suffixes=False)


def home_of(site: str) -> str:
    """A site's front page, as far as its name tells."""
    scheme = "http" if _is_address(_without_port(site)) else "https"
    return f"{scheme}://{site}" if "/" in site else f"{scheme}://{site}/"


def holds_other_sites(site: str) -> bool:
    """Whether it is a platform's own domain, or a public suffix such as github.io."""
    if "/" in site or _is_address(_without_port(site)):
        return False
    return bool(_read_host(site).path_platform) or _read_host(f"name.{site}").site != site


def is_known_name(host: str) -> bool:
    """Whether the host is an address or ends as host names do, which tells "example.org" from "seeds.txt"."""
    name = _without_port(host)
    return _is_address(name) or name.endswith(_EVIDENT_ENDINGS) or _has_suffix(".".join(name.split(".")[-2:]))


@lru_cache(maxsize=1024)
def _has_suffix(name: str) -> bool:
    return bool(_suffix_list()(name).suffix)


def _blog_in(platform: Platform, url: str) -> NamedBlog | None:
    return blog_in_path(platform, url[url.find("/", len("https://")) :])


@lru_cache(maxsize=16384)
def _read_host(host: str) -> _Host:
    name = _without_port(host)
    if _is_address(name):
        return _Host(site=host, scope=host)
    port = host[len(name) :]
    name = main_host(name.removeprefix("www.") if name.count(".") > 1 else name)
    platform = find_platform(name)
    if platform is None:
        return _Host(_registered_domain(name, private_suffixes=True), name + port)
    label = name.removesuffix(platform.domain).rstrip(".").rpartition(".")[2]
    if label in ("", "m") and platform.blog_path:
        return _Host(platform.domain, name + port, path_platform=platform)
    if label and platform.by_subdomain and not is_own_subdomain(label):
        site = (platform.site_of_subdomain or f"NAME.{platform.domain}").replace("NAME", label)
        return _Host(site, name + port, platform.name)
    return _Host(platform.domain, name + port)


def _without_port(host: str) -> str:
    return host if host.endswith("]") else host.rsplit(":", 1)[0]


def _is_address(name: str) -> bool:
    """True for an IP address and for a machine's bare name, such as localhost."""
    return "." not in name or name.rpartition(".")[2].isdigit()


def _registered_domain(name: str, private_suffixes: bool) -> str:
    if name.count(".") == 1:
        return name  # the usual case needs no suffix list, which is slow to import
    parts = _suffix_list()(name, include_psl_private_domains=private_suffixes)
    if not parts.suffix:
        return ".".join(name.split(".")[-2:])  # such as .test and .internal
    return parts.top_domain_under_public_suffix or name


@cache
def _suffix_list() -> "TLDExtract":
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None)  # the bundled list: the default downloads one
