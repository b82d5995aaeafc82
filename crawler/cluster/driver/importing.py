"""The driver of an import. It hands out the files and keeps their marks; pages pass between the shards without it."""

import asyncio
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace

from blogtrawl.crawler.cluster.driver import run
from blogtrawl.crawler.cluster.driver.orders import last_seq
from blogtrawl.crawler.cluster.messages import Away, Directive, Grant
from blogtrawl.crawler.cluster.plan import read_plan
from blogtrawl.crawler.frontier.frontier import Frontier
from blogtrawl.crawler.intake.ledger import Imported, Ledger
from blogtrawl.crawler.intake.reading import Bookmark
from blogtrawl.crawler.intake.run import Request, Stride, run_lanes
from blogtrawl.crawler.intake.sources import SourceFile
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import UserError
from blogtrawl.storage.writing.database import open_database

LANES_PER_SHARD = 2  # one reads while the other's pages are stored


class _Keeper(run.Driver):
    """Keeps the shards running and their totals in the head's folder, and lets none of them crawl."""

    async def start_all(self) -> None:
        """Until each has taken the users' commands, such as the removal of a site."""
        while not all(state.report and state.report.journal_seq >= last_seq(self._folder) for state in self._states):
            await self.tick()
            await asyncio.sleep(run.TICK_SECONDS / 10)
        await self.tick()

    def _directive(self, shard: int, grant: Grant, is_paused: bool) -> Directive:
        directive = super()._directive(shard, Grant(), is_paused=True)
        directive.orders.is_all = False
        return directive

    def _activity(self, is_paused: bool) -> str | None:
        return super()._activity(False) if any(state.problem for state in self._states) else "importing"


async def drive_import(
    folder: Folder, request: Request, ledger: Ledger, report: Callable[[Imported], None], cluster: run.Cluster
) -> None:
    """The caller is the folder's writer."""

    async def ask(shard: int, *arguments: object) -> Any:
        while True:
            try:
                answer = await cluster.call(shard, "importing", request, *arguments)
            except Away:
                await asyncio.sleep(run.RETRY_SECONDS)
                continue
            if isinstance(answer, UserError):
                raise answer
            if answer:
                return answer

    async def read(shard: int, lane: int, source: SourceFile, start: Bookmark) -> Stride:
        stretch = await ask(shard, "read", lane, source, start)

        async def stored() -> Counter[str]:
            return Counter(stretch.tally)

        return Stride(stretch.end, stretch.notes, stored)

    async def tick() -> None:
        await ledger.save(db)
        await keeper.tick()
        report(ledger.imported())
        if read_plan(folder).generations != plan.generations:
            raise UserError("A shard is being rebuilt. Run the same command again: it reads every file anew.")

    plan, settings = read_plan(folder), replace(request.settings, **dict.fromkeys(run.BUDGETS))
    async with open_database(folder) as db:
        keeper = _Keeper(folder, settings, db, await Frontier.open(db, settings), cluster)
        try:
            await ledger.load(db, epoch=sum(plan.generations))
            await keeper.start_all()
            lanes = [partial(read, shard, lane) for lane in range(LANES_PER_SHARD) for shard in range(plan.shards)]
            await run_lanes(lanes, ledger, tick)
            settling = asyncio.gather(*(ask(shard, "settle") for shard in range(plan.shards)))
            while not (await asyncio.wait([settling], timeout=run.TICK_SECONDS))[0]:
                await tick()
            settling.result()
        finally:
            await keeper.finish(await db.meta("ending"))
