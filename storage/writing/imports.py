"""How far each imported file has been read."""

from collections.abc import AsyncIterator, Mapping

from blogtrawl.storage.writing.database import Database


def read_states(db: Database) -> AsyncIterator[tuple[str, bytes]]:
    return db.scan("SELECT name, state FROM imports WHERE name > ? ORDER BY name", "")


async def save_states(db: Database, states: Mapping[str, bytes]) -> None:
    await db.insert("INSERT OR REPLACE INTO imports {rows}", list(states.items()))
