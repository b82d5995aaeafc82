"""The labels of sites and prefixes, the evidence by which they apply to a page, and what they make of it."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from blogtrawl.storage.ids import host_id_range, name_id
from blogtrawl.storage.labels import is_withdrawal
from blogtrawl.storage.queries.urls import LABELS_OF_OWNERS
from blogtrawl.storage.records import UserLabel
from blogtrawl.storage.writing.database import AMONG, Database, listed


class CoveredPage(Struct, array_like=True):
    id: int
    url: str
    site: str
    is_dated: bool
    lists_entries: bool
    is_listed: bool  # by a feed or a page of its site


def owner_of(address: str) -> str:
    return address.partition("/")[0] if address.endswith("*") else address


async def save(db: Database, labels: Sequence[UserLabel]) -> None:
    latest = {given.url: given for given in labels}
    await db.run(f"DELETE FROM wide_labels WHERE address {AMONG}", listed(latest))
    kept = [given for given in latest.values() if not is_withdrawal(given)]
    rows = [(given.url, given.label, given.kind, given.author_type, owner_of(given.url)) for given in kept]
    await db.insert("INSERT INTO wide_labels {rows}", rows)


async def has_any(db: Database) -> bool:
    return bool(await db.value("SELECT 1 FROM wide_labels LIMIT 1"))


async def of_owners(db: Database, owners: Iterable[str]) -> list[UserLabel]:
    return await db.select(UserLabel, LABELS_OF_OWNERS, listed(owners))


async def pages_of(db: Database, owner: str, hosts: Iterable[str]) -> set[int]:
    """Those of the site of this name and those on the hosts, with perhaps a few more."""
    found = set(await db.column("SELECT id FROM pages WHERE site_id = ?", name_id(owner)))
    for host in hosts:
        found.update(await db.column("SELECT id FROM pages WHERE id BETWEEN ? AND ?", *host_id_range(host)))
    return found


async def listed_pages(db: Database, entry_ids: Iterable[int]) -> list[int]:
    return await db.column(f"SELECT id FROM pages WHERE folded_id {AMONG}", listed(entry_ids))


async def evidence_on(db: Database, page_ids: Sequence[int]) -> list[CoveredPage]:
    query = f"""
        SELECT own.id, url, name AS site, published NOT NULL AS is_dated,
            EXISTS (SELECT 1 FROM entries WHERE seq = own.seq AND position > 0) AS lists_entries,
            EXISTS (SELECT 1 FROM entries WHERE id = own.folded_id AND position > 0) AS is_listed
        FROM pages AS own CROSS JOIN sites ON sites.id = site_id WHERE own.id {AMONG} AND NOT is_feed
    """
    return await db.select(CoveredPage, query, listed(page_ids))


async def save_effects(db: Database, effects: Sequence[tuple[int, str | None, str | None, str | None]]) -> None:
    await db.insert(
        """UPDATE pages SET wide_label = column2, wide_kind = column3, wide_author_type = column4 FROM ({rows})
        WHERE id = column1 AND (wide_label, wide_kind, wide_author_type) IS NOT (column2, column3, column4)""",
        effects,
    )
