"""The one way into the frontier, and the ways back in for URLs that had a fate."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from blogtrawl.crawler.base.clock import now
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.fetching.responses import MAX_HOPS
from blogtrawl.crawler.frontier import candidates
from blogtrawl.crawler.frontier.bounds import FATES_BY_SETTING, Bounds
from blogtrawl.crawler.frontier.ownership import Ownership
from blogtrawl.crawler.frontier.window import Window
from blogtrawl.models.formats.records import resolve
from blogtrawl.models.formats.replays import original_of
from blogtrawl.models.urls.sites import host_of, scope_of, site_of
from blogtrawl.storage.ids import name_id, url_id
from blogtrawl.storage.records import Fate
from blogtrawl.storage.rows import Again, UrlRow
from blogtrawl.storage.writing.database import Database
from blogtrawl.storage.writing.frontier import feeds, hosts, reopening, urls
from blogtrawl.storage.writing.frontier import seeds as seed_rows
from blogtrawl.storage.writing.frontier.seeds import SeedRow

SLICE_LINKS = 500
SLICES_AT_ONCE = 8

# Another way to the same URL may be shorter, or free of stale pages.
_DEPENDS_ON_THE_WAY = (Fate.TOO_DEEP, Fate.TRAP, Fate.NOT_NEEDED)
_OVERRULED_BY_A_SEED = (*FATES_BY_SETTING.values(), Fate.TRAP, Fate.FRUITLESS, Fate.NOT_HTML)
_SEEDS_AT_ONCE = 10_000


class Redirect(NamedTuple):
    origin: UrlRow
    target: UrlRow
    has_cookies: bool


class Frontier:
    def __init__(self, db: Database, settings: Settings, bounds: Bounds, window: Window) -> None:
        self.bounds = bounds
        self.window = window
        self.ownership = Ownership()
        self.typed_hosts: set[str] = set()  # the user named them, so they may have private addresses
        self.has_slices = True
        self._db = db
        self._is_wayback = settings.wayback

    @classmethod
    async def open(cls, db: Database, settings: Settings, capacity: int = 0, last_run_at: float = 0.0) -> "Frontier":
        frontier = cls(db, settings, await Bounds.load(db, settings), Window(db, settings, capacity, last_run_at))
        if not settings.allow_private:
            frontier.typed_hosts.update(await seed_rows.typed_hosts(db))
        await hosts.take_back_leases(db, now())
        return frontier

    async def admit(self, found: Iterable[UrlRow], reconsidered: Sequence[Fate] = _DEPENDS_ON_THE_WAY) -> list[UrlRow]:
        """Give each URL that is new a fate: it waits, or the reason why not is recorded. Returns those that wait."""
        best: dict[int, UrlRow] = {}
        for row in await self.ownership.keep(self._db, list(found)):
            if (rival := best.setdefault(row.id, row)) is not row:
                if (row.fate is not Fate.WAITING, row.depth) < (rival.fate is not Fate.WAITING, rival.depth):
                    best[row.id] = row
                best[row.id].score = max(row.score, rival.score)
                best[row.id].feed_of = rival.feed_of or row.feed_of
        if not best:
            return []
        unknown = await urls.unknown(self._db, best, reconsidered)
        new = [row for row in best.values() if row.id in unknown]
        for row in new:
            if row.fate is Fate.WAITING:
                row.fate = self.bounds.refusal(row) or row.fate
        await urls.add(self._db, new)
        known = [row for row in best.values() if row.id not in unknown]
        await urls.improve(self._db, known)
        await self.reopen_feeds(await feeds.note_pointers(self._db, known))
        waiting = [row for row in new if row.fate is Fate.WAITING]
        await self.window.take_in(waiting)
        return waiting

    async def ask_anew(self, row: UrlRow) -> bool:
        """Whatever became of it before. False if the crawl may not ask for it."""
        if row.fate is not Fate.WAITING or self.bounds.refusal(row):
            await self.admit([row])
            return False
        await self.admit([row], [fate for fate in Fate if fate is not Fate.WAITING])
        return True

    async def hasten(self, rows: Sequence[UrlRow]) -> None:
        """Those that are new or wait take these scores, also where their host holds them already."""
        await self.admit(rows)
        self.window.lease_anew({row.host_id for row in rows})

    async def first_slice(self, page: UrlRow, links: list[UrlRow]) -> list[UrlRow]:
        """The links to admit now. The rest of a long list are stored in slices, so that no step takes long."""
        if len(links) <= SLICE_LINKS:
            return links
        slices = [links[start : start + SLICE_LINKS] for start in range(SLICE_LINKS, len(links), SLICE_LINKS)]
        await urls.add_slices(self._db, name_id(site_of(page.url)), slices)
        self.has_slices = True
        return links[:SLICE_LINKS]

    async def admit_slices(self) -> None:
        if self.has_slices:
            slices = await urls.take_slices(self._db, SLICES_AT_ONCE)
            self.has_slices = len(slices) == SLICES_AT_ONCE
            await self.admit(link for links in slices for link in links)

    async def add_seeds(self, seeds: Sequence[str], typed: bool = True) -> None:
        """Seeds that the crawl has had before change nothing. `typed` is false for a list that came from the web."""
        if self._is_wayback:  # a dead blog is often known by its address in the archive
            seeds = [resolve(original_of(url) or url, url) or url for url in seeds]
        seeds = await self.ownership.keep_seeds(self._db, seeds, typed)
        is_under_way = await urls.has_any(self._db)
        for start in range(0, len(seeds), _SEEDS_AT_ONCE):
            new = await seed_rows.unknown(self._db, dict.fromkeys(seeds[start : start + _SEEDS_AT_ONCE]), typed)
            rows = [SeedRow(url, name_id(site_of(url)), scope_of(url), host_of(url) if typed else None) for url in new]
            await seed_rows.save(self._db, rows)
            self.bounds.scopes.update(row.scope for row in rows)
            self.typed_hosts.update(row.host for row in rows if row.host)
            await self.admit(map(candidates.seed, new), _OVERRULED_BY_A_SEED)
            if is_under_way:
                await self.reopen_hosts({host_of(url) for url in new}, (Fate.OUT_OF_SCOPE, Fate.PRIVATE_ADDRESS))

    async def fetch_again(self, seeds: Sequence[str]) -> None:
        """Whatever became of them, and of the URLs that they redirect to. With no host in memory."""
        seeds = [url for url in seeds if not self.bounds.refusal(candidates.seed(url))]
        url_ids = {url_id(url) for url in seeds}
        for _ in range(MAX_HOPS):
            targets = await urls.redirect_targets(self._db, url_ids)
            await self._start_afresh(await reopening.by_id(self._db, url_ids, Again.REFRESH))
            url_ids = {url_id(url) for url in targets.values()}
        await hosts.give_fresh_start(self._db, {name_id(host_of(url)) for url in seeds})

    async def retry(self) -> None:
        """All that may have been passing. With no host in memory."""
        await self._start_afresh(await reopening.all_that_may_pass(self._db))
        await hosts.wake_failing_hosts(self._db)

    async def reopen(self, fates: Iterable[Fate]) -> None:
        await self.window.requeue(await reopening.by_fate(self._db, fates))

    async def reopen_feeds(self, url_ids: Sequence[int]) -> None:
        """URLs that were settled before a site pointed to them as its feed."""
        if url_ids:
            await self.window.requeue(
                await reopening.by_id(self._db, await feeds.worth_asking_again(self._db, url_ids))
            )

    async def reopen_due_retries(self) -> None:
        await self.window.requeue(await reopening.due_retries(self._db, now()))

    async def follow_up(self, redirects: Sequence[Redirect]) -> None:
        """A redirect to a URL that has itself redirected either needs its cookies to get further, or may be a loop."""
        leads_on = await urls.redirect_targets(self._db, (redirect.target.id for redirect in redirects))
        for origin, target, has_cookies in redirects:
            if target.id not in leads_on:
                continue
            if has_cookies:
                await self.window.requeue(await reopening.redirect_target(self._db, target))
            elif await self._leads_to(leads_on[target.id], origin.url):
                await urls.give_fate(self._db, origin.id, Fate.TOO_MANY_REDIRECTS, f"a loop through {target.url}")

    async def _leads_to(self, url: str | None, end: str) -> bool:
        for _ in range(MAX_HOPS):
            if url is None or url == end:
                break
            url = (await urls.redirect_targets(self._db, [url_id(url)])).get(url_id(url))
        return url == end

    async def _start_afresh(self, reopened: reopening.Reopened) -> None:
        await hosts.give_fresh_start(self._db, (host_id for host_id, _ in reopened))
        await self.window.requeue(reopened)

    async def reopen_hosts(self, names: set[str], fates: Sequence[Fate]) -> None:
        spellings = {prefix + name.removeprefix("www.") for name in names for prefix in ("", "www.")}
        await self.window.requeue(await reopening.of_hosts(self._db, spellings, fates))
