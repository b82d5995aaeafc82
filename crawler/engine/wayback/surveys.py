"""What is done once for each seed's host or blog, a step a turn, each step committed with its seed's outcome.

list the captures -> find the end of the blog's time, and its wishes -> give the frontier one URL for each address
"""

import asyncio
import logging
import re

import msgspec
from ada_url import normalize_url
from msgspec import Struct

from blogtrawl.crawler.analysis.messages import Analysis
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.engine.outcomes import Outcome
from blogtrawl.crawler.engine.wayback.choosing import Chooser, own_url
from blogtrawl.crawler.engine.wayback.lists import family_of
from blogtrawl.crawler.engine.wayback.owners import FOREVER, MARGIN, Tenure, find_tenure
from blogtrawl.crawler.fetching.failures import Broken
from blogtrawl.crawler.frontier import candidates
from blogtrawl.models.formats.cdx import CdxQuery, CdxRow
from blogtrawl.models.formats.replays import stamp_of
from blogtrawl.models.formats.robots import ROBOTS_PATH
from blogtrawl.models.formats.tdmrep import TDMREP_PATH
from blogtrawl.models.screening.site_files import bare_host, is_site_file
from blogtrawl.models.urls.normalise import fold, looks_like_file, normalise
from blogtrawl.models.urls.roles import names_no_post
from blogtrawl.models.urls.sites import origin_of, scope_of, site_of
from blogtrawl.storage.ids import LOWEST_ID, name_id, url_id
from blogtrawl.storage.records import Fate, Refused, SiteFile
from blogtrawl.storage.rows import UrlRow
from blogtrawl.storage.writing.database import Database
from blogtrawl.storage.writing.frontier import captures as store
from blogtrawl.storage.writing.frontier.captures import Capture, Span, SurveyStep

ADMITTED_AT_ONCE = 2000
FRONT_SCORE, POST_SCORE, PAGE_SCORE, LIST_SCORE, LATE_SCORE = 0.9, 0.8, 0.5, 0.3, 0.1

_STATUSES = ("200", "203", "-")
_READ_TYPES = re.compile(r"html|(?<!svg\+)xml|feed\+json|revisit|^(?:-|unk)$")
_MACHINERY = re.compile(
    r"/wp-(?:json|admin|login|content|includes)\b|/xmlrpc\.php|/(?:trackback|embed)/?$|\.(?:css|js)\?"
)

log = logging.getLogger(__name__)


class Survey(Struct):
    queries: list[CdxQuery]  # yet to be asked, the next one last
    tenure: Tenure | None = None
    robots: str = ""
    admitted_to: int | None = LOWEST_ID  # the id of an address; None at the end


def address_id(url: str) -> int:
    return url_id(fold(url, keep_views=True))


def survey_id(url: str) -> int:
    return name_id(scope_of(url))


