"""What users and workers ask of the crawl's writer, queued in the second file."""

import sqlite3
from collections.abc import Iterator
from typing import Literal

import msgspec
from msgspec import Struct

from blogtrawl.storage.records import Judgement, UserLabel


class AddSeeds(Struct, tag=True):
    urls: list[str]
    typed: bool = True  # false for a list from the web, whose hosts may not have private addresses
    again: bool = False  # fetch them even if they have a fate


class SetLabels(Struct, tag=True):
    labels: list[UserLabel]


class Relabel(Struct, tag=True):
    judgements: list[tuple[int, Judgement]]  # by page id
    finished_sites: list[int] = []  # all of whose pages have now been judged again, so that they are to be settled


class Settle(Struct, tag=True):
    """Bring every site's verdicts up to date now, as an export wants."""


class Rescore(Struct, tag=True):
    scores: list[tuple[int, float]]  # by URL id; only waiting URLs change


class UseModel(Struct, tag=True):
    """Stored in `meta` under the role's name."""

    role: Literal["page_model", "link_model"]
    file: str | None  # relative to the crawl folder; None is the shipped model


class RemoveSite(Struct, tag=True):
    """Delete all that the site gave, and block it."""

    site: str  # or all under a domain: see storage/blocks.py


class UnblockSite(Struct, tag=True):
    site: str


class RetryFailed(Struct, tag=True):
    pass


class Pause(Struct, tag=True):
    paused: bool


Command = AddSeeds | SetLabels | Relabel | Settle | Rescore | UseModel | RemoveSite | UnblockSite | RetryFailed | Pause


def enqueue(control: sqlite3.Connection, command: Command) -> int:
    """Queue a command in the caller's transaction, and return its number."""
    cursor = control.execute("INSERT INTO commands (body) VALUES (?)", (msgspec.msgpack.encode(command),))
    return cursor.lastrowid or 0


def last_queued(control: sqlite3.Connection) -> int | None:
    last: int | None = control.execute("SELECT max(seq) FROM commands").fetchone()[0]
    return last


def decode(body: bytes) -> Command:
    command: Command = msgspec.msgpack.decode(body, type=Command)
    return command


def pending(control: sqlite3.Connection, after: int) -> Iterator[tuple[int, Command]]:
    while rows := control.execute("SELECT * FROM commands WHERE seq > ? ORDER BY seq LIMIT 1", (after,)).fetchall():
        after = rows[0]["seq"]
        yield after, decode(rows[0]["body"])


def forget(control: sqlite3.Connection, up_to: int) -> None:
    control.execute("DELETE FROM commands WHERE seq <= ?", (up_to,))


def queued_removals(control: sqlite3.Connection, after: int) -> set[str]:
    # A body starts with its command's name, so that the others, which can be large, are not decoded.
    query = "SELECT body FROM commands WHERE seq > ? AND instr(substr(body, 1, 32), ?)"
    queued = (decode(body) for (body,) in control.execute(query, (after, RemoveSite.__name__.encode())))
    return {command.site for command in queued if isinstance(command, RemoveSite)}
