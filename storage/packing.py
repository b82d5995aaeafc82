"""The compressed parts of a page.

Content is packed alone, so that exports read it quickly. The source is packed against one page of its site, with
which it shares most of its bytes.
"""

import threading

import msgspec
import zstandard
from msgspec import Struct

from blogtrawl.storage.records import Content, Link

LEVEL = 3
DICTIONARY_BYTES = 256 * 1024
DAMAGE = (zstandard.ZstdError, msgspec.DecodeError, UnicodeDecodeError)  # what unpacking damaged bytes raises


class Source(Struct, array_like=True, gc=False):
    body: bytes
    headers: list[tuple[str, str]]
    status: int
    links: list[Link]  # those that the site's earlier pages had not shown


class _Codecs(threading.local):
    """A zstandard context serves one thread at a time."""

    def __init__(self) -> None:
        self.compressor = zstandard.ZstdCompressor(LEVEL)
        self.decompressor = zstandard.ZstdDecompressor()


_codecs = _Codecs()
_encode = msgspec.msgpack.Encoder().encode
_decode_content = msgspec.msgpack.Decoder(Content).decode
_decode_source = msgspec.msgpack.Decoder(Source).decode


def pack_content(content: Content) -> bytes:
    return _codecs.compressor.compress(_encode(content))


def unpack_content(packed: bytes) -> Content:
    return _decode_content(_codecs.decompressor.decompress(packed))


class Dictionary:
    """Packs and unpacks the sources of one site."""

    def __init__(self, packed: bytes) -> None:
        self.packed = packed
        raw = _codecs.decompressor.decompress(packed)
        self.size = len(raw)
        self._zstd = zstandard.ZstdCompressionDict(raw, dict_type=zstandard.DICT_TYPE_RAWCONTENT)
        self._parameters = zstandard.ZstdCompressionParameters.from_level(
            LEVEL, source_size=len(raw), dict_size=len(raw), window_log=20
        )
        self._prepared = False

    @classmethod
    def of_page(cls, body: bytes) -> "Dictionary":
        half = DICTIONARY_BYTES // 2
        # A template is the start and the end of a page.
        sample = body if len(body) <= DICTIONARY_BYTES else body[:half] + body[-half:]
        return cls(_codecs.compressor.compress(sample))

    def pack(self, source: Source) -> bytes:
        if not self._prepared:
            self._zstd.precompute_compress(compression_params=self._parameters)
            self._prepared = True
        return zstandard.ZstdCompressor(LEVEL, dict_data=self._zstd).compress(_encode(source))

    def unpack(self, packed: bytes) -> Source:
        return _decode_source(zstandard.ZstdDecompressor(dict_data=self._zstd).decompress(packed))
