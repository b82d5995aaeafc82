"""A link as a list of named features. The link model is a weight for each name.

This runs for every new link of a crawl, so what links share (folders, hosts, headings) is worked out once.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import unquote

from blogtrawl.models.links.priors import read_priors
from blogtrawl.models.links.sightings import LinkSource
from blogtrawl.models.text.words import words
from blogtrawl.models.urls.sites import host_of, operator_of, platform_of, scope_of
from blogtrawl.storage.records import Link

LOCAL = "@"  # starts the features that hold for one host alone

_NAME_SHAPES = re.compile(
    r"(?P<dated>(?:19|20)\d\d[-_]?[01]\d[-_]?[0-3]\d)|(?P<year>(?:19|20)\d\d$)|(?P<month>(?:19|20)\d\d[-_]?[01]?\d$)"
    r"|(?P<small>\d\d?$)|(?P<number>\d+$)|(?P<version>.{0,30}?\d\.\d)|(?P<numbered>\d+[-_])|(?P<counted>[a-z_-]{1,8}\d+$)"
)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_PAGE_TYPES = frozenset(["html", "htm", "php", "asp", "aspx", "shtml", "xml", "rss", "atom", "json", "txt", "md"])
_SIZES = "0123445555666666"  # counts in bands, as characters
_MAX_PART_CHARS = 200
_MAX_HEADING_CHARS = 32
_WITHOUT_BLOGS = ("operator without blogs",)


@dataclass(slots=True)
class _Address:
    folder: str
    shape: str  # such as "/blog/year/small/*": the same for a host's pages of one kind
    name_shape: str
    name_words: list[str]
    features: list[str]


def link_features(links: list[Link], source: LinkSource, outward: bool = True) -> list[list[str]]:
    """The features of all the links that one source shows. Without `outward`, links to other sites are not read."""
    if not source.url:
        return list(map(_typed, links))
    scope = scope_of(source.url)
    addresses = [_read_address(link.url) if scope_of(link.url) == scope else None for link in links]
    alike: dict[str, int] = {}
    for inward in filter(None, addresses):
        alike[inward.shape] = alike.get(inward.shape, 0) + 1
    here = _read_address(source.url) if alike else None
    found = []
    for link, address in zip(links, addresses, strict=True):
        if address and here:
            found.append(_inward(link, address, source, here, alike[address.shape]))
        else:
            found.append(_outward(link, source) if outward else ["out deep"])
    return found


def leads_outward(link: Link, source: LinkSource) -> bool:
    return scope_of(link.url) != scope_of(source.url)


def _inward(link: Link, address: _Address, source: LinkSource, here: _Address, alike: int) -> list[str]:
    page, place = source.kind or source.label or "listing", link.place
    anchor = words(link.anchor)
    size = _size(len(anchor))
    # A URL spells a post's title or a tag's name, but not "read more".
    echo = _size(min(3, len(set(anchor).intersection(address.name_words))))
    features = [
        f"in {page} {place}",
        f"in {page} {_kinship(address, here)} {address.name_shape}",
        f"in {page} alike {0 if place == 'sitemap' else alike.bit_length()}",
        f"in {place} {address.name_shape}",
        f"in {place} anchor {size}",
        f"in {page} echo {echo} {size}",
        f"{LOCAL}{host_of(link.url)}{address.shape}",
        *address.features,
        *_anchor_features(anchor),
        *_heading_features(link.heading, "heading "),
        *_source_features(here.shape),
    ]
    if link.rel:
        rels = link.rel.split()
        features += [f"in {page} rel {rel}" for rel in rels]
        features.append(f"in rel {' '.join(rels)} {address.name_shape}")
    if link.item:
        features.append(f"in {page} item {len(link.item).bit_length()} {bool(_YEAR.search(link.item))}")
    return features


def _kinship(address: _Address, source: _Address) -> str:
    if address.shape == source.shape:
        return "same"
    return "near" if address.folder == source.folder else "far"


def _outward(link: Link, source: LinkSource) -> list[str]:
    _, _, host, path = link.url.split("/", 3)
    of_host = _host_features(host)
    if of_host is _WITHOUT_BLOGS:  # half of all outward links: nothing else about them matters
        return list(of_host)
    page, depth = source.label or "listing", "deep" if path else "front"
    features = [
        f"out {depth}",
        f"out of {page}",
        f"out {depth} {link.place} of {page}",
        *of_host,
        *_heading_features(link.heading, "out heading "),
        *_heading_features(link.anchor, "out anchor "),
    ]
    if path:
        features += _read_address(link.url).features
    if link.rel:
        features += [f"out rel {rel}" for rel in link.rel.split()]
    if platform_of(link.url):
        features.append("out platform")
    return features


def _typed(link: Link) -> list[str]:
    anchor = words(link.anchor)
    features = [f"typed {'with' if link.url else 'without'} address, anchor {_size(len(anchor))}"]
    features += _anchor_features(anchor)
    if link.url:
        host, address = host_of(link.url), _read_address(link.url)
        features += [f"{LOCAL}{host}{address.shape}", *address.features, *_host_features(host)]
    return features


def _anchor_features(anchor: list[str]) -> list[str]:
    if len(anchor) > 3:
        return [f"anchor starts {anchor[0]}"]
    return ["anchor number" if word.isdigit() else f"anchor {word}" for word in anchor]


def _read_address(url: str) -> _Address:
    address, _, query = url.partition("?")
    folder, _, name = address.split("/", 3)[3].lower().removesuffix("index.html").rstrip("/").rpartition("/")
    stem, _, ending = name.rpartition(".")
    if ending not in _PAGE_TYPES:
        stem, ending = name, ""
    name_words, name_shape = _read_name(stem)
    folder_shape, folder_form, folder_features = _read_folder(folder)
    features = [f"form {folder_form}/{name_shape}", f"name {name_shape} {ending}", *folder_features]
    if len(name_words) <= 2:
        features += [f"name is {word}" for word in name_words if not word.isdigit()]
    else:
        features.append(f"name starts {name_words[0]}")
    any_name = "*" if stem else ""
    shape = f"{folder_shape}/{name_shape if name_shape.isalpha() else any_name}"
    if query:
        keys = sorted({pair.partition("=")[0][:20] for pair in query.lower().split("&", 5)})
        features += ["query", *(f"query {key}" for key in keys)]
        shape += "?" + "&".join(keys)
    return _Address(folder, shape, name_shape, name_words, features)


def _read_name(name: str) -> tuple[list[str], str]:
    name = name[:_MAX_PART_CHARS]
    if name.isalpha() and name.isascii():
        return [name], "1"
    name_words = words(unquote(name) if "%" in name else name)
    match = _NAME_SHAPES.match(name)
    return name_words, (match and match.lastgroup) or _size(len(name_words))


@lru_cache(maxsize=4096)
def _read_folder(folder: str) -> tuple[str, str, tuple[str, ...]]:
    """The folder's shape on its host, its form on any host, and its features."""
    names = [_read_name(name) for name in folder.split("/", 6)[:6] if name]
    forms = [shape if shape.isalpha() else "w" for _, shape in names]
    labels = [
        "-".join(name_words) if shape in "12" else form for (name_words, shape), form in zip(names, forms, strict=True)
    ]
    features = [f"folder {word}" for name_words, shape in names if shape in "123" for word in name_words]
    features += [f"folder form {form}" for form in set(forms)]
    features.append(f"parent {labels[-1] if labels else ''}")
    return "".join(f"/{label}" for label in labels[:2] + forms[2:]), "/".join(forms), tuple(features)


@lru_cache(maxsize=1024)
def _source_features(shape: str) -> tuple[str, ...]:
    return tuple(f"from {part}" for part in shape.split("/")[1:]) if shape != "/" else ("from the front",)


@lru_cache(maxsize=1024)
def _heading_features(heading: str, prefix: str) -> tuple[str, ...]:
    """A short heading names a list: "Recent posts", "Blogroll". A long one is a title, and tells little."""
    found = words(heading) if len(heading) <= _MAX_HEADING_CHARS else []
    return tuple([prefix + ("number" if word.isdigit() else word) for word in found[:6]])


@lru_cache(maxsize=4096)
def _host_features(host: str) -> tuple[str, ...]:
    if operator_of(host) in read_priors().without_blogs and not host.startswith("blog"):
        return _WITHOUT_BLOGS
    labels = host.partition(":")[0].removeprefix("www.").split(".")
    features = [f"operator {operator_of(host)}", f"domain ends {labels[-1]}"]
    if len(labels) > 2:
        features.append(f"host starts {labels[0]}")
    if "blog" in host:
        features.append("host has blog")
    return tuple(features)


def _size(count: int) -> str:
    return _SIZES[count] if count < len(_SIZES) else "7"
