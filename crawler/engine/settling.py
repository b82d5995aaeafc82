"""From a batch of outcomes to the folder and back to the frontier, in the open transaction."""

from collections import Counter, defaultdict

from blogtrawl.crawler.base.clock import now
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.engine.budgets import Budgets
from blogtrawl.crawler.engine.outcomes import Outcome, write_outcomes
from blogtrawl.crawler.frontier.archives import needs
from blogtrawl.crawler.frontier.archives.keeper import ArchiveKeeper, Arrival
from blogtrawl.crawler.frontier.candidates import tdmrep_for
from blogtrawl.crawler.frontier.following import Follower, Revisit
from blogtrawl.crawler.frontier.frontier import Frontier, Redirect
from blogtrawl.crawler.frontier.hosts.host import Host
from blogtrawl.crawler.frontier.sitemaps import sitemaps_to_queue
from blogtrawl.crawler.stores.opt_outs import review
from blogtrawl.models.urls.sites import site_of
from blogtrawl.storage.records import Fate
from blogtrawl.storage.rows import Again, UrlRow
from blogtrawl.storage.writing import deletions
from blogtrawl.storage.writing.database import Database
from blogtrawl.storage.writing.frontier import feeds

SAVE_HOST_EVERY = 32  # requests

_ABSENT = (Fate.NOT_FOUND, Fate.SOFT_NOT_FOUND, Fate.LOCKED)
_FEED_FATES = (Fate.LISTING, Fate.REDIRECTED)
_PAGE_FATES = (Fate.STORED, Fate.DUPLICATE, Fate.NO_RESEMBLANCE)


class Settler:
    def __init__(
        self, db: Database, settings: Settings, frontier: Frontier, follower: Follower, budgets: Budgets
    ) -> None:
        self._db = db
        self._settings = settings
        self._frontier = frontier
        self._follower = follower
        self._budgets = budgets
        self._keeper = ArchiveKeeper(db, settings, frontier, follower)
        self.held_hosts: list[Host] = []  # until the next commit

    async def settle(self, outcomes: list[Outcome]) -> None:
        await write_outcomes(self._db, outcomes)
        await self._take_deletions(
            [outcome for outcome in outcomes if outcome.url.again and outcome.url.fate in _ABSENT]
        )
        counts = await self._db.counts()
        for outcome in outcomes:
            self._release(outcome)
        self._budgets.counts = counts
        if seeds := [url for outcome in outcomes for url in self._seeds_from(outcome)]:
            await self._frontier.add_seeds(seeds, typed=False)
        if self._settings.wayback:  # the archive's lists name all that can be had
            await self._frontier.admit(row for outcome in outcomes for row in outcome.analysis.found)
            return
        if may_be_feeds := [outcome.url for outcome in outcomes if outcome.url.fate in _FEED_FATES]:
            await self._frontier.reopen_feeds(await feeds.pointed_to_meanwhile(self._db, may_be_feeds))
        found = []
        for outcome in outcomes:
            found += await self._frontier.first_slice(outcome.url, outcome.analysis.found)
            found += sitemaps_to_queue(outcome.host, outcome.url, self._settings)
            if outcome.analysis.page and outcome.analysis.page.row.kind:
                found.append(tdmrep_for(outcome.url))
        new = await self._frontier.admit(found)
        await self._follow_up_redirects([outcome for outcome in outcomes if outcome.url.fate is Fate.REDIRECTED])
        if revisited := [outcome for outcome in outcomes if outcome.url.has_page and outcome.analysis.page]:
            await self._take_visits(revisited, new)
        if self._settings.entries_only:
            self._learn_needs(outcomes, new)
        await self._keeper.take([_arrival(outcome) for outcome in outcomes])

    def committed(self) -> None:
        for host in self.held_hosts:
            host.awaits_commit = False
            if host.id in self._frontier.window.hosts:
                self._frontier.window.touch(host)
        self.held_hosts = []

    def _learn_needs(self, outcomes: list[Outcome], new: list[UrlRow]) -> None:
        new_by_parent = defaultdict(list)
        for row in new:
            new_by_parent[row.parent_id].append(row)
        for outcome in outcomes:
            if outcome.host and outcome.asked_at:
                row, analysis = outcome.url, outcome.analysis
                needs.learn(outcome.host.yields.needs, row, analysis.page, analysis.found, new_by_parent[row.id])

    def _release(self, outcome: Outcome) -> None:
        host, row, analysis = outcome.host, outcome.url, outcome.analysis
        assert host
        host.held.discard(row.id)
        if row.fate is Fate.WAITING:
            host.leave_on_disk(row.score)
        if requested := outcome.asked_at is not None:
            is_new_page = row.fate in (Fate.STORED, Fate.NO_RESEMBLANCE) and not row.has_page
            if host.awaits_commit:
                self.held_hosts.append(host)
            self._budgets.release(site_of(row.url), is_new_page)
            host.yields.learn(row, analysis.page.row.kind if analysis.page else None, analysis.is_novel)
            if row.again is Again.REVISIT and analysis.page:  # old streaks must not keep a blog's new posts out
                host.yields.misses.clear()
        self._frontier.window.touch(host, save=requested and host.yields.requests % SAVE_HOST_EVERY == 0)

    async def _take_deletions(self, absent: list[Outcome]) -> None:
        """A stored page is gone if its server says so, if it is missing twice, or if its host has none for hours."""
        gone, lost_hosts = [], {}
        for outcome in absent:
            assert outcome.host
            is_certain = outcome.status == 410 or outcome.url.fate is Fate.LOCKED
            if outcome.refused_at:
                lost_hosts[outcome.host.name] = outcome.url.detail or ""
            elif is_certain or (outcome.url.again is Again.MISSING and not outcome.host.health.is_down):
                gone.append(outcome.url.id)
        for name, detail in lost_hosts.items():
            gone += await deletions.lose_host(self._db, name, detail, now())
        if gone:
            copies = await deletions.mark_gone(self._db, gone)
            await review(self._db, gone + copies)
            await self._follower.check_missing(set(copies) - set(gone))

    def _seeds_from(self, outcome: Outcome) -> list[str]:
        """Those that a seed lists, and the place that a seed has moved to."""
        row = outcome.url
        has_moved = row.depth == 0 and row.fate in _PAGE_FATES and self._frontier.bounds.is_out_of_scope(row.url)
        return [row.url] if has_moved else outcome.analysis.seeds

    async def _follow_up_redirects(self, outcomes: list[Outcome]) -> None:
        if not outcomes:
            return
        await self._frontier.follow_up(
            [
                Redirect(outcome.url, target, has_cookies=bool(outcome.chain and outcome.chain.has_cookies))
                for outcome in outcomes
                for target in outcome.analysis.found[:1]
            ]
        )
        for outcome in outcomes:
            if outcome.host and outcome.host.awaits_redirect and outcome.chain:
                outcome.host.awaits_redirect = False

    async def _take_visits(self, outcomes: list[Outcome], new: list[UrlRow]) -> None:
        new_links = Counter((row.parent_id, row.host_id) for row in new)
        for outcome in outcomes:
            row, analysis = outcome.url, outcome.analysis
            own_links = new_links[row.id, row.host_id]
            await self._follower.take_visit(
                Revisit(
                    row, bool(outcome.revisit), analysis.found, own_links, analysis.changed_entries, analysis.shows_gap
                )
            )


def _arrival(outcome: Outcome) -> Arrival:
    assert outcome.host
    analysis = outcome.analysis
    return Arrival(outcome.url, outcome.host, analysis.page, analysis.found, analysis.interfaces, analysis.batch)
