"""What the workers have done and decided, kept in the second file. Every function runs in the caller's transaction."""

import sqlite3
import time
from collections.abc import Iterable, Sequence
from typing import Literal

import msgspec
from msgspec import Struct

from blogtrawl.storage.commands import Rescore, UseModel, enqueue
from blogtrawl.storage.labels import COUNT_LABELS

SHIPPED = 0  # the number of the package's model

Decision = Literal["gathered", "promoted", "refused"]
Action = Literal["promoted", "pinned", "unpinned", "rolled back"]


class State(Struct):
    """Where learning stands. A `seq` is a place in the pages' order of arrival."""

    method: str
    used_seq: int  # batches are taken up to here
    tried_seq: int  # the last candidate had seen up to here
    next_trial_seq: int  # batches alone bring no candidate before here
    requested_seq: int | None  # `train` wants a candidate that has seen up to here
    labels_mark: int  # the users' labels that the last candidate knew
    in_use: int
    pinned: bool
    relabel_laps: int  # the passes over the stored pages that are left
    relabel_site: int  # the pass goes on after this site and seq
    relabel_seq: int


class Round(Struct):
    number: int
    at: float
    seconds: float
    method: str
    last_seq: int
    pages: int  # in its batch
    added: int  # machine labels
    revoked: int
    decision: Decision  # "gathered" where no candidate was trained
    reason: str
    gate_pages: int | None = None
    candidate_accuracy: float | None = None
    incumbent_accuracy: float | None = None


class LinkRound(Struct):
    number: int
    at: float
    seconds: float
    last_seq: int  # the newest page when it began
    wanted: str  # the topic and languages that it ranked for
    examples: int = 0
    # Log losses on held-out links; None where there were too few
    incumbent_loss: float | None = None
    candidate_loss: float | None = None
    content_loss: float | None = None  # of the better model, corrected by the predicted content
    rescored: int = 0
    swept_seq: int = 0  # where the sweep over all pages' waiting links goes on

    @property
    def is_promoted(self) -> bool:
        if self.candidate_loss is None or self.incumbent_loss is None:
            return False
        return self.candidate_loss < self.incumbent_loss


class Model(Struct):
    number: int  # of the round that made it
    replaced: int  # the model in use before it


class Change(Struct):
    at: float
    action: Action
    model: int


def model_file(number: int) -> str | None:
    """Relative to the crawl folder."""
    return None if number == SHIPPED else f"models/page-{number}.npz"


def read_state(control: sqlite3.Connection) -> State:
    return msgspec.convert(dict(control.execute("SELECT * FROM learning").fetchone()), State, strict=False)


def lock_state(control: sqlite3.Connection) -> State:
    """Begin the transaction, and read a state that no other process can change until it ends."""
    control.execute("BEGIN IMMEDIATE")
    return read_state(control)


def snapshot_state(control: sqlite3.Connection) -> State:
    """Begin a transaction that only reads, so that all that it reads agrees with this state."""
    control.execute("BEGIN")
    return read_state(control)


def update_state(control: sqlite3.Connection, **columns: int | str | None) -> None:
    control.execute(f"UPDATE learning SET {', '.join(f'{name} = :{name}' for name in columns)}", columns)


def newest_labels(control: sqlite3.Connection) -> list[sqlite3.Row]:
    """The users' labels, the newest first."""
    return control.execute("SELECT * FROM labels ORDER BY seq DESC").fetchall()


def labels_mark(control: sqlite3.Connection) -> int:
    """A number that grows whenever a user gives, changes or withdraws a label: rows ever added plus rows deleted."""
    added = "(SELECT total(seq) FROM sqlite_sequence WHERE name IN ('labels', 'wide_labels'))"
    return int(control.execute(f"SELECT 2 * {added} - ({COUNT_LABELS})").fetchone()[0])