class Surveyor:
    def __init__(self, settings: Settings, db: Database) -> None:
        self.span: Span = settings.wayback_span
        self._is_dated = bool(settings.wayback_from or settings.wayback_to)
        self._db = db

    async def survey_of(self, url: str) -> Survey:
        if state := await store.survey_state(self._db, survey_id(url)):
            return msgspec.msgpack.decode(state, type=Survey)
        front, *files = _landmarks(url)
        query = CdxQuery(front, is_prefix=True)
        if self._is_dated:
            query.since, query.until = map(stamp_of, self.span)
        # The owner's last wishes hold whatever the dates, and the front page tells whose they are.
        others = [front, *files] if self._is_dated else files if "/" in scope_of(url) else []
        return Survey([*map(CdxQuery, others), query])

    async def advance(self, survey: Survey, outcome: Outcome, chooser: Chooser) -> None:
        """One step. The URL whose turn it was waits on."""
        row, captures = outcome.url, []
        outcome.analysis = Analysis(Fate.WAITING)
        if survey.queries:
            try:
                captures = await self._list(survey, row.url, chooser)
            except Broken:
                survey.queries[-1] = survey.queries[-1].smaller()
                outcome.survey = _step(row.url, survey, [])
                raise
        elif survey.tenure is None:
            survey.tenure = await find_tenure(chooser, self._db, await self._fronts(row.url))
            outcome.site_files = await self._wishes(row.url, survey.tenure, chooser)
            survey.robots = next((file.body for file in outcome.site_files if file.url.endswith(ROBOTS_PATH)), "")
        else:
            outcome.analysis.found = await self._admit(survey, survey.tenure, row)
        row.attempts, row.score = 0, 1.0
        outcome.survey = _step(row.url, survey, captures)

    async def _list(self, survey: Survey, seed: str, chooser: Chooser) -> list[Capture]:
        query = survey.queries[-1]
        try:
            answer = await chooser.wayback.list(query)
        except Refused as refusal:
            if query.is_prefix or refusal.fate is not Fate.WITHHELD:
                raise
            survey.queries.pop()
            return []
        survey.queries[-1:] = answer.further
        if answer.is_cut:
            log.warning(f"The archive lists only a part of its captures of {query.url}, and has no way to page on.")
        return await asyncio.to_thread(_captures_among, answer.rows, seed)

    async def _captures_of(self, seed: str, url: str, span: Span) -> list[Capture]:
        return await store.of_address(self._db, survey_id(seed), address_id(url), span)

    async def _fronts(self, seed: str) -> list[Capture]:
        """Until the front page was first captured, the seed stands in for it."""
        fronts = await self._captures_of(seed, _landmarks(seed)[0], (self.span[0], FOREVER))
        return (
            await self._captures_of(seed, seed, (self.span[0], fronts[0].time - MARGIN if fronts else FOREVER)) + fronts
        )

    async def _wishes(self, seed: str, tenure: Tenure, chooser: Chooser) -> list[SiteFile]:
        """The last readable robots.txt and tdmrep.json of the blog's own time."""
        known = [await self._captures_of(seed, url, (0.0, tenure.end)) for url in _landmarks(seed)[1:]]
        return [file for captures in known if (file := await chooser.last_site_file(captures))]

    async def _admit(self, survey: Survey, tenure: Tenure, seed: UrlRow) -> list[UrlRow]:
        assert survey.admitted_to is not None
        key = survey_id(seed.url)
        found = await store.next_addresses(self._db, key, survey.admitted_to, self.span, tenure.end, ADMITTED_AT_ONCE)
        survey.admitted_to = found[-1].address_id if len(found) == ADMITTED_AT_ONCE else None
        found = [capture._replace(url=own_url(capture)) for capture in found]
        plain = {capture: address_id(fold(capture.url)) for capture in found if not is_site_file(capture.url)}
        captured = await store.listed_among(
            self._db, key, plain.values(), (self.span[0], min(self.span[1], tenure.end))
        )
        rows = []
        for capture, plain_id in plain.items():
            rows.append(row := candidates.linked(capture.url, seed, _score(capture, tenure)))
            # An index.html may be all that was captured at some time, and so it is not taken for a view.
            if plain_id != capture.address_id and plain_id in captured and "/index." not in capture.url:
                row.fate, row.detail = Fate.NOT_NEEDED, "it is a view of a page that was captured itself"
        return rows


def _landmarks(seed: str) -> list[str]:
    """The front page, robots.txt and tdmrep.json."""
    origin, path = origin_of(seed), scope_of(seed).partition("/")[2]
    return [f"{origin}/{path}", origin + ROBOTS_PATH, origin + TDMREP_PATH]


def _step(seed: str, survey: Survey, captures: list[Capture]) -> SurveyStep:
    return SurveyStep(survey_id(seed), name_id(site_of(seed)), msgspec.msgpack.encode(survey), captures)


def _captures_among(rows: list[CdxRow], seed: str) -> list[Capture]:
    """Those that may hold a page, a feed or a wish of the seed's host or blog."""
    captures, scope = [], scope_of(seed)
    for row in rows:
        try:
            url = normalise(row.url) if row.status in _STATUSES else None
            listed_as = normalize_url(row.url).partition("#")[0]
        except ValueError:
            continue
        if url is None:
            continue
        is_page = _READ_TYPES.search(row.media_type) and not (looks_like_file(url) or _MACHINERY.search(url))
        if bare_host(url) == bare_host(seed) if is_site_file(url) else is_page and scope_of(url) == scope:
            digest = name_id(str(row.time) if row.digest == "-" else row.digest.removeprefix("sha1:"))
            captures.append(Capture(name_id(scope), address_id(url), row.time, listed_as, digest))
    return captures


def _score(capture: Capture, tenure: Tenure) -> float:
    """Lists follow the posts, which show whether they are needed."""
    if capture.time >= tenure.end:
        return LATE_SCORE
    if family_of(capture.url):
        return LIST_SCORE
    if capture.url == f"{origin_of(capture.url)}/":
        return FRONT_SCORE
    return PAGE_SCORE if names_no_post(capture.url) or "?" in capture.url else POST_SCORE
