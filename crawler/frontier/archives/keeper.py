"""Leading each blog through the series of requests that read its archive, one at a time.

    sampling -> posts -> changes -> (roll) -> comments -> done, and from done to changes again under `--follow`

A few of the blog's own pages come first. If an interface fails, the next one takes over, and after the last the pages
do. A blog's stage commits with the answer that changed it, and its request waits in the frontier like any URL.
"""

import time
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import msgspec
from msgspec import Struct

from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.frontier import candidates
from blogtrawl.crawler.frontier.archives import trust
from blogtrawl.crawler.frontier.following import Follower
from blogtrawl.crawler.frontier.frontier import Frontier
from blogtrawl.crawler.frontier.hosts.host import Host
from blogtrawl.models.urls.normalise import fold, with_parameter
from blogtrawl.models.urls.sites import site_of
from blogtrawl.storage.export.records import iso_time
from blogtrawl.storage.ids import name_id, url_id
from blogtrawl.storage.records import Batch, Fate, Interface
from blogtrawl.storage.rows import ArchiveRow, ArchiveStage, PackedPage, UrlRow
from blogtrawl.storage.writing.database import Database
from blogtrawl.storage.writing.frontier import archives

SAMPLE_POSTS = 3
CLOCK_SLACK = 600.0  # seconds, between a server's clock and ours
REPEATS = 2  # answers in a row that may bring nothing new: a first page that repeats, or one shifted by new posts

_UNDECIDED = (Fate.WAITING, Fate.RETRYING)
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
    interfaces: list[Interface] = []  # the one in use, and then those left to try
    marks: str | None = None  # of the posts so far
    awaited: str | None = None
    began_at: float = 0.0  # of the series under way
    read_at: float = 0.0  # what was edited before then is known
    last_comment: str = ""
    next_comment: str = ""  # which takes its place when the series is through
    repeats: int = 0
    digest: int = 0  # of the last answer's items


class ArchiveKeeper:
    def __init__(self, db: Database, settings: Settings, frontier: Frontier, follower: Follower) -> None:
        self.db, self.settings, self.frontier, self.follower = db, settings, frontier, follower

    async def take(self, arrivals: Sequence[Arrival]) -> None:
        if self.settings.max_pages_per_site:  # which a whole archive would pass
            return
        by_site: dict[int, list[Arrival]] = defaultdict(list)
        for each in arrivals:
            by_site[each.page.site.id if each.page else name_id(site_of(each.url.url))].append(each)
        rows = {row.site_id: row for row in await archives.load(self.db, by_site)}
        changed = []
        for site_id, group in by_site.items():
            is_blog = any(each.page and each.page.row.kind for each in group)
            if site_id in rows or (is_blog and (self.settings.entries_only or any(each.interfaces for each in group))):
                archive = _Archive(self, rows.get(site_id) or ArchiveRow(site_id), group[0])
                if (row := await archive.take(group)) != rows.get(site_id):
                    changed.append(row)
        await archives.save(self.db, changed)


