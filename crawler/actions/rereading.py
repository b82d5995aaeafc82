"""Stored pages and feeds pass through the crawl's pipeline again, so that an old crawl gains from today's reader.

Each commit holds the new readings and the place reached, so a run that was stopped goes on from there.
"""

import asyncio
from collections import Counter, deque
from collections.abc import Callable, Mapping
from contextlib import closing

from msgspec.structs import replace

from blogtrawl.crawler.analysis.messages import Analysis, Job
from blogtrawl.crawler.analysis.pool import AnalysisPool
from blogtrawl.crawler.base.blocking import run_blocking
from blogtrawl.crawler.base.clock import now
from blogtrawl.crawler.base.settings import Settings, load_settings
from blogtrawl.crawler.engine.session import COMMIT_SECONDS, analysis_setup
from blogtrawl.crawler.folder.control import see_applied
from blogtrawl.crawler.frontier import candidates
from blogtrawl.crawler.intake.storing import BACKLOG_PER_PROCESS
from blogtrawl.crawler.stores.opt_outs import review
from blogtrawl.crawler.stores.sections import settle_all
from blogtrawl.crawler.stores.wide_labels import label_arrivals
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.packing import DAMAGE
from blogtrawl.storage.queries.stored import PageReader, StoredPage
from blogtrawl.storage.records import Fate, UserError
from blogtrawl.storage.writing import readings
from blogtrawl.storage.writing.database import Database, open_database

Progress = Callable[[int, int], None]  # how many are read, and of how many


def reread(folder: Folder, options: Mapping[str, object], on_progress: Progress) -> Counter[str]:
    """Returns how many of those that this run read met each fate."""
    if folder.is_spread():
        raise UserError(
            f"{folder.path} is a crawl on a cluster. Bring its pages into one folder, and read that again: "
            f"blogtrawl gather {folder.path} NEW && blogtrawl reread NEW"
        )
    settings = replace(load_settings(folder).changed(options), drop_unlike=False)  # what is stored stays
    with folder.writer_lock():
        try:
            tally = run_blocking(_reread(folder, settings, on_progress))
        except DAMAGE as error:
            raise UserError(f"{folder.crawl_file} has a damaged page ({error}). Restore it from a backup.") from None
    see_applied(folder, seq=0, patience=0)  # labels and removals that were given meanwhile
    return tally


async def _reread(folder: Folder, settings: Settings, on_progress: Progress) -> Counter[str]:
    async with open_database(folder) as db, AnalysisPool(await analysis_setup(folder, settings, db)) as pool:
        after_seq, done, total = await readings.place_reached(db)
        rereader = _Rereader(db, pool)
        with closing(folder.read()) as stored:
            for page in PageReader(stored).scan(after_seq):
                rereader.add(page)
                await rereader.wait_until(BACKLOG_PER_PROCESS * pool.size)
                if now() - rereader.written_at > COMMIT_SECONDS:
                    await rereader.write()
                    on_progress(done + rereader.tally.total(), total)
        await rereader.wait_until(0)
        await rereader.write()
        await settle_all(db)
        await readings.finish(db)
        await db.commit()
    return rereader.tally


class _Rereader:
    """Answers are taken in the order of storing, so one number tells how far the work has come."""

    def __init__(self, db: Database, pool: AnalysisPool) -> None:
        self.tally: Counter[str] = Counter()
        self.written_at = now()
        self._db, self._pool = db, pool
        self._asked: deque[tuple[int, int, asyncio.Future[Analysis]]] = deque()
        self._read: list[readings.NewReading] = []

    def add(self, page: StoredPage) -> None:
        row = candidates.seed(page.row["url"])
        row.depth, row.feed_of = 1, page.row["site"]
        answer = self._pool.analyse(Job(row, page.document, is_live=False))
        self._asked.append((page.row["seq"], page.row["id"], answer))

    async def wait_until(self, unanswered: int) -> None:
        while len(self._asked) > unanswered or (self._asked and not self._pool.has_room(for_large=True)):
            seq, page_id, answer = self._asked[0]
            while not answer.done():
                await asyncio.wait([answer], timeout=1)
                self._pool.check()
            analysis = self._asked.popleft()[2].result()
            self._read.append(readings.NewReading(seq, page_id, analysis.fate, analysis.detail, analysis.page))

    async def write(self) -> None:
        read, self._read = self._read, []
        if read:
            # A failure of ours says nothing against the earlier reading.
            changed = await readings.renew(self._db, [each for each in read if each.fate is not Fate.UNREADABLE])
            await label_arrivals(self._db, [each.page for each in read if each.page])
            await review(self._db, changed)
            await readings.note_place(self._db, read[-1].seq)
            await self._db.commit()
        self.tally.update(each.fate for each in read)
        self.written_at = now()
