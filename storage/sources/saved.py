"""The address that a saved page came from."""

import os
import re
from functools import cache, lru_cache
from hashlib import blake2b
from html import unescape
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

if TYPE_CHECKING:
    from tldextract import TLDExtract

_HEAD_BYTES = 128 * 1024
_SAVED_FROM = re.compile(
    r"<!--\s*+(?:saved from url=\(\d+\)"  # browsers
    r"|Page saved with SingleFile\s++url: "
    r"|Mirrored from (?=\S+ by HTTrack))(\S+?)(?:\s|-->)"
)
_DECLARED = (
    (re.compile(r"""<link\s(?=[^<>]*?\brel=["']?canonical\b)[^<>]*+""", re.IGNORECASE), "href"),
    (re.compile(r"""<meta\s(?=[^<>]*?=["']?og:url\b)[^<>]*+""", re.IGNORECASE), "content"),
)
_HOST = re.compile(r"((?:[a-z0-9-]++\.)++[a-z0-9-]++|localhost(?=:))(:\d{1,5})?")
_ADDRESS = re.compile(r"\d+(?:\.\d+){3}|localhost|.+\.(?:test|example)")
_FRONT_PAGE = re.compile(r"https?://[^/?]++/?")


class SavedPages:
    """Names the pages under one folder, or one file, so that no two different ones get the same address."""

    def __init__(self, root: Path) -> None:
        absolute = Path(os.path.abspath(root))  # noqa: PTH100 (resolving links would change the names)
        self._depth = len(absolute.parts) - 1
        self._taken: dict[bytes, bytes] = {}

    def url_of(self, path: Path, body: bytes) -> str:
        head = body[:_HEAD_BYTES].replace(b"\0", b"").decode(errors="replace")  # the addresses are ASCII
        content = _digest(body)
        for url in (_saved_from(head), self._from_layout(path, head), _declared(head, path)):
            if url and self._taken.setdefault(_digest(url.encode()), content) == content:
                return url
        return f"http://{content.hex()}.invalid/{_quote(path.name.removesuffix('.gz'))}"

    def _from_layout(self, path: Path, head: str) -> str | None:
        """HOST/PATH, as wget saves a site."""
        parts = Path(os.path.abspath(path)).parts  # noqa: PTH100
        inside = [index for index in range(self._depth, len(parts) - 1) if _is_host(parts[index])]
        # Above what the user named, a folder may only look like a host, as /home/ann.li does.
        above = (
            index
            for index in range(1, self._depth)
            if _is_host(parts[index]) and (parts[index - 1] == "www" or f"//{parts[index]}" in head)
        )
        start = next(above, inside[0] if inside else None)
        return None if start is None else _mirrored_url(parts[start], "/".join(parts[start + 1 :]), head)


def _mirrored_url(host: str, path: str, head: str) -> str:
    path, mark, query = path.removesuffix(".gz").partition("?")
    query = query.removesuffix(".html")  # added by wget --adjust-extension
    if f"/{path}".endswith("/index.html"):
        path = path.removesuffix("index.html")
    is_http = head.count(f"http://{host}") > head.count(f"https://{host}") or ":" in host
    return f"{'http' if is_http else 'https'}://{host}/{_quote(path)}{mark}{_quote(query)}"


def _saved_from(head: str) -> str | None:
    match = _SAVED_FROM.search(head)
    if match is None:
        return None
    url = "http://" + match[1] if "Mirrored from" in match[0] else match[1]
    return url if url.startswith(("http://", "https://")) else None


def _declared(head: str, path: Path) -> str | None:
    """The page's canonical address. Some sites give their front page's on every post, so that needs an index file."""
    for tag, attribute in _DECLARED:
        found = tag.search(head)
        value = (
            re.search(rf"""\s{attribute}=["']?\s?(https?://[^\s"']++)""", found[0], re.IGNORECASE) if found else None
        )
        if value and (path.name.startswith("index.") or not _FRONT_PAGE.fullmatch(value[1])):
            return unescape(value[1])
    return None


@lru_cache(maxsize=1024)
def _is_host(name: str) -> bool:
    match = _HOST.fullmatch(name)
    return bool(match and (_ADDRESS.fullmatch(match[1]) or _suffix_list()(match[1]).suffix))


@cache
def _suffix_list() -> "TLDExtract":
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None)


def _quote(name: str) -> str:
    return quote(os.fsencode(name), safe="/%:@!$&'()*+,;=?[]")


def _digest(data: bytes) -> bytes:
    return blake2b(data, digest_size=8).digest()
