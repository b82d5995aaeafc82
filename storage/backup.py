"""A consistent and verified copy of a crawl, running or not."""

import shutil
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from blogtrawl.storage.disk.scratch import folder_beside
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.packing import DAMAGE
from blogtrawl.storage.queries.stored import PageReader
from blogtrawl.storage.records import UserError


def check_destination(folder: Folder, destination: Path) -> None:
    if destination.exists() and (destination.is_file() or any(destination.iterdir())):
        raise UserError(f"{destination} already holds something. Name a new folder for the copy.")
    if destination.resolve().is_relative_to(folder.path.resolve()):
        raise UserError(f"{destination} lies inside the crawl. Name a folder outside it.")


def back_up(folder: Folder, destination: Path) -> None:
    """The destination is a crawl folder itself, and appears only once it is whole and has been read back."""
    if folder.is_spread():
        raise UserError(f"The pages of {folder.path} lie in shards. Copy them with: blogtrawl gather {folder.path} TO")
    check_destination(folder, destination)
    destination = destination.resolve()
    with folder_beside(destination) as scratch:
        copy = Folder(scratch / "copy")
        copy.path.mkdir()
        _copy_databases(folder, copy)
        copy_settings_and_models(folder, copy)
        verify(copy, folder)
        copy.path.rename(destination)


def verify(copy: Folder, original: Folder) -> None:
    """Read all of the copy, and refuse it if anything is damaged."""
    checks = [(copy.control_file, _check_database), (copy.crawl_file, _check_database), (copy.crawl_file, _check_pages)]
    for file, check in [*checks, *((model, _check_model) for model in copy.models.glob("*.npz"))]:
        try:
            check(file)
        except (sqlite3.DatabaseError, zipfile.BadZipFile, zlib.error, *DAMAGE) as error:
            raise UserError(
                f"{original.path / file.relative_to(copy.path)} is damaged ({error}), so no copy was made. "
                "Check the disk, and keep your earlier backups."
            ) from None


def _copy_databases(folder: Folder, copy: Folder) -> None:
    with closing(folder.read()) as crawl, closing(folder.read_control()) as control:
        with _no_new_commands(folder):  # so that no command is in one copy and not the other
            crawl.execute("BEGIN")
            crawl.execute("SELECT 1 FROM meta").fetchall()
            _copy_database(control, copy.control_file)
        _copy_database(crawl, copy.crawl_file)


@contextmanager
def _no_new_commands(folder: Folder) -> Iterator[None]:
    if folder.is_read_only():
        yield
        return
    with folder.control() as gate:
        gate.execute("BEGIN IMMEDIATE")
        yield


def _copy_database(source: sqlite3.Connection, file: Path) -> None:
    with closing(sqlite3.connect(file)) as copy:
        source.backup(copy)


def copy_settings_and_models(folder: Folder, copy: Folder) -> None:
    """Without their permissions, since the copy of a read-only crawl must resume."""
    if folder.settings_file.exists():
        shutil.copyfile(folder.settings_file, copy.settings_file)
    if not folder.models.exists():
        return
    copy.models.mkdir()
    for model in folder.models.iterdir():
        if model.is_dir():
            shutil.copytree(model, copy.models / model.name)
        else:
            with suppress(FileNotFoundError):  # the worker has just replaced it
                shutil.copyfile(model, copy.models / model.name)


def _check_database(file: Path) -> None:
    with closing(sqlite3.connect(file)) as database:
        (verdict,) = database.execute("PRAGMA integrity_check(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(verdict.splitlines()[-1])


def _check_pages(file: Path) -> None:
    """SQLite checks its own structure, and not what the rows hold."""
    with closing(sqlite3.connect(file)) as stored:
        stored.row_factory = sqlite3.Row
        readable = sum(1 for _ in PageReader(stored).scan())
        if lost := stored.execute("SELECT count(*) FROM pages").fetchone()[0] - readable:
            raise sqlite3.DatabaseError(f"{lost:,} pages have no body")


def _check_model(file: Path) -> None:
    with zipfile.ZipFile(file) as archive:
        if name := archive.testzip():
            raise zipfile.BadZipFile(f"{name} fails its checksum")
