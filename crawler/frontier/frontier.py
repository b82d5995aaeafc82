"""The one way into the frontier, and the ways back in for URLs that had a fate."""

from collections.abc import Iterable, Sequence

from blogtrawl.crawler.clock import now
from blogtrawl.crawler.frontier import candidates
from blogtrawl.crawler.frontier.bounds import FATES_BY_SETTING, Bounds
from blogtrawl.crawler.frontier.share import Share
from blogtrawl.crawler.frontier.window import Window
from blogtrawl.crawler.settings import Settings
from blogtrawl.models.urls.sites import host_of, scope_of, site_of
from blogtrawl.storage.ids import host_id_range, name_id
from blogtrawl.storage.records import Fate
from blogtrawl.storage.rows import UrlRow
from blogtrawl.storage.writing import urls
from blogtrawl.storage.writing.database import Database, listed

# Another way to the same URL may be shorter, or free of stale pages.
_DEPENDS_ON_THE_WAY = (Fate.TOO_DEEP, Fate.TRAP)
_OVERRULED_BY_A_SEED = (*FATES_BY_SETTING.values(), Fate.TRAP, Fate.FRUITLESS, Fate.NOT_HTML)
FAILURES = (
    Fate.HTTP_ERROR,
    Fate.NETWORK_ERROR,
    Fate.NO_SUCH_HOST,
    Fate.TLS_ERROR,
    Fate.TOO_SLOW,
    Fate.BOT_CHALLENGE,
    Fate.UNREADABLE,
    Fate.FRUITLESS,
)
_SEEDS_AT_ONCE = 10_000


class Frontier:
    def __init__(self, db: Database, settings: Settings, bounds: Bounds, window: Window) -> None:
        self.bounds = bounds
        self.window = window
        self.share = Share()
        self.typed_hosts: set[str] = set()  # the user named them, so they may have private addresses
        self._db = db
        self._settings = settings

    @classmethod
    async def open(cls, db: Database, settings: Settings, capacity: int = 0, last_run_at: float = 0.0) -> "Frontier":
        frontier = cls(db, settings, await Bounds.load(db, settings), Window(db, settings, capacity, last_run_at))
        if not settings.allow_private:
            frontier.typed_hosts.update(await db.column("SELECT host FROM seeds WHERE host NOT NULL"))
        await urls.take_back_leases(db, now())
        return frontier

    async def admit(self, found: Iterable[UrlRow], reconsidered: Sequence[Fate] = _DEPENDS_ON_THE_WAY) -> None:
        """Give each URL that is new a fate: it waits, or the reason why not is recorded."""
        best: dict[int, UrlRow] = {}
        for row in await self.share.keep(self._db, list(found)):
            if (rival := best.setdefault(row.id, row)) is not row:
                if (row.fate is not Fate.WAITING, row.depth) < (rival.fate is not Fate.WAITING, rival.depth):
                    best[row.id] = row
                best[row.id].score = max(row.score, rival.score)
        if not best:
            return
        unknown = await urls.unknown(self._db, best, reconsidered)
        new = [row for row in best.values() if row.id in unknown]
        for row in new:
            if row.fate is Fate.WAITING:
                row.fate = self.bounds.refusal(row) or row.fate
        await urls.add(self._db, new)
        await urls.improve(self._db, [row for row in best.values() if row.id not in unknown])
        await self.window.take_in([row for row in new if row.fate is Fate.WAITING])

    async def add_seeds(self, seeds: Sequence[str], typed: bool = True) -> None:
        """Seeds that the crawl has had before change nothing. `typed` is false for a list that came from the web."""
        seeds = await self.share.keep_seeds(self._db, seeds, typed)
        is_under_way = await self._db.value("SELECT 1 FROM urls LIMIT 1")
        for start in range(0, len(seeds), _SEEDS_AT_ONCE):
            query = """SELECT value FROM json_each(?)
                WHERE NOT EXISTS (SELECT 1 FROM seeds WHERE seeds.url = value AND (host NOT NULL OR NOT ?))"""
            new = await self._db.column(query, listed(dict.fromkeys(seeds[start : start + _SEEDS_AT_ONCE])), typed)
            rows = [(url, name_id(site_of(url)), scope_of(url), host_of(url) if typed else None) for url in new]
            await self._db.insert("INSERT OR REPLACE INTO seeds {rows}", rows)
            self.bounds.scopes.update(scope for _, _, scope, _ in rows)
            self.typed_hosts.update(host for *_, host in rows if host)
            await self.admit(map(candidates.seed, new), _OVERRULED_BY_A_SEED)
            if is_under_way:
                await self._reopen_hosts({host_of(url) for url in new})

    async def reopen(self, fates: Iterable[Fate]) -> None:
        await self.window.reopen("fate IN (SELECT value FROM json_each(?))", listed(fates))

    async def reopen_due(self) -> None:
        """Retries whose time has come and, when following, revisits."""
        await self.window.reopen("due_at <= ?", now())
        if self._settings.follow and (due := await urls.take_due_revisits(self._db, now())):
            await self.window.reopen("id IN (SELECT value FROM json_each(?)) AND fate != 'waiting'", listed(due))

    async def _reopen_hosts(self, hosts: set[str]) -> None:
        """Links to a new seed's host that were refused before it was one."""
        spellings = {prefix + host.removeprefix("www.") for host in hosts for prefix in ("", "www.")}
        await self.window.reopen(
            """id IN (
                SELECT urls.id FROM json_each(?) AS host
                CROSS JOIN urls ON host_id = json_extract(host.value, '$[0]')
                    AND urls.id BETWEEN json_extract(host.value, '$[1]') AND json_extract(host.value, '$[2]')
                WHERE fate IN ('out-of-scope', 'private-address')
            )""",
            listed((name_id(host), *host_id_range(host)) for host in spellings),
        )
