"""A page as the model sees it."""

import math
import zlib

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from blogtrawl.models.detector.features.concepts import CONCEPTS, COUNTS, TOPICS
from blogtrawl.models.detector.features.facts import Facts, address_facts, content_facts, layout_facts, menu_facts
from blogtrawl.models.detector.features.fields import FIELDS, Address, address_of, read_fields
from blogtrawl.models.detector.features.hashing import TERM_BITS, Terms, distinct, terms_of, tokens_of
from blogtrawl.models.detector.features.spam import spam_score
from blogtrawl.models.detector.features.traits import MARKS, marks_of, pack_traits, record_type
from blogtrawl.models.reading.records import Reading
from blogtrawl.storage.records import AuthorType, Document, Kind, Label, Verdict


class Vector(Struct, gc=False, eq=False):
    terms: Terms  # the hashed words of `FIELDS`, sorted and distinct
    facts: NDArray[np.float32]  # as `FACTS` names them
    spam: float
    traits: bytes | None = None  # a record of `TRAITS`; files of examples do not keep it

    def has_address(self) -> bool:
        return not math.isnan(self.facts[0])


class Example(Struct, gc=False, eq=False):
    vector: Vector
    site: str
    label: Label
    kind: Kind | None = None
    author_type: AuthorType | None = None
    weight: float = 1.0


def _page_facts(reading: Reading, verdict: Verdict, address: Address) -> Facts:
    return {
        **address_facts(address),
        **menu_facts(reading, address),
        **content_facts(reading, verdict),
        **layout_facts(reading),
    }


_NO_ADDRESS = Address("", [], "")
_BLANK_PAGE = Reading("", Document("", b"")), Verdict("non-blog", None, "", promising=False)
_BLANK_FACTS = _page_facts(*_BLANK_PAGE, _NO_ADDRESS)
_URL_FACTS = address_facts(_NO_ADDRESS) | menu_facts(_BLANK_PAGE[0], _NO_ADDRESS)

FACTS = [*_BLANK_FACTS, *COUNTS]
YES_OR_NO_FACTS = {name for name, value in _BLANK_FACTS.items() if isinstance(value, bool)}
FACTS_OF_URL = np.array([name in _URL_FACTS for name in _BLANK_FACTS] + CONCEPTS.in_url)

_TRADES, _PITCH = map(list(COUNTS).index, ("spam_trades:text", "pitch:text"))
_FIRST_TEXT_TERM = np.uint32(list(FIELDS).index("text") << TERM_BITS)  # the text is the last field

# What a page's traits keep for the section model: these facts, its topics and its marks.
_KEPT_NAMES = """
    path_has_date blog_in_host_or_section inside_menu_blog outside_menu_blog front_page_is_menu_blog
    site_named_after_author blog_mentions declares_news_article comment_lines blog:section blog:slug blog:title
    blog:labels journal:section journal:slug about:slug posted:byline posted:after shop:labels first_person:text
    first_person:labels we:text we:labels reported:text company:foot company:labels institution:host
    institution:foot forum:host forum:path
"""
_KEPT = _KEPT_NAMES.split()
_KEPT_FACTS = np.array([FACTS.index(name) for name in _KEPT])
CUES = [*_KEPT, *TOPICS.counts, *MARKS]
TRAITS = record_type(len(CUES))
TRAITS_MARK = zlib.crc32(ascii((TRAITS.descr, CUES)).encode()).to_bytes(4)  # with which each record begins


def vectorise(reading: Reading, verdict: Verdict) -> Vector:
    address = address_of(reading.url)
    tokens = tokens_of(read_fields(reading, address))
    every_term = terms_of(tokens)
    counts, topics = CONCEPTS.count(tokens, every_term), TOPICS.count(tokens, every_term)
    terms = distinct(every_term)
    facts = np.empty(len(FACTS), np.float32)
    facts[: -len(COUNTS)] = list(_page_facts(reading, verdict, address or _NO_ADDRESS).values())
    facts[-len(COUNTS) :] = counts
    if address is None:
        facts[FACTS_OF_URL] = np.nan
    content = reading.content
    has_spam_words = 2 * counts[_TRADES] + counts[_PITCH] > 2
    repeats_itself = not content.listed and _repeats_itself(every_term, terms)
    spam = spam_score(content, has_spam_words, repeats_itself)
    if address is None:
        return Vector(terms, facts, spam)
    cues = np.concatenate((facts.take(_KEPT_FACTS), topics, marks_of(reading)))
    return Vector(terms, facts, spam, TRAITS_MARK + pack_traits(reading, address, cues))


def _repeats_itself(every_term: Terms, terms: Terms) -> bool:
    words = len(every_term) - int(every_term.searchsorted(_FIRST_TEXT_TERM))
    return words > 100 and len(terms) - int(terms.searchsorted(_FIRST_TEXT_TERM)) < 0.55 * words
