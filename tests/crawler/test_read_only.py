"""A crawl on a real read-only mount, in a mount namespace of the test's own."""

import json
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from tests.corpora import exported, varied

MOUNTED = ["unshare", "-rm", "sh", "-c", 'mount --bind "$0" "$0" && mount -o remount,bind,ro "$0" && exec "$@"']
COMMANDS = """
import contextlib, io, json, sys
from blogtrawl.crawler.cli.main import main
for command in json.loads(sys.argv[1]):
    with contextlib.redirect_stdout(io.StringIO()) as said, contextlib.redirect_stderr(said):
        code = main(command)
    print(json.dumps([code, said.getvalue()]))
"""
KILLED_WRITER = """
import os, sqlite3, sys
with sqlite3.connect(sys.argv[1]) as database:
    database.execute("UPDATE pages SET lang = 'la'")
os._exit(0)
"""


def finished(path):
    varied(path)


def read_before(path):
    exported(varied(path))


def with_log(path):
    subprocess.run([sys.executable, "-c", KILLED_WRITER, varied(path) / "crawl.db"], check=True)


def with_log_but_no_index(path):
    with_log(path)
    (path / "crawl.db-shm").unlink()


def released(path):
    with tarfile.open(Path(__file__).parents[1] / "released" / "folder.tar.xz") as archive:
        archive.extractall(path.parent, filter="data")


@pytest.mark.parametrize("make", [finished, read_before, with_log, with_log_but_no_index, released])
def test_it_is_exported_backed_up_and_asked_but_never_changed(tmp_path, monkeypatch, make):
    crawl, output, scratch = tmp_path / "crawl", tmp_path / "pages.jsonl", tmp_path / "scratch"
    if not shutil.which("unshare") or subprocess.run([*MOUNTED, tmp_path, "true"]).returncode:
        pytest.skip("this machine permits no private mounts")
    make(crawl)
    expected, _ = exported(shutil.copytree(crawl, tmp_path / "writable"))
    scratch.mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    commands = [
        ["export", crawl, "-o", output],
        ["export", crawl, "-o", tmp_path / "dataset"],
        ["backup", crawl, tmp_path / "copy"],
        ["status", crawl],
        ["why", crawl, expected[0]["url"]],
        ["remove", crawl, "ann.org"],
        ["resume", crawl],
    ]

    printed = subprocess.check_output(
        [*MOUNTED, crawl, sys.executable, "-c", COMMANDS, json.dumps(commands, default=str)]
    )

    *reading, remove, resume = map(json.loads, printed.splitlines())
    assert [said for code, said in reading if code] == []
    assert remove[0] == resume[0] == 2 and "is read-only" in remove[1] and "is read-only" in resume[1]
    assert list(map(json.loads, output.read_bytes().splitlines())) == expected == exported(tmp_path / "copy")[0]
    assert list(scratch.iterdir()) == []
