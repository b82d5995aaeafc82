"""A consistent copy of a crawl, running or not."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import UserError


def check_destination(folder: Folder, destination: Path) -> None:
    if destination.exists() and (destination.is_file() or any(destination.iterdir())):
        raise UserError(f"{destination} already holds something. Name a new folder for the copy.")
    if destination.resolve().is_relative_to(folder.path.resolve()):
        raise UserError(f"{destination} lies inside the crawl. Name a folder outside it.")


def back_up(folder: Folder, destination: Path) -> None:
    """The destination is a crawl folder itself, and appears only once it is whole."""
    if folder.is_spread():
        raise UserError(f"The pages of {folder.path} lie in shards. Copy them with: blogtrawl gather {folder.path} TO")
    check_destination(folder, destination)
    destination.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=destination.parent, prefix=f".{destination.name}.") as scratch:
        copy = Folder(Path(scratch, "copy"))
        copy.path.mkdir()
        with closing(folder.read()) as crawl:
            # The second file stands still while the snapshot is taken: no command is in one copy and not the other.
            with folder.control() as gate, folder.control() as control:
                gate.execute("BEGIN IMMEDIATE")
                crawl.execute("BEGIN")
                crawl.execute("SELECT 1 FROM meta").fetchall()
                _copy_database(control, copy.control_file)
            _copy_database(crawl, copy.crawl_file)
        if folder.settings_file.exists():
            shutil.copy2(folder.settings_file, copy.settings_file)
        if folder.models.exists():
            shutil.copytree(folder.models, copy.models)
        copy.path.rename(destination)


def _copy_database(source: sqlite3.Connection, file: Path) -> None:
    with closing(sqlite3.connect(file)) as copy:
        source.backup(copy)
