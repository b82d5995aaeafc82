"""A page as the model sees it."""

import zlib

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from blogtrawl.models.detector.concepts import COUNTS, COUNTS_IN_URL, count_concepts
from blogtrawl.models.detector.facts import address_facts, content_facts, layout_facts
from blogtrawl.models.detector.fields import FIELDS, PAIRED, Address, address_of, read_fields
from blogtrawl.models.detector.hashing import Terms, distinct, terms_of, tokens_of
from blogtrawl.models.reading.records import Reading
from blogtrawl.storage.records import AuthorType, Document, Kind, Label, Verdict

UNKNOWN = -1.0  # a fact about the address, where there is no address


class Vector(Struct, gc=False, eq=False):
    terms: Terms  # the hashed words of `FIELDS`, sorted and distinct
    facts: NDArray[np.float32]  # as `FACTS` names them
    shape: int  # shared by a site's pages of one sort
    spam: float


class Example(Struct, gc=False, eq=False):
    vector: Vector
    site: str
    label: Label
    kind: Kind | None = None
    author_type: AuthorType | None = None
    weight: float = 1.0


def _fact_names() -> tuple[list[str], list[str]]:
    blank = Reading("", Document("", b""))
    verdict = Verdict("non-blog", None, "", promising=False)
    return [*address_facts(Address("", [], ""))], [*content_facts(blank, verdict), *layout_facts(blank)]


_ADDRESS_FACTS, _PAGE_FACTS = _fact_names()
FACTS = [*_ADDRESS_FACTS, *_PAGE_FACTS, *COUNTS]
FACTS_OF_URL = np.array([True] * len(_ADDRESS_FACTS) + [False] * len(_PAGE_FACTS) + COUNTS_IN_URL)
# Files of models and vectors record this, since they mean nothing under other fields or facts.
LAYOUT = zlib.crc32("\n".join([*FIELDS, *FACTS]).encode())


def vectorise(reading: Reading, verdict: Verdict) -> Vector:
    address = address_of(reading.url)
    tokens = tokens_of(read_fields(reading, address), PAIRED)
    tokens.sort()
    measured = [
        *address_facts(address or Address("", [], "")).values(),
        *content_facts(reading, verdict).values(),
        *layout_facts(reading).values(),
    ]
    facts = np.concatenate((measured, count_concepts(tokens)), dtype=np.float32)
    if address is None:
        facts[FACTS_OF_URL] = UNKNOWN
    return Vector(distinct(terms_of(tokens)), facts, 0, 0.0)
