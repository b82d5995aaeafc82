"""Leading each blog through the series of requests that read its archive, one at a time.

    sampling -> posts -> changes -> (roll) -> comments -> done, and from done to changes again under `--follow`

A few of the blog's own pages come first. If an interface fails, the next one takes over, and after the last the pages
do. A blog's stage commits with the answer that changed it, and its request waits in the frontier like any URL.
"""

import math
import time
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import msgspec
from msgspec import Struct, field

from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.frontier import candidates
from blogtrawl.crawler.frontier.archives import trust
from blogtrawl.crawler.frontier.archives.needs import DELIVERED
from blogtrawl.crawler.frontier.following import CYCLE, MOST_CHECKED, Follower
from blogtrawl.crawler.frontier.frontier import Frontier
from blogtrawl.crawler.frontier.hosts.host import Host
from blogtrawl.models.formats.feeds.paging import step_back
from blogtrawl.models.urls.normalise import fold, with_parameter
from blogtrawl.models.urls.sites import host_of, site_of
from blogtrawl.storage.export.records import iso_time
from blogtrawl.storage.ids import name_id, url_id
from blogtrawl.storage.queries.totals import pages_in
from blogtrawl.storage.records import Batch, Fate, Interface
from blogtrawl.storage.rows import Again, ArchiveRow, ArchiveStage, PackedPage, UrlRow
from blogtrawl.storage.writing.database import Database
from blogtrawl.storage.writing.frontier import archives

SAMPLE_POSTS = 3
CLOCK_SLACK = 600.0  # seconds, between a server's clock and ours
REPEATS = 2  # answers in a row that may bring nothing new: a first page that repeats, or one shifted by new posts

_FIRST_COUNT = 8  # answers
_WITNESSES_KEPT = 20
_HOSTS_KEPT = 20
_UNDECIDED = (Fate.WAITING, Fate.RETRYING)
_ABSENT = (Fate.NOT_FOUND, Fate.LOCKED)
_BY_SETTINGS = (Fate.EXCLUDED, Fate.TOO_DEEP)


class Arrival(NamedTuple):
    """What came of a URL."""

    url: UrlRow
    host: Host
    page: PackedPage | None
    found: list[UrlRow]
    interfaces: list[Interface]
    batch: Batch | None


class SeriesState(Struct, omit_defaults=True):
    """The one under way."""

    awaited: str | None = None
    is_put_off: bool = False  # until the budgets have room for `awaited`
    is_second_try: bool = False
    way: str | None = None  # as in `listed_posts`
    answers: int = 0
    items: int = 0
    is_short: bool = False  # the last answer had fewer items than most
    repeats: int = 0
    digest: int = 0  # of the last answer's items
    next_comment: str = ""


class ArchiveState(Struct, omit_defaults=True):
    interfaces: list[Interface] = []  # the one in use, and then those left to try
    series: SeriesState = field(default_factory=SeriesState)
    began_at: float = 0.0  # of the latest series of posts
    read_at: float = 0.0  # what was edited before then is known
    last_comment: str = ""
    whole_by: str | None = None  # the way that has listed all its posts
    marks: str | None = None  # of the posts so far
    hosts: list[str] = []  # of those posts
    witnesses: list[int] = []  # the latest
    proven: set[str] = set()  # the ways that have agreed with them


class ArchiveKeeper:
    def __init__(self, db: Database, settings: Settings, frontier: Frontier, follower: Follower) -> None:
        self.db, self.settings, self.frontier, self.follower = db, settings, frontier, follower

    async def take(self, arrivals: Sequence[Arrival]) -> None:
        by_site: dict[int, list[Arrival]] = defaultdict(list)
        for each in arrivals:
            by_site[each.page.site.id if each.page else name_id(site_of(each.url.url))].append(each)
        rows = {row.site_id: row for row in await archives.load(self.db, by_site)}
        changed = []
        for site_id, group in by_site.items():
            is_blog = any(each.page and each.page.row.kind for each in group)
            if site_id in rows or (is_blog and (self.settings.entries_only or any(each.interfaces for each in group))):
                archive = _Archive(self, rows.get(site_id) or ArchiveRow(site_id), group)
                if (row := await archive.take()) != rows.get(site_id):
                    changed.append(row)
        await archives.save(self.db, changed)


