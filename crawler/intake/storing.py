"""Analysing documents and storing what comes of them. Storing the same ones again changes nothing."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from functools import partial

from msgspec.structs import replace

from blogtrawl.crawler.analysis.messages import Analysis, Job
from blogtrawl.crawler.analysis.pool import AnalysisPool
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.engine.outcomes import Outcome, write_outcomes
from blogtrawl.crawler.engine.session import analysis_setup
from blogtrawl.crawler.fetching import responses
from blogtrawl.crawler.frontier import candidates
from blogtrawl.crawler.stores.sections import settle_all
from blogtrawl.models.formats.replays import EXCLUDED, captured_at
from blogtrawl.models.screening.site_files import exclusion_of, is_site_file, read_site_file
from blogtrawl.models.urls.sites import site_of
from blogtrawl.storage.blocks import is_blocked
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import Document, Fate, Refused
from blogtrawl.storage.writing.database import Database, open_database
from blogtrawl.storage.writing.frontier import seeds
from blogtrawl.storage.writing.pages import stored_among

BACKLOG_PER_PROCESS = 32


@asynccontextmanager
async def open_store(folder: Folder, settings: Settings, blogs_only: bool = False) -> AsyncIterator["Store"]:
    """The caller is the folder's writer."""
    settings = replace(settings, order="breadth")  # no link is scored, so no link model need be loaded
    async with open_database(folder) as db, AnalysisPool(await analysis_setup(folder, settings, db)) as pool:
        yield Store(db, pool, set(await seeds.blocks(db)), blogs_only)


class Store:
    def __init__(self, db: Database, pool: AnalysisPool, blocked: set[str], blogs_only: bool) -> None:
        self.db, self.blocked = db, blocked
        self._pool, self._blogs_only = pool, blogs_only
        self._outcomes: list[Outcome] = []  # in the order of their answers
        self._unanswered: set[asyncio.Future[Analysis]] = set()
        self._sending, self._writing = asyncio.Lock(), asyncio.Lock()
        self._failure: BaseException | None = None

    async def take(self, documents: Iterable[Document]) -> Counter[str]:
        """Returns how many met each fate, once they are committed. Their URLs are normalised."""
        async with self._sending:
            outcomes = []
            for document in documents:
                outcomes.append(self._begin(document))
                while self._is_full():
                    await self._wait(self._unanswered, asyncio.FIRST_COMPLETED)
            awaited = set(self._unanswered)
        while awaited := awaited & self._unanswered:
            await self._wait(awaited, asyncio.ALL_COMPLETED)
        await self.commit()
        fates = (
            outcome.analysis.fate if outcome.url.fate is Fate.WAITING else outcome.url.fate for outcome in outcomes
        )
        return Counter(fates)

    async def commit(self, also: Callable[[Database], Awaitable[None]] | None = None) -> None:
        async with self._writing:
            if self._failure:  # half of a batch is written, and must never be committed
                raise self._failure
            try:
                await self._write_outcomes()
                if also:
                    await also(self.db)
                await self.db.commit()
            except BaseException as error:
                self._failure = error
                raise

    async def finish(self) -> None:
        """Judge each site by all its pages, from whichever files they came."""
        await self.commit(settle_all)

    async def _write_outcomes(self) -> None:
        outcomes, self._outcomes = self._outcomes, []
        if self._blogs_only:  # or a crawl's billions of addresses would fill the disk
            outcomes = [each for each in outcomes if each.analysis.page or each.analysis.site_file]
        if not outcomes:
            return
        # An archive can hold a page and also an error or a redirect under the same URL. The page stands.
        with_page = set(await stored_among(self.db, (outcome.url.id for outcome in outcomes)))
        with_page.update(outcome.url.id for outcome in outcomes if outcome.analysis.page)
        telling = [
            each for each in outcomes if each.analysis.page or each.analysis.site_file or each.url.id not in with_page
        ]
        await write_outcomes(self.db, telling)

    def _begin(self, document: Document) -> Outcome:
        outcome = Outcome(candidates.seed(document.url), Analysis(Fate.BLOCKED))
        outcome.is_replay = bool(document.header("memento-datetime"))
        outcome.url.depth = 1  # no seed, and so no front page to follow
        if is_blocked(site_of(document.url), self.blocked):
            return outcome
        if plain := _without_reading(document):
            outcome.analysis = plain
            self._outcomes.append(outcome)
        else:
            answer = self._pool.analyse(Job(outcome.url, document, is_live=False, only_blogs=self._blogs_only))
            self._unanswered.add(answer)
            answer.add_done_callback(partial(self._answered, outcome))
        return outcome

    def _answered(self, outcome: Outcome, answer: asyncio.Future[Analysis]) -> None:
        outcome.analysis = answer.result()
        self._outcomes.append(outcome)
        self._unanswered.discard(answer)

    def _is_full(self) -> bool:
        if len(self._unanswered) > BACKLOG_PER_PROCESS * self._pool.size:
            return True
        return bool(self._unanswered) and not self._pool.has_room(for_large=True)

    async def _wait(self, answers: set[asyncio.Future[Analysis]], until: str) -> None:
        await asyncio.wait(answers, timeout=1, return_when=until)
        self._pool.check()


def _without_reading(document: Document) -> Analysis | None:
    if is_site_file(document.url):
        return Analysis(Fate.SITE_FILE, site_file=read_site_file(document))
    if document.status == EXCLUDED and captured_at(document):
        return Analysis(Fate.WITHHELD, site_file=exclusion_of(document.url, document.fetched_at))
    try:
        if document.status in responses.REDIRECTS:
            raise Refused(Fate.REDIRECTED, responses.redirect_target(document))
        if not responses.is_page(document.status):
            raise responses.status_failure(document.status)
        responses.within(responses.limit_for(document), document.body)
    except Refused as refusal:
        return Analysis(refusal.fate, refusal.detail)
    return None
