"""A crawl is a folder: its files, their format version, and the lock that names its one writer."""

import os
import shutil
import sqlite3
import weakref
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path

from blogtrawl.storage import blocks, commands
from blogtrawl.storage.disk import locks
from blogtrawl.storage.disk.scratch import temporary_folder
from blogtrawl.storage.records import UserError

SCHEMA = Path(__file__).with_name("schema")
APPLICATION_ID = 0x626C6F67  # "blog"
BUSY_SECONDS = 30
OLDEST_SQLITE = (3, 35)  # every crawl's schema has upserts with no conflict target, which 3.34 cannot parse
PAGE_BYTES = 2048  # a packed page is a few kB, and half of SQLite's page goes to waste beside each


class FolderBusy(UserError):
    """Another process is the folder's writer."""


class Folder:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        _check_sqlite()
        self.path = Path(path)
        self.crawl_file = self.path / "crawl.db"
        self.control_file = self.path / "control.db"
        self.settings_file = self.path / "settings.toml"
        self.models = self.path / "models"
        self.link_words_file = self.models / "link-words.npz"
        self.cluster_file = self.path / "cluster.json"
        self.shard_file = self.path / "is-a-shard"
        self._lock_file = self.path / "writer.lock"

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> "Folder":
        """An existing crawl, with this release's tables. `crawler.folder.opening` also takes its `upgrade_steps`."""
        folder = cls(path)
        if not folder.exists():
            raise UserError(f"{path} is not a crawl folder. Check the path, or start one: blogtrawl crawl {path} URL")
        folder._upgrade()
        return folder

    @classmethod
    def create(cls, path: str | os.PathLike[str]) -> "Folder":
        """The crawl at this path, started empty if there is none."""
        folder = cls(path)
        if folder.path.is_file():
            raise UserError(f"{path} is a file. The first argument names the folder that will hold the crawl.")
        folder.path.mkdir(parents=True, exist_ok=True)
        folder._upgrade()
        return folder

    def exists(self) -> bool:
        return self.crawl_file.is_file()

    def is_spread(self) -> bool:
        """Whether it heads a crawl on a cluster. Its own pages are then only a sample of the shards'."""
        return self.cluster_file.is_file()

    def is_read_only(self) -> bool:
        return any(each.exists() and not os.access(each, os.W_OK) for each in (self.path, self.path / "crawl.db"))

    def needs_writing_to_be_read(self) -> bool:
        """Whether it has an older format, unsettled sites, or a log that SQLite has yet to index."""
        files = (self.control_file, self.crawl_file)
        if any(_size(_beside(file, "wal")) and not _beside(file, "shm").exists() for file in files):
            return True
        return any(map(_pending_migrations, files)) or bool(self.upgrade_steps()) or self._was_left_unsettled()

    def read_through_copy(self) -> Path:
        """Read a temporary copy of the databases from now on, for as long as this object lives. Returns its folder."""
        if pid := self.writer_pid():
            raise FolderBusy(f"{self.path} is being written by process {pid}, of an older blogtrawl. Wait for it.")
        stack = ExitStack()
        weakref.finalize(self, stack.close)
        copy = Folder(stack.enter_context(temporary_folder()))
        databases = (self.control_file, self.crawl_file)
        for file in (*databases, *(_beside(each, "wal") for each in databases), self.settings_file):
            if file.exists():
                shutil.copyfile(file, copy.path / file.name)
        self.control_file, self.crawl_file = copy.control_file, copy.crawl_file
        return copy.path

    def upgrade_steps(self) -> list[str]:
        """What the scripts of an upgrade have left to be done in Python."""
        with closing(self.read()) as stored:
            return [name for (name,) in stored.execute("SELECT name FROM upgrade_steps ORDER BY seq")]

    def has_unsettled_sites(self) -> bool:
        """Whether some pages' verdicts have yet to take in the rest of their sites."""
        with closing(self.read()) as stored:
            return stored.execute("SELECT 1 FROM unsettled").fetchone() is not None

    def read(self) -> sqlite3.Connection:
        """A read-only connection to the crawl's file, in autocommit: BEGIN holds a snapshot, and the WAL with it.

        It does not see the pages and sites whose removal is queued.
        """
        stored = _connect_read_only(self.crawl_file)
        try:
            if removals := self._removals_unknown_to(stored):
                blocks.hide(stored, removals)
        except BaseException:
            stored.close()
            raise
        return stored

    def queued_removals(self) -> set[str]:
        """The blocks that the writer has yet to apply."""
        with closing(_connect_read_only(self.crawl_file)) as stored:
            return self._removals_unknown_to(stored)

    @contextmanager
    def snapshot(self) -> Iterator[sqlite3.Connection]:
        """For several short reads of one commit."""
        with closing(self.read()) as stored:
            stored.execute("BEGIN")
            yield stored

    def read_control(self) -> sqlite3.Connection:
        return _connect_read_only(self.control_file)

    @contextmanager
    def control(self) -> Iterator[sqlite3.Connection]:
        """One short transaction on the second file."""
        self._check_writable()
        with closing(sqlite3.connect(self.control_file, timeout=BUSY_SECONDS)) as connection, connection:
            connection.row_factory = sqlite3.Row
            yield connection

    def disk_bytes(self) -> int:
        return sum(map(_size, self.path.rglob("*")))

    def model_bytes(self) -> int:
        return sum(map(_size, self.models.rglob("*")))

    def wal_bytes(self) -> int:
        return _size(_beside(self.crawl_file, "wal"))

    def version(self) -> object:
        """It differs after any commit to the crawl's file or a shard's, and after any command."""
        files = (file.stat() for file in sorted(self.path.rglob("*.db*")) if not file.name.endswith("-shm"))
        try:
            return [(stat.st_mtime_ns, stat.st_size) for stat in files if stat.st_size]
        except FileNotFoundError:  # a WAL has just gone
            return object()

    def writer_lock(self, patience: float = 2.0) -> AbstractContextManager[None]:
        """Be the one writer of the crawl's file. The patience outlasts a command that is the writer for a moment."""

        def busy(pid: str) -> FolderBusy:
            return FolderBusy(
                f"{self.path} is in use by process {pid}. "
                "Stop that process or wait for it; status, export and label work meanwhile."
            )

        self._check_writable()
        return locks.hold(self._lock_file, busy, patience)

    def writer_pid(self) -> int | None:
        """The process that is writing, if one is."""
        return locks.holder(self._lock_file)

    def _was_left_unsettled(self) -> bool:
        return self.has_unsettled_sites() and not self.writer_pid()

    def _check_writable(self) -> None:
        if self.is_read_only():
            raise UserError(f"{self.path} is read-only. To change it, make a copy: blogtrawl backup {self.path} TO")

    def _removals_unknown_to(self, stored: sqlite3.Connection) -> set[str]:
        if not self.control_file.exists():  # the copy of a shard's file, which had applied them
            return set()
        applied = stored.execute("SELECT value FROM meta WHERE key = 'applied_command'").fetchone()
        with closing(self.read_control()) as control:
            return commands.queued_removals(control, after=applied[0] if applied else 0)

    def _upgrade(self) -> None:
        # Both files are checked before either is changed. The crawl's file comes last: it marks a whole folder.
        files = (self.control_file, self.crawl_file)
        if self.exists() and not self.control_file.exists():
            raise UserError(f"{self.path} is damaged: {self.control_file.name} is missing. Restore it from a backup.")
        if any([_pending_migrations(file) for file in files]):  # noqa: C419
            with self.writer_lock():
                _migrate(self.control_file)
                _migrate(self.crawl_file, if_new="DELETE FROM upgrade_steps")