class _Archive:
    def __init__(self, keeper: ArchiveKeeper, row: ArchiveRow, arrivals: list[Arrival]) -> None:
        self._keeper, self._db, self._settings = keeper, keeper.db, keeper.settings
        self._row = msgspec.structs.replace(row)
        self._progress = msgspec.json.decode(row.progress, type=ArchiveState)
        self._arrivals = arrivals
        self._pages = [each.page.row for each in arrivals if each.page]

    async def take(self) -> ArchiveRow:
        row = self._row
        if self._settings.entries_only:  # an index's entries need their pages, whatever else holds
            await archives.note_listed(self._db, [page.id for page in self._pages if page.kind == "index"], time.time())
        if row.stage is not ArchiveStage.REFUSED and (objection := await self._advance()):
            await self._refuse(objection)
        progress = self._progress
        is_whole = progress.whole_by in progress.proven
        for each in self._arrivals:  # a site's other hosts, and a host's other sites, may hold other blogs
            is_own = is_whole and any(host_of(first.posts) == each.host.name for first in progress.interfaces[:1])
            each.host.yields.needs.has_archive = is_own and "/" not in site_of(each.url.url)
        row.is_proven, row.progress = "api" in progress.proven, msgspec.json.encode(progress, order="sorted").decode()
        return row

    async def _advance(self) -> str | None:
        """Returns the reason if only the blog's pages may be used."""
        if objection := self._objection_to_marks() or self._objection_by_settings():
            return objection
        if self._row.stage is ArchiveStage.SAMPLING:
            return await self._sample()
        progress = self._progress
        await archives.note_listed(self._db, [page.id for page in self._pages if page.is_feed], time.time())
        if progress.series.is_put_off and progress.series.awaited:
            await self._ask(progress.series.awaited)
        for each in self._arrivals:
            if each.url.url == progress.series.awaited and each.url.fate not in _UNDECIDED:
                await self._go_on(each)
            elif self._row.stage is ArchiveStage.DONE and each.url.has_page and self._is_visit_due():
                await self._check_unfetched_posts()
                await self._begin(ArchiveStage.CHANGES)
        await self._withdraw_absent_posts()
        return await self._judge([page.id for page in self._pages if page.is_feed or page.kind == "post"])

    async def _sample(self) -> str | None:
        for each in self._arrivals:
            self._progress.interfaces = self._progress.interfaces or each.interfaces
        if self._settings.entries_only:
            for feed in [each for each in self._arrivals if each.page and each.page.row.is_feed][:1]:
                await self._ask_for_witnesses(feed)
        if await archives.posts_of(self._db, self._row.site_id) < SAMPLE_POSTS:
            return None
        feeds = await archives.feeds_of(self._db, self._row.site_id)
        await archives.note_listed(self._db, feeds, time.time())
        if not (objection := await self._judge(feeds)):
            await self._begin(ArchiveStage.POSTS)
        return objection

    def _is_visit_due(self) -> bool:
        return self._settings.follow and time.time() - self._progress.began_at > self._settings.follow_every / 2

    async def _check_unfetched_posts(self) -> None:
        """Where no interface tells of changes, their pages come round as slowly as those that are stored."""
        if not any(interface.changes for interface in self._progress.interfaces[:1]):
            cycles = (time.time() - self._progress.began_at) / (CYCLE * self._settings.follow_every)
            share = math.ceil(cycles * await archives.count_listed(self._db, self._row.site_id))
            for host in self._progress.hosts:
                skipped = await archives.skipped_urls(self._db, host, DELIVERED, min(share, MOST_CHECKED))
                await self._keeper.follower.refresh(skipped)

    async def _withdraw_absent_posts(self) -> None:
        for row in (each.url for each in self._arrivals if each.url.has_page and each.url.fate in _ABSENT):
            post = url_id(fold(row.url))
            if row.again is Again.REFRESH and await archives.is_deleted(self._db, post):  # so the API has said too
                await self._keeper.follower.check_missing([row.id])
            await archives.withdraw(self._db, [post], "locked" if row.fate is Fate.LOCKED else "deleted")

    # What the blog's pages and lists say of each other

    def _objection_to_marks(self) -> str | None:
        progress = self._progress
        for post in (page for page in self._pages if page.kind == "post"):
            if (host := host_of(post.url)) not in progress.hosts:
                progress.hosts = [*progress.hosts[-_HOSTS_KEPT:], host]
            progress.marks = progress.marks or trust.marks_of(post)
            if post.noindex or trust.marks_of(post) != progress.marks:
                return "some of its posts have marks of their own, such as noindex"
        return None

    def _objection_by_settings(self) -> str | None:
        bounds = self._keeper.frontier.bounds
        for each in self._arrivals:
            posts = (link for link in each.found if link.host_id == each.url.host_id and not link.feed_of)
            if each.batch and any(bounds.refusal(link) in _BY_SETTINGS for link in posts):
                return "the crawl's settings leave some of its posts out"
        return None

    async def _judge(self, page_ids: list[int]) -> str | None:
        """By the posts that these pages are or list, along with the latest witnesses."""
        if not page_ids:
            return None
        progress = self._progress
        if fresh := await archives.posts_read_both_ways(self._db, page_ids):
            page_ids = list(dict.fromkeys([*progress.witnesses, *fresh]))
            witnesses, progress.witnesses = await archives.witnesses(self._db, page_ids), page_ids[-_WITNESSES_KEPT:]
            if objection := trust.objection(witnesses):
                return objection
            progress.proven |= trust.proven_ways(witnesses)
        await archives.deliver(self._db, self._row.site_id, progress.proven)
        return None

    async def _refuse(self, reason: str) -> None:
        hosts = {*self._progress.hosts, *(each.host.name for each in self._arrivals)}
        self._row.stage, self._row.reason, self._progress = ArchiveStage.REFUSED, reason, ArchiveState()
        await archives.take_back(self._db, self._row.site_id)
        await self._keeper.frontier.reopen_hosts(hosts, [Fate.NOT_NEEDED])

    async def _ask_for_witnesses(self, answer: Arrival) -> None:
        """The pages of a few posts that it gives in full, which show whether it may be trusted with the others."""
        whole = {entry.id for entry in answer.page.entries if entry.complete} if answer.page else set()
        links = [link for link in answer.found if url_id(fold(link.url)) in whole]
        await self._keeper.frontier.hasten(
            [candidates.in_bulk(link.url, answer.url) for link in links[-trust.WITNESSES :]]
        )

    # The series

    async def _begin(self, stage: ArchiveStage) -> None:
        """The stage, or the first after it that the interface has."""
        progress = self._progress
        interface = next(iter(progress.interfaces), None)
        url = getattr(interface, stage, None)
        if interface and url and stage is ArchiveStage.COMMENTS and progress.last_comment and interface.since:
            url = with_parameter(url, interface.since, progress.last_comment)
        self._row.stage, progress.series = stage, SeriesState()
        if stage in (ArchiveStage.POSTS, ArchiveStage.CHANGES, ArchiveStage.ROLL):
            progress.began_at = time.time()
        if url:
            await self._ask(url)
        elif interface and stage in (ArchiveStage.CHANGES, ArchiveStage.ROLL):
            await self._begin(ArchiveStage.COMMENTS)
        else:
            self._row.stage = ArchiveStage.DONE

    async def _ask(self, url: str) -> None:
        series = self._progress.series
        series.awaited, series.is_put_off = url, not await self._has_room()
        row = candidates.in_bulk(url, self._arrivals[0].url, is_trial=not series.answers or series.is_second_try)
        if not (series.is_put_off or await self._keeper.frontier.ask_anew(row)):
            await self._fail("the crawl's settings leave it out")

    async def _has_room(self) -> bool:
        """Budgets of pages count no answers in bulk, so they bound the posts and comments that are asked for."""
        if self._settings.max_pages_per_site or not self._settings.max_pages:
            return not self._settings.max_pages_per_site
        counts = await self._db.counts()
        taken = max(pages_in(counts) + counts.get("delivered", 0), self._progress.series.items)
        return taken < self._settings.max_pages

    async def _go_on(self, answer: Arrival) -> None:
        row, series, batch = self._row, self._progress.series, answer.batch
        if batch is None:
            return await self._take_failure(answer.url)
        lost = row.total - batch.total if row.total and batch.total and row.stage is not ArchiveStage.COMMENTS else 0
        await self._take_batch(answer, batch)
        series.repeats = series.repeats + 1 if batch.posts and batch.digest == series.digest else 0
        series.digest, series.is_second_try = batch.digest, False
        series.is_short = len(batch.posts) * series.answers < series.items or not batch.posts
        series.answers, series.items = series.answers + 1, series.items + len(batch.posts)
        if series.repeats >= REPEATS or await self._goes_in_circles():
            return await self._fail("it repeats itself")
        if row.stage is ArchiveStage.POSTS and batch.is_cut:
            return await self._fail("it gives only summaries")
        known_until = iso_time(self._progress.read_at - CLOCK_SLACK)
        is_known = row.stage is ArchiveStage.CHANGES and min(batch.stamps, default="") < known_until
        following = step_back(answer.url.url, lost) or batch.next
        return await (self._ask(following) if following and not is_known else self._finish())

    async def _goes_in_circles(self) -> bool:
        """Whether it has taken more answers than the blog has posts. It counts them ever more rarely."""
        answers = self._progress.series.answers
        if self._row.stage is ArchiveStage.COMMENTS or answers < _FIRST_COUNT or answers.bit_count() > 1:
            return False
        return answers > await archives.count_listed(self._db, self._row.site_id)

    async def _take_failure(self, asked: UrlRow) -> None:
        """A feed's last page is followed by a 404. One that passes must not be taken for that."""
        series, target = self._progress.series, asked.detail or ""
        is_missing = asked.fate is Fate.NOT_FOUND and series.answers > 0
        has_moved = asked.fate is Fate.REDIRECTED and site_of(target) == site_of(asked.url)
        if (is_missing or has_moved) and not series.is_second_try:
            series.is_second_try = True
            await self._ask(target if has_moved else asked.url)
        elif is_missing and self._row.stage is ArchiveStage.POSTS and self._row.total is None:
            series.way = series.way if series.is_short else None  # after a full page, the index must tell
            await self._finish()
        else:
            await self._fail(asked.detail or f"its fate is {asked.fate}")

    async def _take_batch(self, answer: Arrival, batch: Batch) -> None:
        row, progress = self._row, self._progress
        if row.stage is ArchiveStage.COMMENTS:
            progress.series.next_comment = max([progress.series.next_comment, *batch.stamps])
            return
        row.total = row.total if batch.total is None else batch.total
        posts = [url_id(fold(url)) for url in batch.posts]
        await archives.note_roll(self._db, posts, time.time())
        await archives.withdraw(self._db, [url_id(fold(url)) for url in batch.locked], "locked")
        edits = [(post, _end_of(stamp)) for post, stamp in zip(posts, batch.stamps, strict=True) if stamp]
        await self._keeper.follower.refresh(await archives.pages_older_than(self._db, edits))
        if row.stage is ArchiveStage.POSTS and not progress.series.answers:
            progress.series.way = "api" if batch.way == "api" else "feed"
            if progress.series.way not in progress.proven:
                await self._ask_for_witnesses(answer)

    async def _finish(self) -> None:
        """The series has come to its end."""
        row, progress = self._row, self._progress
        if row.stage is ArchiveStage.COMMENTS:
            progress.last_comment = max(progress.last_comment, progress.series.next_comment)
            return await self._begin(ArchiveStage.DONE)
        if row.stage is ArchiveStage.ROLL:
            deleted = await archives.unlisted_since(self._db, row.site_id, progress.began_at)
            await archives.withdraw(self._db, deleted, "deleted")
            pages = await archives.pages_older_than(self._db, [(post, time.time()) for post in deleted])
            await self._keeper.follower.check_missing(pages)
            return await self._begin(ArchiveStage.COMMENTS)
        progress.read_at = progress.began_at
        surplus = 0 if row.total is None else await archives.count_listed(self._db, row.site_id, "api") - row.total
        if row.stage is ArchiveStage.POSTS:
            progress.whole_by = progress.series.way if surplus >= 0 else None
            return await self._begin(ArchiveStage.CHANGES)
        return await self._begin(ArchiveStage.ROLL if surplus > 0 else ArchiveStage.COMMENTS)

    async def _fail(self, cause: str) -> None:
        """What an interface has given stays."""
        row, progress = self._row, self._progress
        if row.stage is ArchiveStage.POSTS:
            row.reason = f"{progress.series.awaited} failed: {cause}"
            progress.interfaces, row.total = progress.interfaces[1:], None
            await self._begin(ArchiveStage.POSTS)
        else:
            await self._begin(ArchiveStage.DONE if row.stage is ArchiveStage.COMMENTS else ArchiveStage.COMMENTS)


def _end_of(stamp: str) -> float:
    """Of its second."""
    return datetime.fromisoformat(stamp).timestamp() + 1
