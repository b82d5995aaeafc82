"""Compression, chosen by the format's name."""

import gzip
from contextlib import AbstractContextManager, nullcontext
from typing import IO, cast

from blogtrawl.storage.disk.zstd import zstd

GZIP_LEVEL = 3  # twice the speed of the usual 6, for files about a tenth larger


def compressing(file: IO[bytes], format_name: str) -> AbstractContextManager[IO[bytes]]:
    """Leaving the context ends the compressed stream and leaves `file` open."""
    if format_name.endswith(".gz"):
        # With no name and no time in the header, the same records give the same bytes.
        return cast(IO[bytes], gzip.GzipFile("", "wb", GZIP_LEVEL, file, mtime=0))
    if format_name.endswith(".zst"):
        return cast(IO[bytes], zstd.ZstdFile(file, "wb", options={zstd.CompressionParameter.checksum_flag: 1}))
    return nullcontext(file)


def decompressing(file: IO[bytes], format_name: str) -> IO[bytes]:
    if format_name.endswith(".gz"):
        return cast(IO[bytes], gzip.GzipFile(fileobj=file))
    if format_name.endswith(".zst"):
        return cast(IO[bytes], zstd.ZstdFile(file))
    return file
