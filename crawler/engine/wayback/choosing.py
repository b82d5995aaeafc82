"""Finding the best capture of an address, and the end of a blog's time on its domain, in few requests."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from blogtrawl.crawler.analysis.messages import Job
from blogtrawl.crawler.analysis.pool import AnalysisPool
from blogtrawl.crawler.fetching.failures import Broken
from blogtrawl.crawler.fetching.wayback import Wayback
from blogtrawl.crawler.frontier import candidates
from blogtrawl.models.screening.captures import SiteMarks, Version, are_akin, better_of, carries_on
from blogtrawl.models.screening.site_files import read_site_file
from blogtrawl.models.urls.normalise import normalise
from blogtrawl.storage.records import Content, Document, Fate, Refused, SiteFile, Wishes
from blogtrawl.storage.writing.frontier.captures import Capture

MOST_TRIED = 8  # captures of one address


class Candidate(NamedTuple):
    document: Document
    version: Version | None  # None for a feed or a sitemap


class Chooser:
    def __init__(self, wayback: Wayback, pool: AnalysisPool, is_last_attempt: bool) -> None:
        """A capture that the archive fails to send may be the best, so only a last attempt passes over it."""
        self.wayback = wayback
        self.tried = 0
        self._pool = pool
        self._is_last_attempt = is_last_attempt

    async def read(self, capture: Capture) -> Candidate | Refused:
        """Why it gives no page, if it gives none. Raises what holds for the address as a whole."""
        self.tried += 1
        try:
            document = await self._fetch(capture)
        except Refused as refusal:
            if refusal.fate is Fate.WITHHELD or (isinstance(refusal, Broken) and not self._is_last_attempt):
                raise
            return Refused(refusal.fate, refusal.detail)
        job = Job(candidates.seed(document.url), replace(document), is_live=False, only_screen=True, wants_version=True)
        analysis = await self._pool.analyse(job)
        if analysis.fate not in (Fate.STORED, Fate.LISTING):
            return Refused(analysis.fate, analysis.detail or "")
        return Candidate(document, analysis.version)

    async def best_of(self, captures: Sequence[Capture], objection: Callable[[Candidate], Refused | None]) -> Candidate:
        """Of captures in order of time: the two ends, and then by halves towards the last good one.

        Raises the earliest one's refusal if none will do.
        """
        readings: dict[int, Candidate | Refused] = {}
        best: int | None = None
        while len(readings) < MOST_TRIED and (place := _next_place(len(captures), readings, best)) is not None:
            found = await self.read(captures[place])
            readings[place] = found if isinstance(found, Refused) else objection(found) or found
            best = _best_place(readings)
        if best is None or isinstance(chosen := readings[best], Refused):
            raise next(each for _, each in sorted(readings.items()) if isinstance(each, Refused))
        return chosen

    async def last_site_file(self, captures: Sequence[Capture]) -> SiteFile | None:
        """Raises `Broken` if the archive fails to send one that may be the only one."""
        failure = None
        for capture in distinct(captures)[: -MOST_TRIED - 1 : -1]:
            try:
                if file := read_site_file(await self._fetch(capture)):
                    return file
            except Refused as refusal:
                failure = refusal if isinstance(refusal, Broken) else failure
                if failure and not self._is_last_attempt:
                    break
        if failure:
            raise failure
        return None

    async def version_of(self, capture: Capture) -> Version | None:
        """A parked page is a version with no marks. None for any other that says nothing of its owner."""
        try:
            found = await self.read(capture)
        except Broken:
            raise
        except Refused:
            return None
        if isinstance(found, Refused):
            return (
                Version(capture.time, None, Content(), Wishes(), SiteMarks("parked"))
                if found.fate is Fate.PARKED
                else None
            )
        return found.version

    async def survives(self, before: Capture, after: Capture, site: SiteMarks) -> bool:
        """Whether a post is still there at the later time, as a page of this site."""
        earlier = await self.version_of(before)
        if not (earlier and earlier.kind == "post" and (later := await self.version_of(after))):
            return False
        return are_akin(later.marks, site) and carries_on(earlier, later)

    async def _fetch(self, capture: Capture) -> Document:
        return replace(await self.wayback.fetch(capture.url, capture.time), url=own_url(capture))


def own_url(capture: Capture) -> str:
    return normalise(capture.url) or capture.url


def distinct(captures: Sequence[Capture]) -> list[Capture]:
    """The last capture of each body, in order of time."""
    return sorted({capture.digest: capture for capture in captures}.values(), key=lambda capture: capture.time)


def _next_place(count: int, readings: dict[int, Candidate | Refused], best: int | None) -> int | None:
    """A page is only known to be good if an earlier one bears it out, or there is none."""
    if count - 1 not in readings:
        return count - 1
    is_feed = best is not None and isinstance(chosen := readings[best], Candidate) and chosen.version is None
    if 0 not in readings:
        return None if is_feed else 0
    first_sound = min((place for place, each in readings.items() if isinstance(each, Candidate)), default=count)
    gaps = [(end - start, start) for start, end in pairwise(sorted(readings)) if end - start > 1]
    earlier = [gap for gap in gaps if gap[1] < first_sound and first_sound in (best, count) and not is_feed]
    width, start = max([gap for gap in gaps if gap[1] == best] + earlier, default=(0, 0))
    return start + width // 2 if width else None


def _best_place(readings: dict[int, Candidate | Refused]) -> int | None:
    """A feed is preferred to a page, which at a feed's address is a notice."""
    sound = {place: each.version for place, each in sorted(readings.items()) if isinstance(each, Candidate)}
    if feeds := [place for place, version in sound.items() if version is None]:
        return feeds[-1]
    best: tuple[int, Version] | None = None
    for place, version in sound.items():
        if version and (best is None or better_of(best[1], version, carries_on) is version):
            best = place, version
    return best[0] if best else None