def _check_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise UserError(
            f"This Python uses SQLite {sqlite3.sqlite_version}, and blogtrawl needs 3.35 or later. Install blogtrawl "
            "under a Python that brings its own SQLite, such as one from conda or `uv python install`."
        )


def _size(file: Path) -> int:
    try:
        return file.stat().st_size
    except FileNotFoundError:  # WAL files come and go
        return 0


def _beside(database: Path, suffix: str) -> Path:
    return database.with_name(f"{database.name}-{suffix}")


def read_only_uri(file: Path) -> str:
    """A reader makes a log and its index beside the file. Where it cannot, and no writer has, the file is at rest."""
    has_log = _beside(file, "wal").exists() and _beside(file, "shm").exists()
    is_at_rest = not (has_log or os.access(file.parent, os.W_OK))
    return f"{file.resolve().as_uri()}?mode=ro&immutable={int(is_at_rest)}"


def _connect_read_only(file: Path) -> sqlite3.Connection:
    uri = read_only_uri(file)
    connection = sqlite3.connect(uri, uri=True, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    connection.row_factory = sqlite3.Row
    return connection


def _pending_migrations(file: Path) -> list[tuple[int, Path]]:
    """The scripts that lead from the file's version to ours: `crawl-2.sql` turns version 1 into 2."""
    latest = len(list(SCHEMA.glob(f"{file.stem}-*.sql")))
    version = _version(file) if file.exists() else 0
    if version > latest:
        raise UserError(
            f"{file} has format {version}, from a newer blogtrawl; this one reads up to {latest}. Upgrade blogtrawl."
        )
    return [(step, SCHEMA / f"{file.stem}-{step}.sql") for step in range(version + 1, latest + 1)]


def _version(file: Path) -> int:
    try:
        with closing(_connect_read_only(file)) as connection:
            tables = connection.execute("SELECT count(*) FROM sqlite_schema").fetchone()[0]
            application = connection.execute("PRAGMA application_id").fetchone()[0]
            version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    except sqlite3.OperationalError as error:
        raise UserError(f"{file} cannot be opened ({error}). Check the folder's permissions and free space.") from None
    except sqlite3.DatabaseError as error:
        raise UserError(f"{file} is damaged ({error}) and was left as it is. Restore it from a backup.") from None
    if not tables:
        raise UserError(f"{file} is damaged (it is empty) and was left as it is. Restore it from a backup.")
    if application != APPLICATION_ID:
        raise UserError(f"{file} belongs to another program and was left as it is. Choose another folder.")
    return version


def _migrate(file: Path, if_new: str = "") -> None:
    steps = _pending_migrations(file)
    # A new file gets its name only once it is whole.
    target = file if file.exists() else file.with_suffix(".draft")
    if target != file:
        target.unlink(missing_ok=True)
    with closing(sqlite3.connect(target, isolation_level=None)) as connection:
        connection.execute(f"PRAGMA page_size = {PAGE_BYTES}")  # only a new file takes it
        for version, script in steps:
            connection.executescript(
                f"BEGIN; {script.read_text()}\n"
                f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {version}; COMMIT;"
            )
        if target != file:
            connection.execute(if_new)
        connection.execute("PRAGMA journal_mode = WAL")
    target.replace(file)
