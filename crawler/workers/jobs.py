"""The worker's jobs, and the loop that gives each a turn.

A job is a module. The crawl imports it to ask `is_due`, so it imports whatever is heavy inside `step`.
"""

from collections.abc import Callable
from typing import Protocol

from blogtrawl.crawler.folder.control import see_queue_applied
from blogtrawl.crawler.workers.links import schedule as link_schedule
from blogtrawl.crawler.workers.links import shard_reranking
from blogtrawl.crawler.workers.pages import relabelling, schedule
from blogtrawl.storage.folder import Folder

Progress = Callable[[str], None]


class WorkerJob(Protocol):
    def is_due(self, folder: Folder) -> bool:
        """Whether a step is waiting. It costs a query or two."""

    def step(self, folder: Folder, progress: Progress) -> None:
        """Do a bounded piece of work and commit it with its cursor: the process may be killed at any moment."""


JOBS: tuple[WorkerJob, ...] = (schedule, relabelling, link_schedule)
SHARD_JOBS: tuple[WorkerJob, ...] = (relabelling, shard_reranking)  # a cluster trains only in the head's folder


def _jobs_of(folder: Folder) -> tuple[WorkerJob, ...]:
    return SHARD_JOBS if folder.shard_file.exists() else JOBS


def has_work(folder: Folder) -> bool:
    return any(job.is_due(folder) for job in _jobs_of(folder))


def work_until_done(folder: Folder, progress: Progress, after_step: Callable[[], None] = lambda: None) -> None:
    """Give the jobs one step each in turn, so that none starves another. The caller holds the worker's lock."""
    while has_work(folder):
        for job in _jobs_of(folder):
            if job.is_due(folder):
                job.step(folder, progress)
                after_step()
        see_queue_applied(folder)  # with no crawl running, nobody else would
