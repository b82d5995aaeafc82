"""A shard's folder on its node's disk, and what is done to it whether or not its engine runs."""

import os
import sqlite3
import time
import uuid
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from blogtrawl.crawler.cluster.messages import Orders
from blogtrawl.crawler.cluster.plan import LOCAL, Plan
from blogtrawl.crawler.folder.opening import create_folder, open_folder
from blogtrawl.storage import rounds
from blogtrawl.storage.commands import UseModel, enqueue
from blogtrawl.storage.folder import Folder

ROOT_VARIABLE = "BLOGTRAWL_SHARDS"
DEFAULT_ROOT = "~/.local/share/blogtrawl/shards"
CHUNK_BYTES = 8_000_000
STALE_SECONDS = 86_400  # a copy that nobody has read for so long was left by a reader that died


class Place(NamedTuple):
    """A shard's folder, on whichever node holds it."""

    name: str
    root: str | None  # None is the node's own

    @classmethod
    def of(cls, head: Folder, plan: Plan, shard: int) -> "Place":
        root = str(head.path.resolve() / "shards") if plan.address == LOCAL else None
        return cls(f"{plan.id}-shard-{shard}.{plan.generations[shard]}", root)

    def here(self) -> Folder:
        root = self.root or os.environ.get(ROOT_VARIABLE) or DEFAULT_ROOT
        folder = Folder(Path(root).expanduser() / self.name)
        return open_folder(folder.path) if folder.exists() else folder


def sizes_of(root: Folder, names: list[str]) -> dict[str, int]:
    """Of those of these shards that lie on this node."""
    return {name: folder.disk_bytes() for name in names if (folder := Folder(root.path / name)).exists()}


def create(folder: Folder, is_rebuilt: bool) -> None:
    folder.path.mkdir(parents=True, exist_ok=True)
    folder.shard_file.touch()
    create_folder(folder.path)
    if is_rebuilt:  # the lost shard may have asked its hosts a moment ago
        with closing(sqlite3.connect(folder.crawl_file)) as crawl, crawl:
            crawl.execute("REPLACE INTO meta VALUES ('alive_at', ?)", (time.time(),))


def journal_seq(folder: Folder) -> int:
    """How far the shard has taken the journal."""
    with closing(folder.read_control()) as control:
        return _taken(control)


def take_orders(folder: Folder, orders: Orders) -> None:
    """Queue the commands for the shard's writer. Orders that do not follow on the last ones are passed over."""
    if orders.last == orders.after:
        return
    with folder.control() as control:
        control.execute("BEGIN IMMEDIATE")
        if _taken(control) != orders.after:
            return
        for name, body in orders.files.items():
            folder.models.mkdir(exist_ok=True)
            draft = folder.models / "arriving"
            draft.write_bytes(body)
            draft.replace(folder.path / name)
        for command in orders.commands:
            enqueue(control, command)
            if isinstance(command, UseModel) and command.role == "page_model":
                rounds.update_state(control, relabel_laps=2)
        control.execute("UPDATE journal_taken SET seq = ?", (orders.last,))


def _taken(control: sqlite3.Connection) -> int:
    return int(control.execute("SELECT seq FROM journal_taken").fetchone()[0])


def make_copy(folder: Folder) -> str:
    """A consistent copy of the crawl's file, for `read_copy`. Returns its name."""
    for file in folder.path.glob("copy-*"):
        if time.time() - file.stat().st_mtime > STALE_SECONDS:
            file.unlink()
    name = f"copy-{uuid.uuid4().hex}"
    try:
        with closing(folder.read()) as stored:
            stored.execute("VACUUM INTO ?", (str(folder.path / name),))
    except sqlite3.Error:
        drop_copy(folder, name)
        raise
    return name


def read_copy(folder: Folder, name: str, offset: int) -> bytes:
    os.utime(folder.path / name)
    with (folder.path / name).open("rb") as file:
        file.seek(offset)
        return file.read(CHUNK_BYTES)


def drop_copy(folder: Folder, name: str) -> None:
    (folder.path / name).unlink(missing_ok=True)
