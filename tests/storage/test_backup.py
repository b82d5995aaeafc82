import random
import subprocess
import sys
import zipfile

import pytest

from blogtrawl.storage.folder import Folder
from tests.corpora import change, exported, post, store
from tests.web import wait_for

KILLED_BEFORE_THE_END = """
import os, pathlib, sys
from blogtrawl.storage import backup
backup.verify = lambda *_: os.killpg(0, 9)
backup.back_up(backup.Folder(sys.argv[1]), pathlib.Path(sys.argv[2]))
"""


@pytest.fixture
def folder(tmp_path):
    pick = random.Random(0)
    pages = [post(f"https://ann.org/{number}", text=pick.randbytes(3000).hex()) for number in range(100)]
    folder = Folder(store(tmp_path / "crawl", *pages))
    folder.models.mkdir()
    with zipfile.ZipFile(folder.models / "a.npz", "w") as model:
        model.writestr("weights", pick.randbytes(1000))
    return folder


def zero(file, count):
    with file.open("r+b") as opened:
        opened.seek(file.stat().st_size // 2)
        opened.write(bytes(count))


def test_a_backup_exports_as_its_crawl_does(folder, tmp_path, cli):
    assert cli("backup", folder.path, tmp_path / "copy")[0] == 0
    assert exported(tmp_path / "copy") == exported(folder.path)


@pytest.mark.parametrize(
    ("spoil", "name"),
    [
        (lambda folder: zero(folder.crawl_file, 100_000), "crawl.db"),
        (lambda folder: change(folder.path, "UPDATE bodies SET source = zeroblob(99) WHERE seq = 50"), "crawl.db"),
        (lambda folder: change(folder.path, "DELETE FROM dictionaries"), "crawl.db"),
        (lambda folder: zero(folder.models / "a.npz", 10), "a.npz"),
    ],
)
def test_a_damaged_crawl_gets_no_backup(folder, tmp_path, cli, spoil, name):
    spoil(folder)

    code, _, said = cli("backup", folder.path, tmp_path / "copy")

    assert code == 2 and f"{name} is damaged" in said
    assert list(tmp_path.iterdir()) == [folder.path]


def test_a_killed_backup_leaves_no_hidden_copy(folder, tmp_path):
    command = [sys.executable, "-c", KILLED_BEFORE_THE_END, folder.path, tmp_path / "copy"]

    assert subprocess.run(command, start_new_session=True).returncode == -9

    wait_for(lambda: list(tmp_path.iterdir()) == [folder.path])
