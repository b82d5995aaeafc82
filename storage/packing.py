"""The compressed parts of a page.

Content is packed alone, so that exports read it quickly. The source is packed against one page of its site, with
which it shares most of its bytes.
"""

import msgspec
from msgspec import Struct

from blogtrawl.storage.disk.zstd import zstd
from blogtrawl.storage.records import Content, Link

LEVEL = 3  # level 1 saves 0.05 ms a page, and costs 540 bytes
DICTIONARY_BYTES = 256 * 1024
# zstd refuses a dictionary under 8 bytes, and parses one that opens with its magic number. Matches count from the end.
_PADDING = bytes(8)
DAMAGE = (zstd.ZstdError, msgspec.DecodeError, UnicodeDecodeError)  # what unpacking damaged bytes raises


class Source(Struct, array_like=True, gc=False):
    body: bytes
    headers: list[tuple[str, str]]
    status: int
    links: list[Link]  # those that the site's earlier pages had not shown


# It has a lock of its own, so threads may share it.
_compressor = zstd.ZstdCompressor(LEVEL)
_hasty_compressor = zstd.ZstdCompressor(-20)
_encode = msgspec.msgpack.Encoder().encode
_decode_content = msgspec.msgpack.Decoder(Content).decode
_decode_source = msgspec.msgpack.Decoder(Source).decode


def _compress(data: bytes) -> bytes:
    return _compressor.compress(data, zstd.ZstdCompressor.FLUSH_FRAME)


def pack_content(content: Content) -> bytes:
    return _compress(_encode(content))


def pack_hastily(content: Content) -> bytes:
    """For a temporary copy."""
    return _hasty_compressor.compress(_encode(content), zstd.ZstdCompressor.FLUSH_FRAME)


def unpack_content(packed: bytes) -> Content:
    return _decode_content(zstd.ZstdDecompressor().decompress(packed))


def pack_urls(urls: list[str]) -> bytes:
    return _compress(_encode(urls))


def unpack_urls(packed: bytes) -> list[str]:
    return msgspec.msgpack.decode(zstd.decompress(packed), type=list[str])


class Dictionary:
    """Packs and unpacks the sources of one site."""

    def __init__(self, packed: bytes) -> None:
        self.packed = packed
        raw = zstd.decompress(packed)
        self.size = len(raw)
        self._zstd = zstd.ZstdDict(_PADDING + raw, is_raw=True)
        self._is_used = False

    @classmethod
    def of_page(cls, body: bytes) -> "Dictionary":
        half = DICTIONARY_BYTES // 2
        # A template is the start and the end of a page.
        sample = body if len(body) <= DICTIONARY_BYTES else body[:half] + body[-half:]
        return cls(_compress(sample))

    def pack(self, source: Source) -> bytes:
        # Digesting costs as much as several pages, and most sites of an import have only one.
        form = self._zstd.as_digested_dict if self._is_used else self._zstd.as_prefix
        self._is_used = True
        return zstd.compress(_encode(source), LEVEL, zstd_dict=form)

    def unpack(self, packed: bytes) -> Source:
        return _decode_source(zstd.decompress(packed, self._zstd))
