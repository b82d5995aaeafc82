"""Gathering what each place on a page gives as a field of the post, and choosing among those clues."""

from collections.abc import Iterable

from blogtrawl.models.reading.content.titles import title_clues
from blogtrawl.models.reading.fields.authors import author_clues
from blogtrawl.models.reading.fields.tags import tag_clues
from blogtrawl.models.reading.fields.terms import MOST_TAGS
from blogtrawl.models.reading.fields.vicinity import Vicinity
from blogtrawl.models.reading.fields.words import distinct
from blogtrawl.models.reading.published import date_clues
from blogtrawl.models.reading.records import Reading
from blogtrawl.storage.records import Clue, ClueKind

_MOST_CLUES = 8  # of a kind


def find_clues(reading: Reading) -> list[Clue]:
    """The page is taken for a post. Needs its language, places, main lines and title."""
    clues = _few(title_clues(reading)) + _few(date_clues(reading, reading.content.lang))
    if reading.lines:
        vicinity = Vicinity(reading)
        clues += _few(author_clues(vicinity)) + _few(tag_clues(vicinity))
    return clues


def _few(clues: Iterable[Clue]) -> list[Clue]:
    """The first for each place, the faint ones last."""
    by_path: dict[int, Clue] = {}
    for clue in clues:
        if clue.values:
            first = by_path.setdefault(clue.path, clue)
            if first is not clue and clue.kind == "tags" and first.trust != "faint" != clue.trust:
                first.values = distinct(first.values + clue.values)[:MOST_TAGS]
    return sorted(by_path.values(), key=lambda clue: clue.trust == "faint")[:_MOST_CLUES]


def plain_values(clues: Iterable[Clue], kind: ClueKind) -> list[str]:
    """What a page gives for a field when it is read alone."""
    return values_of([clue for clue in clues if clue.kind == kind and clue.trust != "faint"])


def values_of(clues: list[Clue]) -> list[str]:
    """Tags add up, since categories have a place of their own. For any other field the first clue decides."""
    if len(clues) > 1 and clues[0].kind == "tags":
        return distinct([tag for clue in clues for tag in clue.values])[:MOST_TAGS]
    return clues[0].values if clues else []
