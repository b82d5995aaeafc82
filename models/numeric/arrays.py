"""Files of named arrays: the form of every model and data set. Reading one runs no code from it."""

import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from blogtrawl.storage.records import UserError

Arrays: TypeAlias = Mapping[str, NDArray[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Indices: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Sparse: TypeAlias = Any  # a csr_array; SciPy has no types

_MALFORMED = (EOFError, IndexError, KeyError, TypeError, ValueError, zipfile.BadZipFile, zlib.error)


def save_arrays(path: Path, arrays: Arrays) -> None:
    """The same arrays give the same bytes, and the file appears whole or not at all."""
    partial = path.with_name(path.name + ".part")
    with partial.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)


@contextmanager
def open_arrays(path: Path, kind: str) -> Iterator[Arrays]:
    """Build the `kind` of thing inside the block, so that a missing or misshapen array is reported like damage."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            yield dict(archive)
    except (OSError, *_MALFORMED) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is damaged, or another kind of file"
        raise UserError(f"{path} cannot be read as {kind}: {cause}. Restore the file, or use another.") from error


def pack_lines(lines: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(lines).encode(errors="replace"), np.uint8)


def unpack_lines(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode().split("\n") if len(packed) else []


def to_byte_planes(numbers: Indices) -> NDArray[np.uint8]:
    """A row for each of the four bytes. Small numbers compress to half the size this way."""
    return numbers.astype("<u4").view(np.uint8).reshape(-1, 4).T.copy()


def from_byte_planes(planes: NDArray[np.uint8]) -> NDArray[np.uint32]:
    return planes.T.copy().view("<u4").ravel()
