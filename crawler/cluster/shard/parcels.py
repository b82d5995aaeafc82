"""URLs on their way from one shard to another.

The sender commits them to its outbox with the page that showed them, in numbered parcels. The receiver admits a parcel
and notes its number in one transaction of its own: that number is the only mark of delivery. So nothing is lost
whichever of them dies, and a receiver that starts from nothing is sent everything again.
"""

import time

import msgspec
from msgspec import Struct

from blogtrawl.crawler.frontier.frontier import Frontier
from blogtrawl.storage.disk.zstd import zstd
from blogtrawl.storage.rows import UrlRow
from blogtrawl.storage.shards.outbox import Batch

_GENERATION_SHIFT = 52


class Parcel(Struct, array_like=True):
    links: list[UrlRow] = []
    seeds: list[str] = []
    typed: bool = False


_decode = msgspec.msgpack.Decoder(Parcel).decode


def pack(parcel: Parcel) -> bytes:
    return zstd.compress(msgspec.msgpack.encode(parcel), level=1)


def next_number(last: int, generation: int) -> int:
    """Above all that a receiver can have noted, even from commits that a power cut undid or a lost disk held."""
    return max(last + 1, (generation << _GENERATION_SHIFT) + time.time_ns() // 1000)


async def admit(frontier: Frontier, batch: Batch) -> None:
    parcels = [_decode(zstd.decompress(packed)) for _, packed in batch]
    for parcel in parcels:
        if parcel.seeds:
            await frontier.add_seeds(parcel.seeds, parcel.typed)
    await frontier.admit(link for parcel in parcels for link in parcel.links)
