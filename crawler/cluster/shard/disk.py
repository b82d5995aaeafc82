"""A shard's folder on its node's disk, and what is done to it whether or not its engine runs."""

import os
import time
import uuid
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from blogtrawl.crawler.base.clock import now
from blogtrawl.crawler.cluster.messages import Orders
from blogtrawl.crawler.cluster.plan import LOCAL, Plan
from blogtrawl.crawler.folder.opening import create_folder, open_folder
from blogtrawl.storage import rounds
from blogtrawl.storage.commands import UseModel, enqueue
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.shards import journal
from blogtrawl.storage.shards.files import copy_crawl_file, note_last_request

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
        note_last_request(folder, now())


def journal_seq(folder: Folder) -> int:
    """How far the shard has taken the journal."""
    with closing(folder.read_control()) as control:
        return journal.taken(control)


def take_orders(folder: Folder, orders: Orders) -> None:
    """Queue the commands for the shard's writer. Orders that do not follow on the last ones are passed over."""
    if orders.last == orders.after:
        return
    with folder.control() as control:
        if not journal.advance(control, orders.after, orders.last):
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


def make_copy(folder: Folder) -> str:
    """A consistent copy of the crawl's file, for `read_copy`. Returns its name."""
    for file in folder.path.glob("copy-*"):
        if time.time() - file.stat().st_mtime > STALE_SECONDS:
            file.unlink()
    name = f"copy-{uuid.uuid4().hex}"
    copy_crawl_file(folder, folder.path / name)
    return name


def read_copy(folder: Folder, name: str, offset: int) -> bytes:
    os.utime(folder.path / name)
    with (folder.path / name).open("rb") as file:
        file.seek(offset)
        return file.read(CHUNK_BYTES)


def drop_copy(folder: Folder, name: str) -> None:
    (folder.path / name).unlink(missing_ok=True)
