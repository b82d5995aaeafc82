"""Files of named arrays. Reading one runs no code from it."""

import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from blogtrawl.models.detector.vectors import LAYOUT
from blogtrawl.storage.records import UserError

Arrays = dict[str, NDArray[Any]]


def write_arrays(path: Path, arrays: Arrays) -> None:
    """The same arrays give the same bytes, and the file appears whole or not at all."""
    partial = path.with_name(path.name + ".part")
    with zipfile.ZipFile(partial, "w") as archive:
        for name, array in {"layout": np.array(LAYOUT), **arrays}.items():
            member = zipfile.ZipInfo(f"{name}.npy")
            member.compress_type = zipfile.ZIP_DEFLATED
            with archive.open(member, "w") as file:
                np.save(file, array, allow_pickle=False)
    partial.replace(path)


def read_arrays(path: Path) -> Arrays:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            arrays = dict(archive)
        layout = int(arrays["layout"])
    except (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise UserError(f"Cannot read {path}: {error}. Restore the file, or use another model.") from error
    if layout != LAYOUT:
        raise UserError(f"{path} was made by a version of blogtrawl that sees pages differently. Use another model.")
    return arrays
