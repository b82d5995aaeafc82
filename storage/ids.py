"""Ids derive from URLs and names, so that every process and machine agrees on them without asking."""

from functools import lru_cache
from hashlib import blake2b

LOWEST_ID = -(1 << 63)


def name_id(name: str) -> int:
    """The id of a host, a site or any other text: 64 bits, signed as SQLite wants them."""
    return int.from_bytes(_digest(name, 8), signed=True)


def url_id(url: str) -> int:
    """The id of a normalised URL and of its page.

    The first 16 bits come from the host, which keeps a host's rows together on disk.
    """
    host = url.split("/", 3)[2]
    return int.from_bytes(_host_bits(host) + _digest(url, 6), signed=True)


def host_id_range(host: str) -> tuple[int, int]:
    """The lowest and the highest id that a URL of this host can have."""
    lowest = int.from_bytes(_host_bits(host) + bytes(6), signed=True)
    return lowest, lowest + (1 << 48) - 1


def public_id(row_id: int) -> str:
    """An id as exports show it."""
    return row_id.to_bytes(8, signed=True).hex()


def stored_id(text: str) -> int:
    """The inverse of `public_id`."""
    return int.from_bytes(bytes.fromhex(text), signed=True)


@lru_cache(maxsize=4096)
def _host_bits(host: str) -> bytes:
    return _digest(host, 2)


def _digest(text: str, size: int) -> bytes:
    return blake2b(text.encode(errors="replace"), digest_size=size).digest()
