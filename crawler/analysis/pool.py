"""The analysis processes, from the event loop's side.

A process answers in order, so the oldest unanswered jobs are those that it is working on. If it dies or hangs it is
replaced and the jobs are sent again; a page that has done this twice is set aside.

The pool starts small, and grows while it is busy. So a large machine uses as many cores as the event loop can feed, and
a slow crawl pays no memory for the others.
"""

import asyncio
import logging
import math
import os
import sys
from collections import Counter, deque
from dataclasses import dataclass
from types import TracebackType
from typing import Self

import msgspec

from blogtrawl.crawler.analysis.cores import core_count
from blogtrawl.crawler.analysis.messages import BATCH_SIZE, LENGTH, Analysis, Answers, Job, Setup, framed
from blogtrawl.crawler.base.clock import now
from blogtrawl.crawler.base.threads import ONE_THREAD
from blogtrawl.crawler.fetching.responses import PAGE_TYPES, media_type_of
from blogtrawl.crawler.fetching.spool import LARGE_BYTES
from blogtrawl.storage.records import Document, Fate, UserError

COMMAND = (sys.executable, "-P", "-m", "blogtrawl.crawler.analysis.process")
JOB_SECONDS = 30.0
SETUP_SECONDS = 120.0
TRIES = 2
SETUP_TRIES = 5
BYTES_PER_PROCESS = 4_000_000  # of ordinary pages that await it, and as much again of large ones
LONG_LISTING_BYTES = 2_000_000  # unpacked: about 20,000 links, which take a second to score
FIRST_PROCESSES = 2
BUSY_SHARE = 0.75  # of the time, above which the pool grows by half
GROWTH_SECONDS = 1.0  # between such decisions
SPILL_AT = 20  # how much longer its own process's queue must be before a host's page goes to another

_ENVIRONMENT = {
    **ONE_THREAD,
    # Or glibc gives each page's tree back to the system, and faults it in again for the next.
    "MALLOC_TRIM_THRESHOLD_": "16000000",
    "MALLOC_MMAP_THRESHOLD_": "2000000",
}

log = logging.getLogger(__name__)
_decode = msgspec.msgpack.Decoder(Answers).decode


def is_long_listing(response: Document) -> bool:
    body = response.body
    size = int.from_bytes(body[-4:], "little") if body.startswith(b"\x1f\x8b") else len(body)  # RFC 1952, 2.3.1
    return size > LONG_LISTING_BYTES and (media_type_of(response) not in PAGE_TYPES or b"<urlset" in body[:2048])


@dataclass(slots=True)
class _Pending:
    message: bytes
    answer: asyncio.Future[Analysis] | None  # None for a setup
    deaths: int = 0

    @property
    def is_large(self) -> bool:
        return len(self.message) > LARGE_BYTES


class _Process:
    def __init__(self, setup: Setup, batch_size: int = BATCH_SIZE) -> None:
        self.pending: deque[_Pending] = deque()
        self.pending_bytes: Counter[bool] = Counter()  # by `is_large`
        self.busy_seconds = 0.0
        self._setup = msgspec.structs.replace(setup, batch_size=batch_size)
        self._child: asyncio.subprocess.Process | None = None
        self._answered_at = now()
        self._failed_setups = 0
        self.task = asyncio.create_task(self._keep_running())

    def send(self, pending: _Pending) -> None:
        if not self.pending:
            self._answered_at = now()
        self.pending.append(pending)
        self.pending_bytes[pending.is_large] += len(pending.message)
        if self._child and self._child.stdin and not self._child.stdin.is_closing():
            self._child.stdin.write(pending.message)

    def _take_oldest(self) -> _Pending:
        oldest = self.pending.popleft()
        self.pending_bytes[oldest.is_large] -= len(oldest.message)
        return oldest

    def set_up(self, setup: Setup) -> None:
        self._setup = msgspec.structs.replace(setup, batch_size=self._setup.batch_size)
        self.send(_Pending(framed(self._setup), None))

    def kill_if_hung(self) -> None:
        if self.pending and now() - self._answered_at > (JOB_SECONDS if self.pending[0].answer else SETUP_SECONDS):
            self._kill()

    def _kill(self) -> None:
        if self._child and self._child.returncode is None:
            self._child.kill()

    async def _keep_running(self) -> None:
        while True:
            child = await _spawn()
            jobs = [pending for pending in self.pending if pending.answer]
            self._child, self.pending, self.pending_bytes = child, deque(), Counter()
            if any(job.deaths for job in jobs):  # one at a time, to find the page that is to blame
                self.send(_Pending(framed(msgspec.structs.replace(self._setup, batch_size=1)), None))
                for job in jobs:
                    self.send(job)
                jobs = []
            for pending in (_Pending(framed(self._setup), None), *jobs):
                self.send(pending)
            try:
                await self._read_answers(child)
            except (asyncio.IncompleteReadError, ConnectionError):
                self._blame()
            finally:
                self._kill()
                self._child = None
                await child.wait()

    async def _read_answers(self, child: asyncio.subprocess.Process) -> None:
        assert child.stdout
        while True:
            (size,) = LENGTH.unpack(await child.stdout.readexactly(LENGTH.size))
            answers = _decode(await child.stdout.readexactly(size))
            self.busy_seconds += answers.seconds
            for analysis in answers.analyses:
                answer = self._take_oldest().answer
                if answer is None and analysis.detail:
                    raise UserError(f"The models cannot be loaded: {analysis.detail}")
                if answer and not answer.done():
                    answer.set_result(analysis)
            self._answered_at, self._failed_setups = now(), 0

    def _blame(self) -> None:
        log.warning("An analysis process ended; starting another.")
        if not self.pending:
            return
        suspect = self.pending[0]
        suspect.deaths += 1
        if suspect.answer is None:
            self._failed_setups += 1
            if self._failed_setups == SETUP_TRIES:
                raise UserError("The analysis processes fail as they start. See their messages above.")
        elif suspect.deaths == TRIES:
            self._take_oldest()
            if not suspect.answer.done():
                detail = f"reading it ended the analysis process, or took over {JOB_SECONDS:g} s, twice"
                suspect.answer.set_result(Analysis(Fate.UNREADABLE, detail))


