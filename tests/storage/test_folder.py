import shutil
import sqlite3
from contextlib import closing

import pytest

from blogtrawl.storage import folder as folder_module
from blogtrawl.storage.backup import back_up
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import UserError


def change(file, sql):
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(sql)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda file: change(file, "PRAGMA user_version = 99"), "newer blogtrawl"),
        (lambda file: change(file, "PRAGMA application_id = 1"), "another program"),
        (lambda file: file.write_bytes(b"not a database" * 100), "damaged"),
        (lambda file: file.write_bytes(file.read_bytes()[:9000]), "damaged"),
        (lambda file: file.write_bytes(b""), "damaged"),
        (lambda file: file.with_name("control.db").unlink(), "control.db is missing"),
    ],
)
@pytest.mark.parametrize("command", ["status", "resume"])
def test_a_newer_or_damaged_folder_is_refused_and_left_untouched(tmp_path, cli, spoil, message, command):
    folder = Folder.create(tmp_path / "crawl")
    spoil(folder.crawl_file)
    before = folder.crawl_file.read_bytes()

    code, _, said = cli(command, folder.path)

    assert code == 2 and message in said
    assert folder.crawl_file.read_bytes() == before


def test_a_folder_is_migrated_whole_or_not_at_all(tmp_path, monkeypatch):
    folder = Folder.create(tmp_path / "crawl")
    change(folder.crawl_file, "INSERT INTO meta VALUES ('kept', 1)")
    schema = shutil.copytree(folder_module.SCHEMA, tmp_path / "schema")
    monkeypatch.setattr(folder_module, "SCHEMA", schema)
    step = schema / f"crawl-{len(list(schema.glob('crawl-*.sql'))) + 1}.sql"

    step.write_text("ALTER TABLE meta ADD COLUMN note; SELECT no_such_function();")
    with pytest.raises(sqlite3.OperationalError):
        Folder.open(folder.path)
    step.write_text("ALTER TABLE meta ADD COLUMN note DEFAULT 'new';")

    with closing(Folder.open(folder.path).read()) as stored:
        assert tuple(stored.execute("SELECT * FROM meta").fetchone()) == ("kept", 1, "new")


def test_a_backup_overwrites_nothing(tmp_path):
    folder = Folder.create(tmp_path / "crawl")

    with pytest.raises(UserError, match="already holds"):
        back_up(folder, tmp_path)
    with pytest.raises(UserError, match="inside the crawl"):
        back_up(folder, folder.path / "copy")


def test_an_old_sqlite_is_named_as_the_cause_before_anything_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(UserError, match=r"needs 3\.35 or later"):
        Folder.create(tmp_path / "crawl")
    assert not (tmp_path / "crawl").exists()
