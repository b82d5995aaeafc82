"""Keeping the secrets of a crawl's seeds out of an export, with the pages that only those secrets open."""

import html
import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from functools import partial
from typing import Any, TypeVar
from urllib.parse import quote, unquote

from msgspec import Struct
from msgspec.structs import astuple, replace

from blogtrawl.storage.export.editing import Edit, Finder, edit_block, edit_text
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import url_id
from blogtrawl.storage.records import Block

Value = TypeVar("Value")
SecretFinder = Callable[[str, bool], list[str]]  # takes a URL, and whether it is known to be private

REDACTED = "REDACTED"

# The pages of one post become one record, so they go together.
_WITHHOLD = """
    UPDATE pages SET withheld = 'private' WHERE withheld IS NULL AND (
        is_private(url) OR joined_to IN (SELECT joined_to FROM pages WHERE joined_to NOT NULL AND is_private(url))
    )
"""


class Secrets:
    def __init__(self, secrets: Iterable[str], private_urls: Iterable[str] = ()) -> None:
        self._private_urls = set(private_urls)
        spellings = {spelling for secret in secrets for spelling in _spellings(secret)}
        longest_first = sorted(spellings, key=len, reverse=True)
        self._patterns = {spelling: _pattern(spelling) for spelling in longest_first}

    def __bool__(self) -> bool:
        return bool(self._patterns)

    def is_private(self, url: str) -> bool:
        return url in self._private_urls or self.redact(url) != url

    def redact(self, value: Value) -> Value:
        """A copy of a record, a response or any part of one, with each secret replaced."""
        redacted: Value = self._redact(value) if self else value
        return redacted

    def _redact(self, value: Any) -> Any:
        match value:
            case str():
                return edit_text(value, self._finders_for(value))
            case Block():
                return edit_block(replace(value, inlines=self._redact(value.inlines)), self._finders_for(value.text))
            case bytes():
                return self._redact(value.decode("latin-1")).encode("latin-1")
            case Struct():
                return type(value)(*map(self._redact, astuple(value)))
            case dict():
                return {key: self._redact(item) for key, item in value.items()}
            case list() | tuple():
                return type(value)(map(self._redact, value))
        return value

    def _finders_for(self, text: str) -> list[Finder]:
        return [partial(_find, pattern) for spelling, pattern in self._patterns.items() if spelling in text]


def read_secrets(folders: Sequence[Folder], secrets_in: SecretFinder) -> Secrets:
    """A seed with a secret is private. So is where a private address redirects, and each link of it with a secret."""
    seeds = (url for folder in folders for (url,) in _rows(folder, "SELECT url FROM seeds"))
    private = [url for url in seeds if secrets_in(url, False)]
    led_to: dict[int, list[str]] = defaultdict(list)
    for folder in folders if private else ():
        for parent_id, url, hops in _rows(folder, "SELECT parent_id, url, hops FROM urls WHERE parent_id NOT NULL"):
            if hops or secrets_in(url, False):
                led_to[parent_id].append(url)
    for url in private:  # which grows meanwhile
        private += led_to.pop(url_id(url), [])
    return Secrets((secret for url in private for secret in secrets_in(url, True)), private)


def withhold_private_pages(snapshot: sqlite3.Connection, secrets: Secrets) -> None:
    snapshot.create_function("is_private", 1, secrets.is_private)
    snapshot.execute(_WITHHOLD)


def _find(pattern: re.Pattern[str], text: str) -> list[Edit]:
    return [(*match.span(), REDACTED) for match in pattern.finditer(text)]


def _rows(folder: Folder, query: str) -> Iterable[sqlite3.Row]:
    with closing(folder.read()) as stored:
        yield from stored.execute(query)


def _spellings(secret: str) -> set[str]:
    """As it stands in an address, in an address within another, in HTML, in JSON and in a regular expression."""
    plain = unquote(secret)
    once = quote(plain, safe="")
    escaped = {secret, once, quote(plain), quote(secret, safe=""), quote(once, safe="")}
    in_small_hex = {re.sub(r"%[0-9A-F]{2}", lambda escape: escape[0].lower(), each) for each in escaped}
    return {plain, html.escape(plain), plain.replace("/", r"\/"), re.escape(secret), *escaped, *in_small_hex}


def _pattern(spelling: str) -> re.Pattern[str]:
    """The short secret `key=1x` is not in `key=1xyz`."""
    is_named = re.search(r"=[^=]|%3[Dd][^%]", spelling)
    return re.compile(re.escape(spelling) + ("(?![A-Za-z0-9])" if is_named else ""))