async def _spawn() -> asyncio.subprocess.Process:
    return await asyncio.create_subprocess_exec(
        *COMMAND,
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        env=os.environ | _ENVIRONMENT,
        limit=1 << 20,
    )


class AnalysisPool:
    def __init__(self, setup: Setup) -> None:
        self.most = setup.settings.processes or core_count()
        self._setup = setup
        self._for_pages = [_Process(setup) for _ in range(min(self.most, FIRST_PROCESSES))]
        self._sized_at = now()
        self._for_long_listings: list[_Process] = []  # one, started when needed, so that no page waits behind them

    @property
    def size(self) -> int:
        return len(self._for_pages)

    @property
    def _processes(self) -> list[_Process]:
        return self._for_pages + self._for_long_listings

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        for process in self._processes:
            process.task.cancel()
        await asyncio.gather(*(process.task for process in self._processes), return_exceptions=True)

    @property
    def backlog(self) -> int:
        return sum(len(process.pending) for process in self._for_pages)

    @property
    def jobs(self) -> int:
        """The backlog without the setups."""
        return sum(pending.answer is not None for process in self._processes for pending in process.pending)

    def has_room(self, for_large: bool) -> bool:
        """For one more body, of any size within its class."""
        size = sum([process.pending_bytes[for_large] for process in self._for_pages])
        if for_large:
            size += sum(process.pending_bytes.total() for process in self._for_long_listings)
        return size < BYTES_PER_PROCESS * self.size

    def analyse(self, job: Job) -> asyncio.Future[Analysis]:
        """Answers must be written in the order in which they come: a later one may lean on an earlier one."""
        answer: asyncio.Future[Analysis] = asyncio.get_running_loop().create_future()
        self._process_for(job).send(_Pending(framed(job), answer))
        return answer

    def _process_for(self, job: Job) -> _Process:
        if job.is_live and is_long_listing(job.document):
            if not self._for_long_listings:
                self._for_long_listings.append(_Process(self._setup, batch_size=1))
            return self._for_long_listings[0]
        own = self._for_pages[job.url.host_id % self.size]
        idlest = min(self._for_pages, key=lambda process: len(process.pending))
        spills = len(own.pending) - len(idlest.pending) > (0 if len(job.document.body) > LARGE_BYTES else SPILL_AT)
        return idlest if spills else own

    def set_up(self, setup: Setup) -> None:
        self._setup = setup
        for process in self._processes:
            process.set_up(setup)

    def check(self) -> None:
        """Call about once a second. Raises what has stopped a process for good."""
        for process in self._processes:
            if process.task.done():
                process.task.result()
            process.kill_if_hung()
        if now() - self._sized_at >= GROWTH_SECONDS:
            self._grow_if_busy()

    def _grow_if_busy(self) -> None:
        busy = sum(process.busy_seconds for process in self._for_pages) / (now() - self._sized_at)
        if busy > BUSY_SHARE * self.size:
            more = min(self.most - self.size, math.ceil(self.size / 2))
            self._for_pages += [_Process(self._setup) for _ in range(more)]
        self._sized_at = now()
        for process in self._for_pages:
            process.busy_seconds = 0.0
