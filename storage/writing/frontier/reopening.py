"""The ways back into the frontier for URLs that have a fate.

Each function makes URLs wait again. It returns each of their hosts' ids with one URL, for the caller to queue.
"""

from collections.abc import Collection, Iterable

from blogtrawl.storage.ids import host_id_range, name_id
from blogtrawl.storage.queries.frontier import MAY_PASS
from blogtrawl.storage.records import Fate
from blogtrawl.storage.rows import Again, UrlRow
from blogtrawl.storage.writing.database import AMONG, Database, listed

Reopened = list[tuple[int, str]]

MOST_DOUBTS = 5  # or a host that bans whoever meets its dead links would never be finished

_SETTLED = "fate NOT IN ('waiting', 'retrying')"
_DOUBTFUL = f"echo NOT NULL AND doubts < {MOST_DOUBTS} AND {_SETTLED}"


async def by_fate(db: Database, fates: Iterable[Fate]) -> Reopened:
    return await _reopen(db, f"fate {AMONG}", listed(fates))


async def by_id(db: Database, url_ids: Iterable[int], again: Again | None = None) -> Reopened:
    return await _reopen(db, f"id {AMONG} AND {_SETTLED}", listed(url_ids), again=again)


async def of_hosts(db: Database, hosts: Iterable[str], fates: Iterable[Fate]) -> Reopened:
    return await _reopen(
        db,
        f"""id IN (
            SELECT urls.id FROM json_each(?) AS host
            CROSS JOIN urls ON host_id = json_extract(host.value, '$[0]')
                AND urls.id BETWEEN json_extract(host.value, '$[1]') AND json_extract(host.value, '$[2]')
            WHERE fate {AMONG}
        )""",
        listed((name_id(host), *host_id_range(host)) for host in hosts),
        listed(fates),
    )


async def due_retries(db: Database, now: float) -> Reopened:
    return await _reopen(db, "due_at <= ?", now)


async def all_that_may_pass(db: Database) -> Reopened:
    await db.run("UPDATE urls SET doubts = 0 WHERE doubts")
    return await _reopen(db, MAY_PASS)


async def redirect_target(db: Database, target: UrlRow) -> Reopened:
    """One that redirects in turn, and may lead elsewhere now that the chain has a cookie."""
    await db.run("UPDATE urls SET hops = ?, score = ? WHERE id = ?", target.hops, target.score, target.id)
    return await by_id(db, [target.id])


async def doubted_since(db: Database, host_id: int, since: float, is_new_doubt: bool) -> Reopened:
    """All that a host has answered since then with anything but a full page."""
    where = f"host_id = ? AND asked_at > ? AND {_DOUBTFUL}"
    if is_new_doubt:  # a URL that begins the trouble a second time may be its cause, and goes last
        first = f"SELECT id FROM urls WHERE {where} AND doubts AND score > 0 ORDER BY asked_at LIMIT 1"
        await db.run(f"UPDATE urls SET score = 0 WHERE id = ({first})", host_id, since)
    return await _reopen(db, where, host_id, since, is_doubt=is_new_doubt)


async def for_second_look(db: Database, url_ids: Collection[int]) -> Reopened:
    """They go first, while the host is known to be well."""
    await db.run(f"UPDATE urls SET score = 1 WHERE id {AMONG} AND {_DOUBTFUL}", listed(url_ids))
    return await _reopen(db, f"id {AMONG} AND {_DOUBTFUL}", listed(url_ids), again=Again.SECOND_LOOK, is_doubt=True)


async def _reopen(
    db: Database, where: str, *parameters: object, again: Again | None = None, is_doubt: bool = False
) -> Reopened:
    hosts = await db.rows(f"SELECT host_id, min(url) FROM urls WHERE {where} GROUP BY +host_id", *parameters)
    if hosts:
        await db.run(
            f"""UPDATE urls SET fate = 'waiting', detail = NULL, due_at = NULL, echo = NULL, doubts = doubts + ?,
                attempts = iif(fate = 'retrying', attempts, 0),
                again = coalesce(?, again, (SELECT 'refresh' FROM pages WHERE pages.id = urls.id))
            WHERE {where}""",
            is_doubt,
            again,
            *parameters,
        )
    return hosts
