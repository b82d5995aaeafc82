"""What an element's tag, class and id say about its role on the page, as bits."""

import re
import tomllib
from functools import lru_cache
from pathlib import Path
from string import digits

NAVIGATION = 1 << 0
SIDE = 1 << 1
FOOTER = 1 << 2
COMMENTS = 1 << 3
CLUTTER = 1 << 4  # share buttons, related posts, advertisements, sign-up forms
HEADER = 1 << 5
BYLINE = 1 << 6  # what is said about a post: its date, author, tags
CAPTION = 1 << 7
BODY = 1 << 8  # the text of a post
POST = 1 << 9  # a post with its title and byline, or the page's main column
TITLE = 1 << 10
DATE = 1 << 11
AUTHOR = 1 << 12
HIDDEN = 1 << 13  # from every reader who can see, or no part of the text, as line numbers are
HEADING = 1 << 14
TEASER = 1 << 15
MORE = 1 << 16  # a "read more" link
SITE_NAME = 1 << 17
CODE = 1 << 18
COLLAPSED = 1 << 19  # hidden, though a click may show it
NOTES = 1 << 20  # footnotes
FORMULA = 1 << 21
VERBATIM = 1 << 22  # its style keeps line breaks
TERM = 1 << 23  # one tag or category

CHROME = NAVIGATION | SIDE | FOOTER | COMMENTS | CLUTTER

_BITS = {
    "navigation": NAVIGATION,
    "side": SIDE,
    "footer": FOOTER,
    "comments": COMMENTS,
    "clutter": CLUTTER,
    "header": HEADER,
    "byline": BYLINE,
    "caption": CAPTION,
    "body": BODY,
    "post": POST,
    "title": TITLE,
    "date": DATE,
    "author": AUTHOR,
    "term": TERM,
    "hidden": HIDDEN,
    "heading": HEADING,
    "teaser": TEASER,
    "more": MORE,
    "site_name": SITE_NAME,
    "code": CODE,
    "collapsed": COLLAPSED,
    "notes": NOTES,
    "formula": FORMULA,
}

TABLES = tomllib.loads(Path(__file__).with_name("markup.toml").read_text(encoding="utf-8"))


def _bits_by_name(table: dict[str, str]) -> dict[str, int]:
    bits: dict[str, int] = {}
    for role, names in table.items():
        for name in names.split():
            bits[name] = bits.get(name, 0) | _BITS[role]
    return bits


TAG_ROLES = _bits_by_name(TABLES["tags"])
ATTRIBUTE_ROLES = _bits_by_name(TABLES["attributes"])
_WHOLE_NAMES = _bits_by_name(TABLES["names"])
_WORDS = _bits_by_name({role: words.replace("-", "") for role, words in TABLES["words"].items()})
_MODIFIERS = frozenset(TABLES["modifiers"]["anywhere"].split())
_TERM_PREFIXES = frozenset(TABLES["modifiers"]["first"].split())
_WORD = re.compile(r"[a-f]*\d[\da-f]*|[A-Z]?[a-z]+|[A-Z]+(?![a-z])")  # a hash such as 3ad1f is one word


@lru_cache(maxsize=4096)
def roles_of(names: str) -> int:
    """The roles that a class and id suggest. Pages of one site, and of one theme, repeat theirs."""
    roles = 0
    for name in names.split():
        roles |= _roles_of_name(name)
    if "hentry" in names or "status-publish" in names:  # WordPress lists a post's terms here, in any taxonomy
        return POST
    if " ad " in names:  # among generated names, two letters mean nothing
        roles &= ~CLUTTER
    # Tailwind's "hidden md:block" hides an element on small screens only.
    return roles & ~COLLAPSED if ":" in names else roles


@lru_cache(maxsize=16384)
def _roles_of_name(name: str) -> int:
    if (known := _WHOLE_NAMES.get(name.lower())) is not None:
        return known
    if ":" in name or "[" in name:  # Tailwind's variants and arbitrary values
        return 0
    if name.islower():
        words = name.rstrip(digits).replace("_", "-").split("-")
    else:
        words = " ".join(_WORD.findall(name)).lower().split()
    if not words or not _MODIFIERS.isdisjoint(words):
        return 0
    if words[0] in _TERM_PREFIXES and len(words) > 1:
        return _WORDS.get(words[0] + words[1], 0)
    roles = 0
    previous = ""
    for word in words:
        if word:
            roles |= _WORDS.get(word, 0) | _WORDS.get(previous + word, 0)
            previous = word
    return roles