def read_rounds(control: sqlite3.Connection, most: int = 100) -> list[Round]:
    """The latest rounds, oldest first."""
    rows = control.execute("SELECT * FROM rounds ORDER BY number DESC LIMIT ?", (most,)).fetchall()
    return [Round(*row) for row in reversed(rows)]


def read_trials(control: sqlite3.Connection, most: int) -> list[Round]:
    """The latest rounds that trained a candidate, oldest first."""
    query = "SELECT * FROM rounds WHERE decision != 'gathered' ORDER BY number DESC LIMIT ?"
    return [Round(*row) for row in reversed(control.execute(query, (most,)).fetchall())]


def read_round(control: sqlite3.Connection, number: int) -> Round | None:
    row = control.execute("SELECT * FROM rounds WHERE number = ?", (number,)).fetchone()
    return Round(*row) if row else None


def count_rounds(control: sqlite3.Connection) -> int:
    return int(control.execute("SELECT coalesce(max(number), 0) FROM rounds").fetchone()[0])


def last_link_round(control: sqlite3.Connection) -> LinkRound | None:
    row = control.execute("SELECT * FROM link_rounds ORDER BY number DESC LIMIT 1").fetchone()
    return LinkRound(*row) if row else None


def begin_link_round(control: sqlite3.Connection, last_seq: int, wanted: str) -> LinkRound:
    """The record of the next round, for it to fill in. Nothing is written yet."""
    last = last_link_round(control)
    number, swept_seq = (last.number + 1, last.swept_seq) if last else (1, 0)
    return LinkRound(number, time.time(), 0, last_seq, wanted, swept_seq=swept_seq)


def end_link_round(control: sqlite3.Connection, done: LinkRound, scores: dict[int, float], swept_seq: int) -> None:
    """Record the round, and queue its scores for the waiting links."""
    done.seconds, done.rescored, done.swept_seq = time.time() - done.at, len(scores), swept_seq
    add_round(control, done)
    if scores:
        enqueue(control, Rescore(list(scores.items())))


def wanted_key(languages: Sequence[str], topic: str | None) -> str:
    """What `LinkRound.wanted` holds."""
    return f"{','.join(languages)}:{topic or ''}"


def add_round(control: sqlite3.Connection, finished: Round | LinkRound) -> None:
    table = "rounds" if isinstance(finished, Round) else "link_rounds"
    values = msgspec.structs.astuple(finished)
    control.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(values))})", values)


def read_models(control: sqlite3.Connection) -> dict[int, Model]:
    """The promoted models by number, oldest first."""
    return {row["number"]: Model(*row) for row in control.execute("SELECT * FROM models ORDER BY number")}


def add_model(control: sqlite3.Connection, model: Model) -> None:
    control.execute("INSERT INTO models VALUES (?, ?)", msgspec.structs.astuple(model))


def read_changes(control: sqlite3.Connection) -> list[Change]:
    return [Change(*row) for row in control.execute("SELECT * FROM model_changes ORDER BY rowid")]


def record_change(control: sqlite3.Connection, action: Action, number: int) -> None:
    control.execute("INSERT INTO model_changes VALUES (?, ?, ?)", (time.time(), action, number))


def use_model(control: sqlite3.Connection, number: int, action: Action) -> None:
    """Have the crawl adopt a model, and the stored pages labelled again."""
    record_change(control, action, number)
    # Relabelling goes on from where it is, so that quick changes cannot keep it among the first sites.
    # The second lap takes the rest, and the pages that the crawl was judging at this moment.
    update_state(control, in_use=number, relabel_laps=2)
    enqueue(control, UseModel("page_model", model_file(number)))


def read_machine_labels(control: sqlite3.Connection) -> list[sqlite3.Row]:
    return control.execute("SELECT * FROM machine_labels ORDER BY rowid").fetchall()


def replace_machine_labels(control: sqlite3.Connection, labels: Iterable[Sequence[object]]) -> None:
    control.execute("DELETE FROM machine_labels")
    control.executemany("INSERT INTO machine_labels VALUES (?, ?, ?, ?, ?, ?)", labels)
