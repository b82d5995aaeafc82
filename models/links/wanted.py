"""What the user asked for, a topic and languages, and how likely a link is to lead to it."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from blogtrawl.models.links.features import leads_outward
from blogtrawl.models.links.sightings import LinkSource
from blogtrawl.models.text.language import detect_language
from blogtrawl.models.text.words import content_words, words
from blogtrawl.storage.records import Link

MAX_TOPIC_WORDS = 100
_SOURCE_CHARS = 10_000
_LEAST_ANCHOR_BYTES = 24  # to tell its language
_LETTER = r"[a-z\u00c0-\u06ff]"  # of a script with spaces

# The chance that a page is on the topic, if the topic's words stand...
_IN_ANCHOR_OR_URL = 1.0
_IN_ITEM = 0.5
_IN_HEADING_OR_SOURCE_URL = 0.4
_ALL_OVER_THE_SOURCE = 0.4
_NOWHERE = 0.02

# The chance that a page is in a wanted language, if...
_UNKNOWN = 0.4
_SOURCE_DIFFERS_OUTWARD = 0.15
_DIFFERS = 0.02

# Codes that sites put in a host name or a first folder. Left out are those that often mean something else there.
_CODES = "ar bg ca cs da de el en es et fa fi fr he hu it ja ko lt lv nl no pl pt ro ru sk sl sv th tr uk vi zh"
_CODE = "|".join(_CODES.split())
_MARKED = re.compile(
    rf"://(?:({_CODE})\.[^/.]+\.|[^/]+/(?:blog/)?({_CODE})(?:[-_][a-z]{{2,4}})?(?:/|$)|[^?]+\?(?:[^#]*&)?lang=([a-z]{{2}})\b)"
)
_LANGUAGE_OF_DOMAIN = {
    **{code: code for code in ("de", "es", "fi", "fr", "hu", "id", "it", "nl", "no", "pl", "pt", "ro", "ru", "tr")},
    **{"ar": "es", "at": "de", "au": "en", "br": "pt", "cl": "es", "cn": "zh", "cz": "cs", "dk": "da", "gr": "el"},
    **{"jp": "ja", "kr": "ko", "mx": "es", "nz": "en", "se": "sv", "tw": "zh", "ua": "uk", "uk": "en", "vn": "vi"},
}


class Topic:
    """Any of its words is a match, and so is a word that begins with one of five letters or more."""

    def __init__(self, text: str) -> None:
        self.words = list(dict.fromkeys(content_words(text) or words(text)))[:MAX_TOPIC_WORDS]
        self._mention = re.compile("|".join(map(_word_pattern, self.words)) or r"(?!)")

    def is_mentioned_in(self, text: str) -> bool:
        return self._mention.search(text.lower()) is not None

    def chances(self, links: Sequence[Link], source: LinkSource) -> list[float]:
        mentions = len(self._mention.findall(source.text[:_SOURCE_CHARS].lower()))
        least = _NOWHERE + _ALL_OVER_THE_SOURCE * mentions / (mentions + 3)
        if self.is_mentioned_in(unquote(source.url)):
            least = max(least, _IN_HEADING_OR_SOURCE_URL)
        return [max(least, self._chance(link)) for link in links]

    def _chance(self, link: Link) -> float:
        if self.is_mentioned_in(f"{link.anchor} {unquote(link.url)}"):
            return _IN_ANCHOR_OR_URL
        if self.is_mentioned_in(link.item):
            return _IN_ITEM
        return _IN_HEADING_OR_SOURCE_URL if self.is_mentioned_in(link.heading) else 0.0


def _word_pattern(word: str) -> str:
    if word >= "\u0e00":  # Thai and the scripts after it, whose words no space need end
        return re.escape(word)
    stem = word.removesuffix("s") if len(word) > 4 else word
    ending = "" if len(stem) >= 5 else f"s?(?!{_LETTER})"
    return f"(?<!{_LETTER}){re.escape(stem)}{ending}"


def language_chance(link: Link, source: LinkSource, wanted: frozenset[str]) -> float:
    """By the URL's own marker if it has one, then by the anchor's words, the country's domain and the source."""
    if marked := _MARKED.search(link.url.lower()):
        return 1.0 if marked[marked.lastindex or 0] in wanted else _DIFFERS
    is_long_enough = len(link.anchor.encode(errors="replace")) >= _LEAST_ANCHOR_BYTES
    anchor_lang = detect_language(link.anchor) if is_long_enough else None
    if anchor_lang in wanted:
        return 1.0
    if anchor_lang and anchor_lang == source.lang:
        return _DIFFERS
    is_outward = leads_outward(link, source)
    if is_outward and (local := _LANGUAGE_OF_DOMAIN.get(link.url.split("/", 3)[2].rpartition(".")[2])):
        return 1.0 if local in wanted else _SOURCE_DIFFERS_OUTWARD
    if source.lang is None or anchor_lang:
        return _UNKNOWN
    if source.lang in wanted:
        return 1.0
    return _SOURCE_DIFFERS_OUTWARD if is_outward else _DIFFERS
