"""An archive's bytes, unpacked as a stream that can be taken up again at any record.

Archives pack each record alone, as a gzip member or in zstd frames, so unpacking can begin at any of them. In a file
that was packed as a whole it begins at the start, and passes over what was read before.
"""

import io
from collections import deque
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

from zlib_ng import zlib_ng

from blogtrawl.storage.disk.zstd import zstd

_GZIP_ERROR: Any = zlib_ng.error  # which its stubs take for an instance
_READ_ERRORS = (OSError, EOFError, _GZIP_ERROR, zstd.ZstdError)
MAX_DICTIONARY_BYTES = 64 << 20
MAX_GROWTH = 1100  # times its packed size, which is more than gzip can reach
_FREE_BYTES = 256 << 20  # unpacked, before that limit holds
_MOST_MARKS = 4096  # a record whose member has none is reached from an earlier one

_READ_BYTES = 32 << 10  # what follows a member's end is copied, so more is slower
_PIECE_BYTES = 1 << 20
_GZIP, _ZSTD, _DICTIONARY = b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"\x5d\x2a\x4d\x18"
_SKIPPABLE = b"\x2a\x4d\x18"  # the end of such a frame's magic number (RFC 8878, 3.1.2)


class Position(NamedTuple):
    part: int = 0  # of a WACZ file's archives, from 1
    offset: int = 0  # in the file as it is packed
    skip: int = 0  # unpacked bytes after that


class Unpacked(io.RawIOBase):
    """Damage ends the stream, and is kept in `problem`. Any other error is kept in `failure`: a parser may hide it."""

    def __init__(self, file: IO[bytes], start: Position) -> None:
        self.problem: str | None = None
        self.failure: Exception | None = None
        self.last_byte = b""
        self._file, self._part = file, start.part
        self._made = -start.skip
        self._marks = deque([(self._made, start.offset)])  # where members begin, unpacked and packed
        self._pieces = self._unpack(start.offset)
        self._piece = memoryview(b"")

    def position_of(self, place: int) -> Position:
        """Of a byte that has been read. Places must be asked for in order."""
        while len(self._marks) > 1 and self._marks[1][0] <= place:
            self._marks.popleft()
        begins, offset = self._marks[0]
        return Position(self._part, offset, place - begins)

    def peek(self, size: int) -> bytes:
        """Up to so many of the next bytes."""
        while not self._piece and (piece := self._next_piece()):
            self._piece = memoryview(piece)[max(0, -self._made) :]
            self._made += len(piece)
            self.last_byte = piece[-1:]
        return bytes(self._piece[:size])

    def read(self, size: int = _PIECE_BYTES) -> bytes:
        data = self.peek(size)
        self._piece = self._piece[len(data) :]
        return data

    def readinto(self, buffer: Any) -> int:
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._made - len(self._piece)

    def _next_piece(self) -> bytes:
        try:
            return next(filter(None, self._pieces), b"")
        except _READ_ERRORS as error:
            self.problem = describe(error)
            return b""
        except Exception as error:
            self.failure = error
            raise

    def _unpack(self, offset: int) -> Iterator[bytes]:
        self._file.seek(offset)
        data = self._file.read(4)
        if data.startswith(_GZIP):
            yield from self._members(data, lambda: zlib_ng.decompressobj(16 + zlib_ng.MAX_WBITS))
        elif data == _ZSTD or data[1:] == _SKIPPABLE:
            dictionary = _read_dictionary(self._file)
            self._file.seek(offset)
            yield from self._members(b"", lambda: zstd.ZstdDecompressor(dictionary))
        else:
            data += self._file.read(_READ_BYTES)
            while data:
                yield data
                data = self._file.read(_PIECE_BYTES)

    def _members(self, data: bytes, begin: Any) -> Iterator[bytes]:
        while data := data or self._file.read(_READ_BYTES):
            if not (data := data.lstrip(b"\0")):  # padding, as from a tape
                continue
            if len(self._marks) < _MOST_MARKS:
                self._marks.append((self._made, self._file.tell() - len(data)))
            member = begin()
            while True:
                yield (piece := member.decompress(data, _PIECE_BYTES))
                if self._made > _FREE_BYTES + MAX_GROWTH * self._file.tell():
                    raise OSError(f"it unpacks to more than {MAX_GROWTH:,} times its size")
                if member.eof:
                    break
                data = getattr(member, "unconsumed_tail", b"")  # zstd keeps its own
                if not (data or len(piece) == _PIECE_BYTES or (data := self._file.read(_READ_BYTES))):
                    raise EOFError
            data = member.unused_data


def _read_dictionary(file: IO[bytes]) -> Any:
    """The one that all frames of a .warc.zst need, from the skippable frame at its start."""
    file.seek(0)
    head = file.read(8)
    if not head.startswith(_DICTIONARY):
        return None
    content = file.read(min(int.from_bytes(head[4:], "little"), MAX_DICTIONARY_BYTES))
    if content.startswith(_ZSTD):
        content = zstd.ZstdDecompressor().decompress(content, MAX_DICTIONARY_BYTES)
    try:
        return zstd.ZstdDict(content)
    except ValueError as error:
        raise zstd.ZstdError from error


def unpacked_start(file: IO[bytes], most: int) -> bytes:
    """Raises `OSError` for a file that is damaged within so many bytes."""
    stream, data = Unpacked(file, Position()), bytearray()
    while len(data) < most and (piece := stream.read(most - len(data))):
        data += piece
    if stream.problem:
        raise OSError(stream.problem)
    return bytes(data)


def describe(error: Exception) -> str:
    if isinstance(error, EOFError):
        return "the file is cut short"
    if isinstance(error, (_GZIP_ERROR, zstd.ZstdError)):
        return f"its {'zstd' if isinstance(error, zstd.ZstdError) else 'gzip'} data is damaged"
    return getattr(error, "strerror", None) or str(error)
