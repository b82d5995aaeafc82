"""What the driver knows of each shard. It is kept in the head's folder, so that the driver can die and come back."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing

import msgspec
from msgspec import Struct, field

from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.cluster.driver.grants import Claim, divide
from blogtrawl.crawler.cluster.messages import Grant, Report
from blogtrawl.crawler.cluster.plan import Plan
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.stored import read_meta
from blogtrawl.storage.queries.totals import pages_in, usable_posts_in
from blogtrawl.storage.shards.sample import SampleCursor

KEY = "shards"  # in `meta`


class ShardState(Struct):
    generation: int
    node: str | None = None
    report: Report | None = None  # the last; None for a shard that has never answered, and so has crawled nothing
    held: Grant = Grant()  # the report's, or what it has been granted since
    away: str | None = None  # why the last call failed
    sampled: SampleCursor = field(default_factory=SampleCursor)

    @property
    def counts(self) -> dict[str, int]:
        return self.report.counts if self.report else {}

    @property
    def problem(self) -> str | None:
        return self.away or (self.report.failure if self.report else None)

    @property
    def is_idle(self) -> bool:
        return bool(self.report and self.report.checkpoint and self.report.checkpoint.is_idle)

    @property
    def has_work(self) -> bool:
        return bool(self.report and self.report.checkpoint) and not (self.problem or self.is_idle)


def read_states(folder: Folder, plan: Plan) -> list[ShardState]:
    with closing(folder.read()) as stored:
        saved = read_meta(stored).get(KEY)
    states = msgspec.json.decode(saved, type=list[ShardState], strict=False) if saved else []
    return [
        states[shard] if states and states[shard].generation == generation else ShardState(generation)
        for shard, generation in enumerate(plan.generations)
    ]


def total_counts(states: Sequence[ShardState]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for state in states:
        totals.update(state.counts)
    return totals


def are_all_held(states: Sequence[ShardState]) -> bool:
    """Whether every shard that has work has paused itself, as for a low disk."""
    held = [state.report.is_held for state in states if state.report and state.has_work]
    return bool(held) and all(held)


def has_nothing_left(states: Sequence[ShardState], journal_seq: int) -> bool:
    """Every shard was idle at a commit, with all commands applied and all parcels that the others had sent received.

    Only a parcel wakes an idle shard, and the first to do so would show here as sent and not received. So the commits
    need not be of the same moment.
    """
    checkpoints = []
    for state in states:
        report = state.report
        if state.away or not (report and report.checkpoint and state.is_idle and report.journal_seq >= journal_seq):
            return False
        checkpoints.append(report.checkpoint)
    return all(
        checkpoints[receiver].received[sender] >= number
        for sender, checkpoint in enumerate(checkpoints)
        for receiver, number in enumerate(checkpoint.sent)
    )


def next_grants(states: Sequence[ShardState], settings: Settings) -> list[Grant]:
    def shares(budget: int | None, used: list[int], held: list[int | None]) -> Sequence[int | None]:
        if budget is None:
            return [None] * len(states)
        has_work = [state.has_work for state in states]
        most = [max(count, grant or 0) for count, grant in zip(used, held, strict=True)]
        return divide(budget, list(map(Claim, used, most, has_work)))

    pages = [pages_in(state.counts) for state in states]
    posts = [usable_posts_in(state.counts, settings.lang) for state in states]
    return list(
        map(
            Grant,
            shares(settings.max_pages, pages, [state.held.pages for state in states]),
            shares(settings.until_posts, posts, [state.held.posts for state in states]),
        )
    )