class _Archive:
    def __init__(self, keeper: ArchiveKeeper, row: ArchiveRow, parent: Arrival) -> None:
        self._keeper, self._db, self._settings = keeper, keeper.db, keeper.settings
        self._row = msgspec.structs.replace(row)
        self._progress = msgspec.json.decode(row.progress, type=SeriesState)
        self._parent = parent

    async def take(self, arrivals: list[Arrival]) -> ArchiveRow:
        row, progress = self._row, self._progress
        if self._settings.entries_only:  # an index's entries need their pages, whatever else holds
            lists = [each.page.row.id for each in arrivals if each.page and each.page.row.kind == "index"]
            await archives.note_listed(self._db, lists, time.time())
        if row.stage is not ArchiveStage.REFUSED:
            await self._weigh([each for each in arrivals if each.page])
        for each in arrivals:
            if row.stage is ArchiveStage.SAMPLING and not progress.interfaces:
                progress.interfaces = each.interfaces
            elif each.url.url == progress.awaited and each.url.fate not in _UNDECIDED:
                await self._go_on(each)
            elif row.stage is ArchiveStage.DONE and each.url.has_page and self._is_visit_due():
                await self._begin(ArchiveStage.CHANGES)
        if row.stage is ArchiveStage.SAMPLING and await archives.posts_of(self._db, row.site_id) >= SAMPLE_POSTS:
            await archives.note_feeds(self._db, row.site_id, time.time())
            await self._begin(ArchiveStage.POSTS)
            await self._judge()
        row.progress = msgspec.json.encode(progress).decode()
        return row

    def _is_visit_due(self) -> bool:
        return self._settings.follow and time.time() - self._progress.began_at > self._settings.follow_every / 2

    # What the blog's pages and lists say of each other

    async def _weigh(self, arrivals: list[Arrival]) -> None:
        pages = [each.page.row for each in arrivals if each.page]
        posts = [page for page in pages if page.kind == "post"]
        for post in posts:
            self._progress.marks = self._progress.marks or trust.marks_of(post)
            if post.noindex or trust.marks_of(post) != self._progress.marks:
                return await self._refuse("some of its posts have marks of their own, such as noindex")
        if self._row.stage is ArchiveStage.SAMPLING:
            if self._settings.entries_only:
                for feed in [each for each in arrivals if each.page and each.page.row.is_feed][:1]:
                    await self._ask_for_witnesses(feed)
            return None
        for each in arrivals:
            refusals = (self._keeper.frontier.bounds.refusal(link) for link in each.found if each.batch)
            if each.batch and any(
                fate in _BY_SETTINGS
                for link, fate in zip(each.found, refusals, strict=True)
                if link.host_id == each.url.host_id and not link.feed_of
            ):
                return await self._refuse("the crawl's settings leave some of its posts out")
        feeds = [page.id for page in pages if page.is_feed]
        await archives.note_listed(self._db, feeds, time.time())
        if feeds or (posts and await archives.samples(self._db, self._row.site_id, [post.id for post in posts])):
            await self._judge([page.id for page in posts] if self._row.is_proven and not feeds else None)
        return None

    async def _judge(self, page_ids: list[int] | None = None) -> None:
        """By these pages, or by all."""
        row = self._row
        samples = await archives.samples(self._db, row.site_id, page_ids)
        if objection := trust.objection(samples):
            await self._refuse(objection)
        elif page_ids is None:
            ways = trust.proven_ways(samples)
            row.is_proven = ways >= {sample.way for sample in samples} != set()
            if self._settings.entries_only or self._progress.interfaces:
                await archives.deliver(self._db, row.site_id, ways)

    async def _refuse(self, reason: str) -> None:
        self._row.stage, self._row.reason, self._progress = ArchiveStage.REFUSED, reason, SeriesState()
        self._parent.host.yields.needs.has_archive = False
        await archives.take_back(self._db, self._row.site_id)
        await self._keeper.frontier.reopen_hosts({self._parent.host.name}, [Fate.NOT_NEEDED])

    # The series

    async def _begin(self, stage: ArchiveStage) -> None:
        """The stage, or the first after it that the interface has."""
        progress = self._progress
        interface = next(iter(progress.interfaces), None)
        url = getattr(interface, stage, None)
        if interface and url and stage is ArchiveStage.COMMENTS and progress.last_comment and interface.since:
            url = with_parameter(url, interface.since, progress.last_comment)
        self._row.stage, progress.awaited, progress.repeats, progress.digest = stage, None, 0, 0
        if stage is not ArchiveStage.COMMENTS:
            progress.began_at = time.time()
        if url:
            await self._ask(url)
        elif interface and stage in (ArchiveStage.CHANGES, ArchiveStage.ROLL):
            await self._begin(ArchiveStage.COMMENTS)
        else:
            self._row.stage = ArchiveStage.DONE

    async def _ask(self, url: str) -> None:
        self._progress.awaited = url
        row = candidates.in_bulk(url, self._parent.url, is_trial=not self._progress.digest)
        if not await self._keeper.frontier.ask_anew(row):
            await self._fail()

    async def _go_on(self, answer: Arrival) -> None:
        progress, batch, target = self._progress, answer.batch, answer.url.detail
        if (
            answer.url.fate is Fate.REDIRECTED
            and target
            and not progress.repeats
            and site_of(target) == site_of(answer.url.url)
        ):
            progress.repeats = 1
            return await self._ask(target)
        if batch is None:  # a feed's last page is followed by a 404
            is_end = answer.url.fate is Fate.NOT_FOUND and progress.digest and self._row.total is None
            return await (self._finish() if is_end else self._fail())
        await self._take_batch(answer, batch)
        progress.repeats = progress.repeats + 1 if batch.digest == progress.digest else 0
        progress.digest = batch.digest
        is_known = self._row.stage is ArchiveStage.CHANGES and min(batch.stamps, default="") < self._known_until()
        if progress.repeats >= REPEATS or (self._row.stage is ArchiveStage.POSTS and batch.is_cut):
            return await self._fail()
        return await (self._ask(batch.next) if batch.next and not is_known else self._finish())

    def _known_until(self) -> str:
        return iso_time(self._progress.read_at - CLOCK_SLACK)

    async def _take_batch(self, answer: Arrival, batch: Batch) -> None:
        row, progress = self._row, self._progress
        if row.stage is ArchiveStage.COMMENTS:
            progress.next_comment = max([progress.next_comment, *batch.stamps])
            return
        row.total = row.total if batch.total is None else batch.total
        posts = [url_id(fold(url)) for url in batch.posts]
        locked = [url_id(fold(url)) for url in batch.locked]
        await archives.note_roll(self._db, posts, time.time())
        await archives.mark_locked(self._db, locked)
        if row.stage is ArchiveStage.CHANGES:
            edits = [(post, _unix(stamp)) for post, stamp in zip(posts, batch.stamps, strict=True) if stamp]
            await self._keeper.follower.refresh(await archives.pages_older_than(self._db, edits))
        elif row.stage is ArchiveStage.POSTS and not (progress.digest or row.is_proven):
            await self._ask_for_witnesses(answer)

    async def _ask_for_witnesses(self, answer: Arrival) -> None:
        """The pages of a few posts that it gives in full, which show whether it may be trusted with the others."""
        whole = {entry.id for entry in answer.page.entries if entry.complete} if answer.page else set()
        links = [link for link in answer.found if url_id(fold(link.url)) in whole]
        await self._keeper.frontier.hasten(
            [candidates.in_bulk(link.url, answer.url) for link in links[-trust.WITNESSES :]]
        )

    async def _finish(self) -> None:
        """The series has come to its end."""
        row, progress = self._row, self._progress
        match row.stage:
            case ArchiveStage.POSTS:
                progress.read_at = progress.began_at
                self._parent.host.yields.needs.has_archive = row.is_proven and "/" not in site_of(self._parent.url.url)
                await self._begin(ArchiveStage.CHANGES)
            case ArchiveStage.CHANGES:
                progress.read_at = progress.began_at
                lacks_some = row.total is not None and row.total < await archives.count_from_api(self._db, row.site_id)
                await self._begin(ArchiveStage.ROLL if lacks_some else ArchiveStage.COMMENTS)
            case ArchiveStage.ROLL:
                deleted = await archives.mark_deleted(self._db, row.site_id, progress.began_at)
                pages = await archives.pages_older_than(self._db, [(post, time.time()) for post in deleted])
                await self._keeper.follower.check_missing(pages)
                await self._begin(ArchiveStage.COMMENTS)
            case _:
                progress.last_comment = progress.next_comment
                row.stage, progress.awaited = ArchiveStage.DONE, None

    async def _fail(self) -> None:
        """What an interface has given stays."""
        if self._row.stage is ArchiveStage.POSTS:
            self._progress.interfaces, self._row.total = self._progress.interfaces[1:], None
            await self._begin(ArchiveStage.POSTS)
        elif self._row.stage is ArchiveStage.COMMENTS:
            self._row.stage, self._progress.awaited = ArchiveStage.DONE, None
        else:
            await self._begin(ArchiveStage.COMMENTS)


def _unix(stamp: str) -> float:
    return datetime.fromisoformat(stamp).timestamp()
