"""The first release's folders get the rule for opt-outs from the evidence that they hold."""

import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from blogtrawl.crawler.folder.opening import open_folder
from blogtrawl.crawler.folder.status import read_status
from blogtrawl.storage.packing import Dictionary
from tests.corpora import exported

BANNING, SIGNALLING, REFUSING, WITHDRAWN, WITH_HEADER, WITH_META = (
    f"https://web-diary{n}.example" for n in range(3, 9)
)


@pytest.fixture
def stored(tmp_path):
    with tarfile.open(Path(__file__).with_name("folder.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    with closing(sqlite3.connect(tmp_path / "crawl/crawl.db", isolation_level=None)) as connection:
        yield connection


def change_responses(stored, origin, headers=(), head=b""):
    query = """SELECT seq, source, body FROM pages JOIN bodies USING (seq)
        JOIN dictionaries ON dictionaries.id = dictionary_id WHERE instr(url, ?)"""
    for seq, packed, body in stored.execute(query, (origin,)).fetchall():
        dictionary = Dictionary(body)
        source = dictionary.unpack(packed)
        source.headers += headers
        source.body = source.body.replace(b"<head>", b"<head>" + head)
        stored.execute("UPDATE bodies SET source = ? WHERE seq = ?", (dictionary.pack(source), seq))


def test_stored_robots_files_headers_and_bodies_are_read_with_no_new_crawl(stored, tmp_path):
    files = {
        BANNING: "User-agent: CCBot\nDisallow: /",
        SIGNALLING: "Content-Signal: ai-train=no",
        REFUSING: "",
        WITHDRAWN: "User-agent: *\nAllow: /",
        WITH_META: "User-agent: *\nAllow: /",
    }
    stored.executemany("INSERT INTO robots VALUES (?, 1, ?)", files.items())
    for origin in (REFUSING, WITHDRAWN, WITH_META):
        stored.execute("UPDATE pages SET content_signal = 'ai-train=no' WHERE instr(url, ?)", (origin,))
    change_responses(stored, WITH_HEADER, headers=[("Content-Usage", "train-ai=n")])
    change_responses(stored, WITH_META, head=b'<meta name="content-signal" content="ai-train=no">')

    folder = open_folder(tmp_path / "crawl")
    rulings = stored.execute(
        "SELECT DISTINCT substr(url, 1, ?), opt_out FROM pages WHERE opt_out NOT NULL", (len(BANNING),)
    )
    assert dict(rulings) == {
        BANNING: "robots_ai_agents",
        SIGNALLING: "robots_content_signal",
        REFUSING: "content_signal",
        WITH_HEADER: "content_usage",
        WITH_META: "content_signal",
    }
    posts, left_out = exported(folder.path, kind="post", min_length=1)
    assert read_status(folder).usable_posts == len(posts)
    assert left_out["opted_out"] >= 5
