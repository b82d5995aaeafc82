"""gzip and deflate as servers really send them, unpacked within a bound."""

import struct
from typing import Any, NamedTuple

from zlib_ng import zlib_ng

from blogtrawl.storage.records import Fate, Refused

GZIP = b"\x1f\x8b"
_GZIP_OR_ZLIB, _RAW_DEFLATE = 47, -15
_SLICE = 16_384  # zlib copies all the input that follows a member's end
_FLUSHED = b"\x00\x00\xff\xff"


class Inflated(NamedTuple):
    body: bytes
    is_whole: bool


def inflate(packed: bytes, most: int) -> Inflated:
    """All members of a stream (RFC 1952, 2.2), or one byte more than `most`. Raises `Refused` if it is damaged."""
    unpacker = zlib_ng.decompressobj(_GZIP_OR_ZLIB if _has_header(packed) else _RAW_DEFLATE)
    body, at, member_start = bytearray(), 0, 0
    while at < len(packed) and len(body) <= most:
        if unpacker.eof:
            if not packed.startswith(GZIP, at):
                break
            unpacker, member_start = zlib_ng.decompressobj(_GZIP_OR_ZLIB), len(body)
        piece = packed[at : at + _SLICE]
        try:
            body += unpacker.decompress(piece, most + 1 - len(body))
        except zlib_ng.error:  # type: ignore[misc]  # its stub calls the class an instance
            raise Refused(Fate.UNREADABLE, "its compressed data is damaged") from None
        at += len(piece) - len(unpacker.unused_data)
    if unpacker.eof or len(body) > most:
        return Inflated(bytes(body), len(body) <= most)
    return Inflated(bytes(body), packed.endswith(_FLUSHED) or _lacks_only_trailer(unpacker, body[member_start:]))


def _has_header(packed: bytes) -> bool:
    """Some servers send "deflate" without zlib's two bytes, which are a multiple of 31 (RFC 1950, 2.2)."""
    first_two = int.from_bytes(packed[:2])
    return packed.startswith(GZIP) or (first_two & 0x0F00 == 0x0800 and first_two % 31 == 0)


def _lacks_only_trailer(unpacker: Any, member: bytearray) -> bool:
    """Whether the checksum of what has come, or the last part of that, would end the stream."""
    trailers = struct.pack("<II", zlib_ng.crc32(member), len(member)), struct.pack(">I", zlib_ng.adler32(member))
    return any(_ends(unpacker.copy(), trailer[start:]) for trailer in trailers for start in range(len(trailer)))


def _ends(unpacker: Any, rest: bytes) -> bool:
    try:
        return not unpacker.decompress(rest) and unpacker.eof and not unpacker.unused_data
    except zlib_ng.error:  # type: ignore[misc]
        return False
