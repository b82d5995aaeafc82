"""Under `--wayback`: the captures that an archive has listed, and how far each seed's survey has come."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from blogtrawl.storage.writing.database import AMONG, Database, listed

Span = tuple[float, float]  # both included


class Capture(NamedTuple):
    survey_id: int
    address_id: int  # shared by the spellings of its URL
    time: float
    url: str  # as the archive knows it, which may be with tracking parameters
    digest: int


class SurveyStep(NamedTuple):
    """What one turn has added to a survey."""

    id: int
    site_id: int
    state: bytes
    captures: list[Capture]


async def save(db: Database, steps: Sequence[SurveyStep]) -> None:
    await db.insert("INSERT OR REPLACE INTO surveys {rows}", [step[:3] for step in steps])
    await db.insert("INSERT OR IGNORE INTO captures {rows}", [each for step in steps for each in step.captures])


async def survey_state(db: Database, survey_id: int) -> bytes | None:
    state: bytes | None = await db.value("SELECT state FROM surveys WHERE id = ?", survey_id)
    return state


async def has_any(db: Database) -> bool:
    return bool(await db.value("SELECT 1 FROM captures LIMIT 1"))


async def forget(db: Database, site_id: int | None = None) -> None:
    """The surveys of one site, or all."""
    surveys = "FROM surveys WHERE site_id = coalesce(?, site_id)"
    await db.run(f"DELETE FROM captures WHERE survey_id IN (SELECT id {surveys})", site_id)
    await db.run(f"DELETE {surveys}", site_id)


async def of_address(db: Database, survey_id: int, address_id: int, span: Span) -> list[Capture]:
    """In order of time."""
    query = "SELECT * FROM captures WHERE survey_id = ? AND address_id = ? AND time BETWEEN ? AND ? ORDER BY time, url"
    return [Capture(*row) for row in await db.rows(query, survey_id, address_id, *span)]


async def next_addresses(db: Database, survey_id: int, after: int, span: Span, end: float, most: int) -> list[Capture]:
    """One capture of each address, in order of id: its last before `end`, or else its first."""
    query = """SELECT *, max(iif(time < ?, time, -time)) FROM captures
        WHERE survey_id = ? AND address_id > ? AND time BETWEEN ? AND ?
        GROUP BY address_id ORDER BY address_id LIMIT ?"""
    return [Capture(*row[:-1]) for row in await db.rows(query, end, survey_id, after, *span, most)]


async def outlasting(db: Database, survey_id: int, before: float, after: float, most: int) -> list[tuple[int, str]]:
    """Some addresses that were captured both by one time and from another, each with a URL."""
    query = """SELECT address_id, min(url) FROM captures WHERE survey_id = ? GROUP BY address_id
        HAVING min(time) <= ? AND max(time) >= ? LIMIT ?"""
    return await db.rows(query, survey_id, before, after, most)


async def lacks_any(db: Database, entry_ids: Iterable[int]) -> bool:
    """Whether one of the entries has no stored page of its own."""
    query = "SELECT 1 FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM pages WHERE folded_id = value)"
    return bool(await db.value(query, listed(entry_ids)))


async def listed_among(db: Database, survey_id: int, address_ids: Iterable[int], span: Span) -> set[int]:
    query = (
        f"SELECT DISTINCT address_id FROM captures WHERE survey_id = ? AND address_id {AMONG} AND time BETWEEN ? AND ?"
    )
    return set(await db.column(query, survey_id, listed(address_ids), *span))
