"""One turn of a host under `--wayback`: a step of its survey, or the best capture of one of its URLs."""

import time
from collections.abc import Callable
from functools import partial

from blogtrawl.crawler.analysis.messages import Analysis, Job
from blogtrawl.crawler.analysis.pool import AnalysisPool
from blogtrawl.crawler.base.clock import now
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.engine.outcomes import Outcome
from blogtrawl.crawler.engine.visits.pages import RETRY_SECONDS
from blogtrawl.crawler.engine.wayback.choosing import Candidate, Chooser, distinct, own_url
from blogtrawl.crawler.engine.wayback.lists import PATIENCE, family_of, is_fruitful
from blogtrawl.crawler.engine.wayback.owners import Tenure
from blogtrawl.crawler.engine.wayback.surveys import Survey, Surveyor, address_id, survey_id
from blogtrawl.crawler.fetching.failures import Broken
from blogtrawl.crawler.fetching.wayback import Wayback
from blogtrawl.crawler.frontier import candidates
from blogtrawl.crawler.frontier.hosts.host import Host
from blogtrawl.models.screening.captures import are_akin
from blogtrawl.models.screening.opt_outs import opt_out_by
from blogtrawl.models.screening.site_files import exclusion_of, parse_robots
from blogtrawl.storage.records import Fate, Refused
from blogtrawl.storage.rows import UrlRow
from blogtrawl.storage.writing.database import Database
from blogtrawl.storage.writing.frontier import captures as store

TURNS_AT_ONCE = 3  # one asks the archive while the others' answers are read


class CaptureVisitor:
    def __init__(
        self, settings: Settings, db: Database, wayback: Wayback, pool: AnalysisPool, report: Callable[[Outcome], None]
    ) -> None:
        self._surveyor = Surveyor(settings, db)
        self._db = db
        self._wayback = wayback
        self._pool = pool
        self._report = report

    async def fetch(self, host: Host, row: UrlRow) -> None:
        outcome = Outcome(row, Analysis(Fate.WAITING), host, asked_at=now())
        chooser = Chooser(self._wayback, self._pool, is_last_attempt=row.attempts >= len(RETRY_SECONDS))
        try:
            survey = await self._surveyor.survey_of(row.url)
            if survey.admitted_to is None:
                outcome.analysis = await self._visit(host, row, survey, chooser)
            else:
                host.awaits_commit = True
                await self._surveyor.advance(survey, outcome, chooser)
        except Refused as refusal:
            outcome.analysis = Analysis(refusal.fate, refusal.detail or None)
            if refusal.fate is Fate.WITHHELD:
                outcome.site_files = [exclusion_of(row.url, now())]
            if isinstance(refusal, Broken) and row.attempts < len(RETRY_SECONDS):
                outcome.analysis.fate, row.due_at = Fate.RETRYING, now() + RETRY_SECONDS[row.attempts]
                row.attempts += 1
        self._report(outcome)

    async def _visit(self, host: Host, row: UrlRow, survey: Survey, chooser: Chooser) -> Analysis:
        tenure, barren, family = survey.tenure or Tenure(), host.yields.needs.barren, family_of(row.url)
        if not parse_robots(survey.robots).allows(row.url):
            raise Refused(Fate.ROBOTS, "by the last capture of that file")
        if family and row.depth and barren.get(family, 0) >= PATIENCE:
            raise Refused(Fate.NOT_NEEDED, f"{PATIENCE} {family} in a row held no post that was missing")
        captures = await store.of_address(self._db, survey_id(row.url), address_id(row.url), self._surveyor.span)
        if not captures:
            raise Refused(Fate.NOT_ARCHIVED, "" if row.depth else "if it has none of the site, check --wayback-server")
        own = [capture for capture in captures if capture.time < tenure.end]
        if (spelling := own_url(own[-1] if own else captures[0])) != row.url:
            return Analysis(Fate.REDIRECTED, spelling, found=[candidates.redirected(spelling, row)])
        try:
            best = await chooser.best_of(distinct(own or captures), partial(self._objection, tenure))
        except Refused as refusal:
            if refusal.fate is not Fate.REDIRECTED:
                raise
            return Analysis(refusal.fate, refusal.detail)
        best.document.url = row.url
        analysis = await self._pool.analyse(Job(row, best.document, is_live=False))
        analysis.found = []
        if analysis.fate is Fate.STORED:
            analysis.detail = (
                f"the capture of {_day(best.document.fetched_at)}; {len(captures):,} listed, {chooser.tried} read"
            )
        if family and analysis.page:
            barren[family] = 0 if await is_fruitful(self._db, family, analysis.page) else barren.get(family, 0) + 1
        return analysis

    def _objection(self, tenure: Tenure, candidate: Candidate) -> Refused | None:
        captured_at, version, (first, last) = candidate.document.fetched_at, candidate.version, self._surveyor.span
        if not first <= captured_at <= last:
            return Refused(
                Fate.NOT_ARCHIVED, f"the archive sent its capture of {_day(captured_at)} for the one it lists"
            )
        if tenure.marks and captured_at >= tenure.end and not (version and are_akin(tenure.marks, version.marks)):
            return Refused(Fate.OTHER_OWNER, f"the blog's time ends about {_day(tenure.end)}")
        # With no front page to show how the blog's HTML ends, only an end that follows a tag may be its own.
        may_be_own_end = tenure.is_open if tenure.marks else candidate.document.body.rstrip().endswith(b">")
        if version and version.is_cut and not may_be_own_end and not opt_out_by(version.wishes):
            return Refused(Fate.UNREADABLE, "its capture is cut short")
        return None


def _day(moment: float) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(moment))
