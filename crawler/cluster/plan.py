"""What makes a folder the head of a cluster's crawl: where Ray is, and the shards that divide the sites."""

import re
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TypeVar

import msgspec
from msgspec import Struct

from blogtrawl.crawler.base import quantities
from blogtrawl.models.urls.sites import host_of, site_of
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import name_id
from blogtrawl.storage.records import UserError
from blogtrawl.storage.shards import journal
from blogtrawl.storage.shards.files import has_urls

Item = TypeVar("Item")

LOCAL = "local"
MOST_SHARDS = 256  # each shard asks every other for links


class Plan(Struct):
    id: str
    address: str
    generations: list[int]  # how often each shard has been rebuilt

    @property
    def shards(self) -> int:
        return len(self.generations)


def shard_of(url: str, shards: int) -> int:
    return _host_key(host_of(url)) % shards


def owns_host(shard: int, shards: int, host: str) -> bool:
    return _host_key(host) % shards == shard


def by_owner(items: Iterable[Item], shards: int, url_of: Callable[[Item], str]) -> dict[int, list[Item]]:
    owned = defaultdict(list)
    for item in items:
        owned[shard_of(url_of(item), shards)].append(item)
    return owned


@lru_cache(maxsize=65_536)
def _host_key(host: str) -> int:
    """That of the host's site. Blogs that a platform names by path share a host, and so go together."""
    return name_id(site_of(f"http://{host}/"))


def read_plan(folder: Folder) -> Plan:
    if not folder.is_spread():
        raise UserError(f"{folder.path} is an ordinary crawl, with no shards. `crawl --ray` starts one that has.")
    try:
        return msgspec.json.decode(folder.cluster_file.read_bytes(), type=Plan)
    except msgspec.DecodeError as error:
        raise UserError(f"{folder.cluster_file} is damaged ({error}). Restore it from a copy.") from None


def save_plan(folder: Folder, plan: Plan) -> None:
    draft = folder.cluster_file.with_suffix(".new")
    draft.write_bytes(msgspec.json.format(msgspec.json.encode(plan)))
    draft.replace(folder.cluster_file)


def choose_plan(folder: Folder, address: str | None, shards: str | None) -> Plan:
    """The plan that `--ray` and `--shards` ask for. Nothing is written."""
    address, count = address and _address(address), shards and _count(shards)
    if folder.is_spread():
        return _changed(folder, read_plan(folder), address, count or None)
    if not (address and count):
        raise UserError("A new crawl on a cluster needs both options, as in: --ray local --shards 4")
    if folder.exists() and has_urls(folder):
        raise UserError(f"{folder.path} holds a crawl of one machine. Name a new folder for the cluster's.")
    return Plan(uuid.uuid4().hex[:12], address, [0] * count)


def adopt_plan(folder: Folder, plan: Plan) -> None:
    with folder.writer_lock():
        with folder.control() as control:
            journal.start(control)
        save_plan(folder, plan)


def _changed(folder: Folder, plan: Plan, address: str | None, shards: int | None) -> Plan:
    if shards and shards != plan.shards:
        raise UserError(
            f"{folder.path} has {plan.shards} shards, and its sites cannot change owner. Leave out --shards."
        )
    if address and (address == LOCAL) != (plan.address == LOCAL):
        raise UserError(f"The shards of {folder.path} lie where --ray {plan.address} put them. Leave out --ray.")
    return Plan(plan.id, address or plan.address, plan.generations)


def _address(text: str) -> str:
    address = text.strip().lower()
    port = re.fullmatch(r"(?:[\w.-]+|\[[\da-f:]+\]):(\d{1,5})", address, re.ASCII)
    if address not in (LOCAL, "auto") and not (port and int(port[1]) < 65_536):
        raise UserError(
            f"--ray cannot be {text!r}. Give `local`, the head's address such as 10.0.0.1:6379, "
            "or `auto` for the cluster that this machine has joined."
        )
    return address


def _count(text: str) -> int:
    try:
        count = quantities.count(text)
    except ValueError:
        count = 0
    if not 1 <= count <= MOST_SHARDS:
        raise UserError(f"--shards cannot be {text!r}. Give a whole number from 1 to {MOST_SHARDS}.")
    return count
