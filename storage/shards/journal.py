"""The head's copy of every command, and how far a shard has taken them. All is in the second file."""

import sqlite3
from collections.abc import Iterable, Iterator


def start(control: sqlite3.Connection) -> None:
    """From now on whoever queues a command, with or without a driver running, leaves a copy for the shards."""
    control.execute(
        """CREATE TRIGGER IF NOT EXISTS journalled AFTER INSERT ON commands BEGIN
            INSERT INTO journal VALUES (new.seq, new.body);
        END"""
    )


def last_seq(control: sqlite3.Connection) -> int:
    """Of the last command that was ever queued, applied or not."""
    row = control.execute("SELECT seq FROM sqlite_sequence WHERE name = 'commands'").fetchone()
    return int(row[0]) if row else 0


def read(control: sqlite3.Connection, after: int, last: int) -> Iterator[tuple[int, bytes]]:
    return control.execute("SELECT seq, body FROM journal WHERE seq > ? AND seq <= ? ORDER BY seq", (after, last))


def forget(control: sqlite3.Connection, seqs: Iterable[int]) -> None:
    for seq in seqs:
        control.execute("DELETE FROM journal WHERE seq = ?", (seq,))


def taken(control: sqlite3.Connection) -> int:
    return int(control.execute("SELECT seq FROM journal_taken").fetchone()[0])


def advance(control: sqlite3.Connection, after: int, last: int) -> bool:
    """Note in the caller's transaction that a stretch is taken. False if it does not follow on the one before."""
    return bool(control.execute("UPDATE journal_taken SET seq = ? WHERE seq = ?", (last, after)).rowcount)
