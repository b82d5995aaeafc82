"""The machine labels that a model is trained on: few from each site, and a bounded number in all."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from blogtrawl.storage.records import Label

Form = Literal["list", "dated", "undated"]  # whether a page lists entries, has a date of its own, or neither

MOST_PER_CLASS = 1000
MOST_PER_SITE = 4  # of each class and form


class MachineLabel(NamedTuple):
    id: int  # the page's
    site: str
    form: Form
    label: Label
    round: int
    voters: str  # the names of those who voted for it, joined with commas


def form_of(lists_entries: bool, published: str | None) -> Form:
    if lists_entries:
        return "list"
    return "dated" if published else "undated"


def admit(pool: Sequence[MachineLabel], offered: Iterable[MachineLabel]) -> list[MachineLabel]:
    """The pool, oldest first, with the offered labels that their sites have room for. A full class loses its oldest."""
    taken: Counter[tuple[str, Form, Label]] = Counter()
    kept: dict[int, MachineLabel] = {}
    # Ids are hashes, so their order samples a site's pages evenly.
    for each in (*pool, *sorted(offered)):
        place = (each.site, each.form, each.label)
        if each.id not in kept and taken[place] < MOST_PER_SITE:
            taken[place] += 1
            kept[each.id] = each
    return newest(list(kept.values()), MOST_PER_CLASS)


def newest(pool: Sequence[MachineLabel], most_per_class: int) -> list[MachineLabel]:
    later: Counter[Label] = Counter()
    kept = []
    for each in reversed(pool):
        later[each.label] += 1
        if later[each.label] <= most_per_class:
            kept.append(each)
    return kept[::-1]
