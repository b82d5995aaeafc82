"""Saved responses enter a crawl folder by the crawl's own pipeline. Their links are stored, and not followed."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from blogtrawl.crawler.analysis.messages import Analysis, Job
from blogtrawl.crawler.analysis.pool import AnalysisPool
from blogtrawl.crawler.base.blocking import run_blocking
from blogtrawl.crawler.base.clock import now
from blogtrawl.crawler.base.settings import Settings, load_settings
from blogtrawl.crawler.engine.outcomes import Outcome, write_outcomes
from blogtrawl.crawler.engine.session import analysis_setup
from blogtrawl.crawler.fetching import responses
from blogtrawl.crawler.folder.opening import create_folder
from blogtrawl.crawler.frontier import candidates
from blogtrawl.crawler.stores.sections import settle_all
from blogtrawl.models.screening.site_files import is_site_file, read_site_file
from blogtrawl.models.urls.normalise import normalise
from blogtrawl.models.urls.sites import site_of
from blogtrawl.storage.blocks import is_blocked
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import Document, Fate, Refused, UserError
from blogtrawl.storage.sources import read_documents
from blogtrawl.storage.writing.database import Database, open_database
from blogtrawl.storage.writing.frontier import seeds
from blogtrawl.storage.writing.pages import stored_among

BACKLOG_PER_PROCESS = 32
COMMIT_SECONDS = 1.0

Tally = Counter[str]


def import_files(
    place: Folder,
    paths: Sequence[Path],
    options: Mapping[str, object],
    on_skip: Callable[[str], None],
    on_progress: Callable[[int], None],
) -> Tally:
    """WARC files and saved pages, into a folder that is made if there is none."""
    if missing := [str(path) for path in paths if not path.exists()]:
        raise UserError(f"There is no file or folder at {', '.join(missing)}. Check the path.")
    settings = load_settings(place).changed(options)
    documents = (document for path in paths for document in read_documents(path, on_skip))
    return import_documents(create_folder(place.path), documents, settings, lambda tally: on_progress(tally.total()))


def import_documents(
    folder: Folder,
    documents: Iterable[Document],
    settings: Settings | None = None,
    on_progress: Callable[[Tally], None] = lambda _: None,
) -> Tally:
    """Returns how many documents met each fate. Importing the same ones again changes nothing."""
    if folder.is_spread():
        raise UserError(f"{folder.path} is a crawl on a cluster. Import into a new folder, and export both together.")
    with folder.writer_lock():
        return run_blocking(_import(folder, documents, settings or load_settings(folder), on_progress))


async def _import(
    folder: Folder, documents: Iterable[Document], settings: Settings, on_progress: Callable[[Tally], None]
) -> Tally:
    async with open_database(folder) as db, AnalysisPool(await analysis_setup(folder, settings, db)) as pool:
        batch = _Batch(db, pool, set(await seeds.blocks(db)))
        for document in documents:
            batch.add(document)
            await batch.wait_until(BACKLOG_PER_PROCESS * pool.size)
            if now() - batch.written_at > COMMIT_SECONDS:
                await batch.write()
                on_progress(batch.tally)
        await batch.wait_until(0)
        await batch.write()
        await settle_all(db)
        await db.commit()
    return batch.tally


class _Batch:
    def __init__(self, db: Database, pool: AnalysisPool, blocked: set[str]) -> None:
        self.tally: Tally = Counter()
        self.written_at = now()
        self._db, self._pool, self._blocked = db, pool, blocked
        self._outcomes: list[Outcome] = []
        self._unanswered: set[asyncio.Future[Analysis]] = set()

    def add(self, document: Document) -> None:
        try:
            document.url = normalise(document.url) or ""
        except ValueError:
            document.url = ""
        if not document.url or is_blocked(site_of(document.url), self._blocked):
            self.tally[Fate.BLOCKED if document.url else Fate.UNREADABLE] += 1
            return
        row = candidates.seed(document.url)
        row.depth = 1  # no seed, and so no front page to follow
        if is_site_file(document.url):
            self._outcomes.append(Outcome(row, Analysis(Fate.SITE_FILE, site_file=read_site_file(document))))
            return
        try:
            if document.status in responses.REDIRECTS:
                raise Refused(Fate.REDIRECTED, responses.redirect_target(document))
            if not responses.is_page(document.status):
                raise responses.status_failure(document.status)
            responses.within(responses.limit_for(document), document.body)
        except Refused as refusal:
            self._outcomes.append(Outcome(row, Analysis(refusal.fate, refusal.detail)))
            return
        answer = self._pool.analyse(Job(row, document, is_live=False))
        self._unanswered.add(answer)
        answer.add_done_callback(partial(self._answered, Outcome(row, Analysis(Fate.WAITING))))

    def _answered(self, outcome: Outcome, answer: asyncio.Future[Analysis]) -> None:
        outcome.analysis = answer.result()
        self._outcomes.append(outcome)
        self._unanswered.discard(answer)

    async def wait_until(self, unanswered: int) -> None:
        while len(self._unanswered) > unanswered or (self._unanswered and not self._pool.has_room(for_large=True)):
            await asyncio.wait(self._unanswered, timeout=1, return_when=asyncio.FIRST_COMPLETED)
            self._pool.check()

    async def write(self) -> None:
        outcomes, self._outcomes = self._outcomes, []
        # An archive can hold a page and also an error or a redirect under the same URL. The page stands.
        with_page = set(await stored_among(self._db, (outcome.url.id for outcome in outcomes)))
        with_page.update(outcome.url.id for outcome in outcomes if outcome.analysis.page)
        kept = [outcome for outcome in outcomes if outcome.analysis.page or outcome.url.id not in with_page]
        await write_outcomes(self._db, kept)
        await self._db.commit()
        self.tally.update(outcome.url.fate for outcome in kept)
        self.written_at = now()
