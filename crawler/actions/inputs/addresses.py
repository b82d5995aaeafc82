"""Web addresses as people type them."""

import re
from itertools import takewhile

from blogtrawl.models.formats.records import resolve
from blogtrawl.models.urls.sites import host_of, is_known_name

_AS_WRITTEN = re.compile(r"(?:https?://|feed:)[^\s\"<>]++\Z", re.IGNORECASE)
_BARE = re.compile(
    r"(?://)?((?:[\w-]++\.)++(?:[^\W\d_]{2,}|xn--[\w-]++)\.?|localhost|\d{1,3}(?:\.\d{1,3}){3}|\[[\da-f:]++\])"
    r"(:\d{1,5})?(?:[/?#]\S*+)?",
    re.IGNORECASE,
)
_IN_TEXT = re.compile(r"https?://(?:[^\s\"<>()\[\]“”]|\([^\s()]*+\))++", re.IGNORECASE)
_FILE_WITH_SPACES = re.compile(r"https?://[^\s/]++/[^\s:]++(?: [^\s:]+)+\.(?:html?|php|aspx?)", re.IGNORECASE)
# A host named "http" comes of a scheme that was written twice.
_HOST = re.compile(r"(?!https?\Z)(?:[a-z0-9_-]++(?:\.[a-z0-9_-]++)*+\.?|\[[\da-f:.]++\])(?::\d+)?")
_SPACE_IN_HOST = re.compile(r"https?://(?!localhost\b)(?:www\.)?+[\w-]++\.?(?: ++[\w-]*+)++\.\S*+", re.IGNORECASE)
_BEFORE_A_URL = re.compile(r"[,;|](?=https?://)", re.IGNORECASE)
_ITEM = re.compile(r"[^\s,;|]*://\S*+|[^\s,;|]++")
_CREDENTIALS = re.compile(r"(?<=://)[^/?#\s]*@")
_BULLET = re.compile(r"(?:[-*•]|\d{1,7}[.)])\s++")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u202a\u202c\u2060"))
_WRAPPING = " \t\xa0\"'<>“”‘’,;"


def parse_address(text: str) -> str | None:
    """The normalised URL, if the text is one address and no more.

    A bare domain gets http, which sites on https redirect; old blogs often have nothing else.
    """
    text = (text if text.isascii() else text.translate(_INVISIBLE)).strip(_WRAPPING)
    if _AS_WRITTEN.match(text) or _FILE_WITH_SPACES.fullmatch(text[:2048]):
        url = resolve(text, None)
        return url if url and _HOST.fullmatch(host_of(url)) else None
    bare = _BARE.fullmatch(text)
    url = resolve("http://" + text.removeprefix("//"), None) if bare else None
    return url if bare and url and (bare[2] or is_known_name(host_of(url))) else None


def find_addresses(text: str) -> list[str]:
    """The addresses in a cell or a line, which may hold a bullet, a name or a remark too."""
    if url := parse_address(text):
        return [url]
    text = _SPACE_IN_HOST.sub("?", text)
    words = _without_bullet(text).split()
    leading = list(filter(None, takewhile(bool, map(parse_address, words))))
    if len(leading) == len(words):
        return leading
    # Among other words "etc.it" would pass for a domain, so there a bare one counts only as the first.
    return [url for each in _IN_TEXT.findall(text) if (url := parse_address(each.rstrip(".")))] or leading[:1]


def split_list(text: str) -> list[str]:
    """The items of a line that lists several addresses, the bad ones too. Any other line is one item."""
    text = _BEFORE_A_URL.sub(", ", text) if "?" not in text else text  # a query may list URLs
    if parse_address(text) or _SPACE_IN_HOST.search(text):
        return [text]
    items = [item for item in _ITEM.findall(_without_bullet(text).partition(" # ")[0]) if any(map(str.isalnum, item))]
    found = sum(bool(parse_address(item)) for item in items)
    return items if found > 1 and 2 * found >= len(items) else [text]


def _without_bullet(text: str) -> str:
    return text[bullet.end() :] if (bullet := _BULLET.match(text)) else text


def has_credentials(text: str) -> bool:
    return "@" in text and _CREDENTIALS.search(text) is not None


def quoted(text: str) -> str:
    """A piece of input for a message: short, and without any password."""
    text = re.sub(r"[^\s/:]*+:[^\s/@]*+@", "", text[:2000])
    return f'"{text}"' if len(text) <= 80 else f'"{text[:77]}..."'
