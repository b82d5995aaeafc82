"""Which of a text's copies is the original. The order rests on the texts and their pages, never on the crawl's."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from blogtrawl.storage.export.choosing.conditions import SPAM_THRESHOLD
from blogtrawl.storage.export.copies.sketches import Pointers
from blogtrawl.storage.records import Block, OptOut

NEARLY_WHOLE = 0.95  # of the longest


class Claimant(NamedTuple):
    id: int
    site: str
    is_listed: bool
    is_index: bool
    is_whole: bool
    published: str | None
    length: int
    spam: float | None
    wish: str | None
    withheld: str | None
    pointers: bytes


def likeliest_first(members: Sequence[Claimant]) -> list[Claimant]:
    names = {member.site: member.site.partition("/")[0] for member in members}
    known = set(names.values())
    with_pages = {member.site for member in members if not (member.is_listed or member.is_index)}
    longest = max(member.length for member in members)
    times = _times([member.published for member in members])

    def demerits(member: Claimant, time: float) -> tuple[object, ...]:
        def lead_to_another(urls: Iterable[str]) -> bool:
            return any(name in known and name != names[member.site] for url in urls for name in _domains(url))

        pointers = msgspec.msgpack.decode(member.pointers, type=Pointers)
        leading = [block for block in pointers.blocks if lead_to_another(each.target for each in block.inlines)]
        return (
            member.is_index,
            member.is_listed and member.site in with_pages,  # it may be that page, under a wrong address
            lead_to_another([pointers.canonical or ""]),
            any(map(_is_credit, leading)),
            time,
            member.wish in ("noindex", OptOut.DELETED),  # as mirrors are, and blogs that have moved
            any(block.is_body for block in leading),  # a copy keeps the original's links to its own site
            not member.published,
            not member.is_whole,
            member.wish is None,  # in doubt, a wish holds
            (member.spam or 0) >= SPAM_THRESHOLD,
            member.length < NEARLY_WHOLE * longest,
            member.is_listed,
            member.site,
            member.id,
        )

    return [member for member, _ in sorted(zip(members, times, strict=True), key=lambda pair: demerits(*pair))]


def declared_sources(packed: bytes) -> list[str]:
    """The addresses that a text's pointers name as canonical, or credit."""
    pointers = msgspec.msgpack.decode(packed, type=Pointers)
    credited = [each.target for block in filter(_is_credit, pointers.blocks) for each in block.inlines]
    return list(filter(None, [pointers.canonical, *credited]))


def _times(dates: list[str | None]) -> list[float]:
    """Hours count only if every date has them. One that is unknown ties with the earliest."""
    moments = {date: _moment(date) for date in dates if date}
    if not all(moment.tzinfo for moment in moments.values()):
        moments = {date: _moment(date[:10] + "T00:00Z") for date in moments}
    seconds = {date: moment.timestamp() for date, moment in moments.items()}
    earliest = min(seconds.values(), default=0)
    return [seconds[date] if date else earliest for date in dates]


def _moment(date: str) -> datetime:
    try:
        return datetime.fromisoformat(date)
    except ValueError:  # such as a leap second
        return datetime.fromisoformat(date[:10])


def _domains(url: str) -> list[str]:
    """Its host, and the names above that."""
    host = url.partition("//")[2].partition("/")[0]
    return [host.split(".", depth)[-1] for depth in range(host.count("."))]


def _is_credit(block: Block) -> bool:
    return bool(_credits().search(block.text.lower()))


@cache
def _credits() -> re.Pattern[str]:
    lines = Path(__file__).with_name("credits.txt").read_text(encoding="utf-8").splitlines()
    return re.compile("|".join(line for line in lines if not line.startswith("#")))
