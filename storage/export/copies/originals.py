"""Which of a text's copies is the original. The order rests on the texts and their pages, never on the crawl's."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from blogtrawl.storage.export.choosing.conditions import SPAM_THRESHOLD
from blogtrawl.storage.records import OptOut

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
    canonical: str
    credited: str
    linked: str


def likeliest_first(members: Sequence[Claimant]) -> list[Claimant]:
    names = {member.site: member.site.partition("/")[0] for member in members}
    known = set(names.values())
    with_pages = {member.site for member in members if not (member.is_listed or member.is_index)}
    longest = max(member.length for member in members)
    times = _times([member.published for member in members])

    def demerits(member: Claimant, time: float) -> tuple[object, ...]:
        def leads_to_another(hosts: str) -> bool:
            return any(name in known and name != names[member.site] for name in _domains(hosts))

        return (
            member.is_index,
            member.is_listed and member.site in with_pages,  # it may be that page, under a wrong address
            leads_to_another(member.canonical),
            leads_to_another(member.credited),
            time,
            member.wish in ("noindex", OptOut.DELETED),  # as mirrors are, and blogs that have moved
            leads_to_another(member.linked),  # a copy keeps the original's links to its own site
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


def _domains(hosts: str) -> list[str]:
    """Each host, and the names above it."""
    return [host.split(".", depth)[-1] for host in hosts.split() for depth in range(host.count("."))]
