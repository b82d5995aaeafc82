import gzip
import json

import pytest

from blogtrawl.crawler.actions.importing import import_files
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import UserError
from tests.archives import ranged, scattered, shop, warc
from tests.web import Crawl, Reply, post, redirect, wait_for

POSTS = {f"https://blog{n}.example/2024/03/post-{file}/" for n in range(4) for file in range(3)}


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr("blogtrawl.crawler.fetching.downloads.FIRST_PAUSE", 0.002)
    monkeypatch.setattr("blogtrawl.crawler.intake.reading.STRETCH_DOCUMENTS", 2)
    monkeypatch.setattr("blogtrawl.storage.sources.unpacking._READ_BYTES", 400)
    monkeypatch.setattr("blogtrawl.crawler.intake.run.TICK_SECONDS", 0.05)


def mine(path, *names, notes=None, **choices):
    on_note = pytest.fail if notes is None else notes.append
    return import_files(Folder(path), names, {"processes": 1}, on_note, blogs_only=True, **choices)


def test_a_listed_crawl_is_mined_through_drops_and_a_refusal_and_no_byte_is_lost(tmp_path, web):
    files = scattered()
    names = [f"crawl-data/C/warc/{number}.warc.gz" for number in range(3)]
    site = web({f"/{name}": ranged(data, most=1500, busy=1) for name, data in zip(names, files, strict=True)})
    site.routes["/crawl-data/C/warc.paths.gz"] = Reply(gzip.compress("\n".join(names).encode()))
    last = site.routes[f"/{names[2]}"]

    def refuse_its_end(asked):
        if asked.headers.get("Range") != "bytes=3000-":
            return last(asked)
        wait_for(lambda: Crawl(tmp_path).query("SELECT count(*) FROM imports") == [(3,)])
        return Reply(status=403)

    site.routes[f"/{names[2]}"] = refuse_its_end
    with pytest.raises(UserError, match="refuses us"):
        mine(tmp_path, site.at("/crawl-data/C/warc.paths.gz"))
    site.routes[f"/{names[2]}"] = ranged(files[2])
    site.log.clear()

    imported = mine(tmp_path, site.at("/crawl-data/C/warc.paths.gz"))

    assert set(Crawl(tmp_path).corpus) == POSTS
    assert (imported.tally["stored"], imported.tally.total(), imported.finished) == (12, 24, 3)
    assert Crawl(tmp_path).query("SELECT count(*) FROM urls") == [(12,)]
    assert [(asked.path, "Range" in asked.headers) for asked in site.log[1:]] == [(f"/{names[2]}", True)]


def test_a_file_that_fails_stops_no_other_and_private_addresses_stay_shut(tmp_path, web):
    inner = web({"*": ranged(scattered()[1])})
    listed = ["gone.warc", "moved.warc", inner.at("/a.warc"), "notice.warc", "good.warc"]
    site = web({"/list": "\r\n".join(listed), "/moved.warc": redirect(inner.at("/b.warc")), "/notice.warc": "Sign in"})
    site.routes["/good.warc"] = Reply(scattered()[0])
    imported = mine(tmp_path, site.at("/list"), notes=(notes := []))
    assert (imported.failed, imported.tally["stored"], inner.log) == (4, 4, [])
    assert ["private" in note for note in notes] == [False, True, True, False]


def test_a_front_pages_opt_out_holds_for_a_blog_in_another_file(tmp_path, cli):
    front = shop("front").replace("<title>", '<meta name="robots" content="noai"><title>')
    (tmp_path / "a.warc.gz").write_bytes(warc({f"https://{n}.example/blog/one/": post(n) for n in "ab"}))
    (tmp_path / "b.warc.gz").write_bytes(warc({"https://a.example/": front}))
    mine(tmp_path / "c", str(tmp_path / "a.warc.gz"), str(tmp_path / "b.warc.gz"))
    cli("export", tmp_path / "c", "--unit", "entries", "-o", tmp_path / "out.jsonl")
    assert [json.loads(line)["site"] for line in (tmp_path / "out.jsonl").read_text().splitlines()] == ["b.example"]


def test_a_forbidden_file_bars_no_other_and_its_token_is_never_shown_or_kept(tmp_path, web):
    site = web({"/a.warc?key=hush": Reply(status=403), "/b.warc?key=hush": Reply(scattered()[0])})
    names, notes = [site.at(f"/{name}.warc?key=hush") for name in ("a", "b", "gone")], []
    for _ in range(2):
        with pytest.raises(UserError, match="refuses us"):
            mine(tmp_path, *names, notes=notes)
    assert len(Crawl(tmp_path).corpus) == 4
    assert notes == [f"{site.at('/gone.warc')}: status 404"]
    assert not any(b"hush" in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
