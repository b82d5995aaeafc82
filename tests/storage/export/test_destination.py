import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from blogtrawl.crawler.actions.exporting.writing import export
from blogtrawl.storage.records import UserError
from tests.corpora import change, varied
from tests.web import wait_for

KILLED_AT_THE_END = """
import os, sys
from blogtrawl.crawler.actions.exporting.writing import export
export(sys.argv[1], sys.argv[2], progress=lambda done, total: done == total and os.kill(os.getpid(), 9))
"""


@pytest.fixture
def crawl(tmp_path):
    (tmp_path / "out").mkdir()
    return varied(tmp_path / "crawl")


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_a_killed_export_leaves_the_earlier_file_and_no_hidden_copy(tmp_path, crawl):
    output = tmp_path / "out" / "pages.jsonl"
    output.write_text("earlier")
    assert subprocess.run([sys.executable, "-c", KILLED_AT_THE_END, crawl, output]).returncode == -signal.SIGKILL
    assert output.read_text() == "earlier"
    wait_for(lambda: list(output.parent.iterdir()) == [output])


def test_the_next_export_clears_what_a_power_cut_left(tmp_path, crawl):
    (tmp_path / "out" / ".pages.jsonl.partial" / "new").mkdir(parents=True)
    export(crawl, tmp_path / "out" / "pages.jsonl")
    assert [file.name for file in (tmp_path / "out").iterdir()] == ["pages.jsonl"]


@pytest.mark.parametrize(("name", "format"), [("a.parquet", None), ("a.csv.gz", None), ("a", "dataset"), ("a", "text")])
def test_an_interrupted_export_changes_nothing(tmp_path, crawl, name, format):
    def interrupt(done, total):
        if done == total:
            raise KeyboardInterrupt

    export(crawl, tmp_path / "out" / name, format=format)
    before = contents(tmp_path / "out")
    change(crawl, "DELETE FROM pages WHERE url LIKE '%bob%'")
    with pytest.raises(KeyboardInterrupt):
        export(crawl, tmp_path / "out" / name, format=format, progress=interrupt)
    assert contents(tmp_path / "out") == before


def test_a_second_export_to_the_same_name_is_refused_while_the_first_runs(tmp_path, crawl):
    def meanwhile(done, total):
        with pytest.raises(UserError, match="Another export"):
            export(crawl, tmp_path / "a.jsonl")

    assert export(crawl, tmp_path / "a.jsonl", progress=meanwhile).records == 4
    assert len((tmp_path / "a.jsonl").read_bytes().splitlines()) == 4


@pytest.mark.parametrize("format", ["dataset", "text"])
@pytest.mark.parametrize(
    "touch",
    [
        lambda folder: (folder / "notes.txt").write_text("mine"),
        lambda folder: (folder / "drafts").mkdir(),
        lambda folder: (folder / "elsewhere").symlink_to(folder.parent),
        lambda folder: max(folder.glob("*/*")).with_stem("0123456789abcdef").write_text("mine"),
        lambda folder: max(folder.glob("*/*")).write_text("corrected"),
        lambda folder: max([*folder.glob("README.md"), *folder.glob("index.csv")]).write_text("rewritten"),
    ],
)
def test_a_folder_is_replaced_only_while_it_is_as_an_export_wrote_it(tmp_path, crawl, format, touch):
    output = tmp_path / "out"
    export(crawl, output, format=format)
    min(output.glob("*/*")).rename(tmp_path / "taken-out")
    export(crawl, output, format=format)
    touch(output)
    before = contents(output)
    with pytest.raises(UserError, match="not known to be as an export wrote it"):
        export(crawl, output, format=format)
    assert contents(output) == before


@pytest.mark.parametrize(("format", "names"), [("dataset", ["README.md", "manifest.json"]), ("text", ["index.csv"])])
def test_the_users_own_files_are_not_taken_for_an_export_by_their_names(tmp_path, crawl, format, names):
    for name in names:
        (tmp_path / "out" / name).write_text("{}")
    with pytest.raises(UserError, match=f"holds {names[0]}"):
        export(crawl, tmp_path / "out", format=format)


def test_a_link_is_written_through_and_a_private_file_stays_private(tmp_path, crawl):
    real, link = tmp_path / "real.jsonl", tmp_path / "link.jsonl"
    real.touch(0o600)
    link.symlink_to(real)
    export(crawl, link)
    assert link.is_symlink()
    assert (real.stat().st_mode & 0o777, len(real.read_bytes().splitlines())) == (0o600, 4)


def test_a_named_pipe_is_written_to_and_not_replaced(tmp_path, crawl):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with ThreadPoolExecutor(1) as reader:
        received = reader.submit(pipe.read_bytes)
        export(crawl, pipe)
    assert pipe.is_fifo()
    assert len(received.result().splitlines()) == 4
