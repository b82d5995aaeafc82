"""One spelling for each URL.

`normalise` gives the URL that is fetched, so it drops only what cannot choose a page.
`fold` goes further and may be wrong, so it only nominates duplicates.
"""

import re
from collections.abc import Mapping
from urllib.parse import quote, unquote_to_bytes

from ada_url import URL, join_url

from blogtrawl.models.urls import noise
from blogtrawl.models.urls.platforms import main_host

# Most links are already as the URL standard would write them, and are taken without the parser:
# no dot segments, nothing to escape, no query, and a plain name that is neither punycode nor a number.
_PLAIN_PATH = r"(?:/(?!\.|%2[eE])[A-Za-z0-9_.~%+,=@:!-]*+)++"
_PLAIN_ORIGIN = r"https?://(?:(?!xn--)[a-z0-9-]++\.)++[a-z]++"
_plain_url = re.compile(rf"({_PLAIN_ORIGIN}{_PLAIN_PATH})(?:#|\Z)").match
_plain_path = re.compile(rf"(?!//)({_PLAIN_PATH})(?:#|\Z)").match
_plain_origin = re.compile(rf"{_PLAIN_ORIGIN}(?=/)").match

_UNEVEN = re.compile(r"[%\[\]|^`{}]")
_ESCAPE_OR_UNSAFE = re.compile(rf"(?:%[0-9A-Fa-f]{{2}})+|{_UNEVEN.pattern}")


def normalise(href: str, base: str | None = None) -> str | None:
    """The absolute URL as a browser reads it, without fragment, credentials, or tracking and session parameters.

    None if it is not http or https. Raises ValueError if it is malformed.
    """
    if plain := _plain_url(href):
        return plain[1]
    if base and (path := _plain_path(href)) and (origin := _plain_origin(base)):
        return origin[0] + path[1]
    url = join_url(base, href) if base else URL(href).href
    if plain := _plain_url(url):
        return plain[1]
    return _tidy(url.partition("#")[0]) if url.startswith(("http://", "https://")) else None


def _tidy(url: str) -> str:
    address, _, query = url.partition("?")
    scheme, _, authority, path = address.split("/", 3)
    name, colon, port = authority.rpartition("@")[2].partition(":")
    if name.endswith(".") and name[-2:-1].isalnum():
        name = name[:-1]  # the same name to DNS, and so one host
    path = "/" + path
    if ";" in path or "(" in path:
        path = noise.PATH_SESSION.sub("", path)
    if query:
        query = _without_noise(query, on_blogger=".blogspot." in name or bool(noise.BLOGGER_PATH.fullmatch(path)))
    return f"{scheme}//{name}{colon}{port}{path}{'?' if query else ''}{query}"


def _without_noise(query: str, on_blogger: bool) -> str:
    kept = [pair for pair in query.split("&") if not _is_noise(pair.lower())]
    if on_blogger:
        kept = [pair for pair in kept if pair not in ("m=0", "m=1")]
    return "&".join(kept)


def _is_noise(pair: str) -> bool:
    name = pair.partition("=")[0].removeprefix("amp;")  # a link escaped twice
    return name in noise.ALWAYS_NOISE or name.startswith(noise.TRACKING_PREFIXES) or _listed(pair, noise.NOISE_BY_VALUE)


def _listed(pair: str, table: Mapping[str, re.Pattern[str]]) -> bool:
    name, _, value = pair.partition("=")
    return name in table and table[name].fullmatch(value) is not None


def with_parameter(url: str, name: str, value: str | None) -> str:
    """A normalised URL with this value in its query, or with None, without the parameter."""
    address, _, query = url.partition("?")
    pairs = query.split("&") if query else []
    place = next((at for at, pair in enumerate(pairs) if pair.startswith(f"{name}=")), len(pairs))
    pairs[place : place + 1] = [] if value is None else [f"{name}={quote(value, safe=':')}"]
    return f"{address}?{'&'.join(pairs)}" if pairs else address


def fold(url: str, keep_views: bool = False) -> str:
    """One URL for all the spellings and views of a normalised URL. It is a key: it need not be fetchable.

    A fragment is kept, since it may be all that tells one entry of a page from the next.
    With `keep_views` only the spellings are one: /amp/ and ?ref=1 stay.
    """
    url, _, fragment = url.partition("#")
    address, _, query = _even_escapes(url).partition("?")
    _, _, host, *segments = address.split("/")
    path = "/".join(filter(None, segments)) if keep_views else _fold_path(segments)
    folded = f"https://{_fold_host(host)}/{path}"
    if query := _fold_query(query, {} if keep_views else noise.VIEWS_BY_VALUE):
        folded += "?" + query
    return f"{folded}#{fragment}" if fragment else folded


def _even_escapes(url: str) -> str:
    """RFC 3986, section 6.2.2: escapes in upper case, and none for letters and digits."""
    if not _UNEVEN.search(url):
        return url
    scheme, _, host, rest = url.split("/", 3)
    rest = _ESCAPE_OR_UNSAFE.sub(lambda match: quote(unquote_to_bytes(match[0]), safe=""), rest)
    return f"{scheme}//{host}/{rest}"


def _fold_host(host: str) -> str:
    while host.startswith(noise.VIEW_SUBDOMAINS) and host.count(".") > 1:
        host = host.partition(".")[2]
    return main_host(host)


def _fold_path(segments: list[str]) -> str:
    segments = [segment for segment in segments if segment]
    while segments and noise.VIEW_SEGMENT.fullmatch(segments[-1]):
        segments.pop()
    while len(segments) > 1 and segments[0] in ("amp", "print"):
        del segments[0]
    return "/".join(segments).replace(".amp.html", ".html").removesuffix(".amp")


def _fold_query(query: str, views: Mapping[str, re.Pattern[str]]) -> str:
    if not query:
        return ""
    pairs = (pair.rstrip("=") for pair in query.split("&") if pair and not pair.startswith("="))
    return "&".join(sorted(pair for pair in pairs if not _listed(pair.lower(), views)))


def looks_like_file(url: str) -> bool:
    """Whether the URL names an image, an archive or another file that is neither a page nor a listing."""
    stem, _, extension = url.partition("?")[0].rpartition(".")
    if extension.lower() not in noise.FILE_EXTENSIONS or stem.count("/") < 3:
        return False
    is_packed_sitemap = extension == "gz" and (stem.endswith(".xml") or "sitemap" in stem.rpartition("/")[2].lower())
    return not is_packed_sitemap
