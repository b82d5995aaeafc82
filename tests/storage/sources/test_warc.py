import gzip
import io
import zipfile
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blogtrawl.storage.disk.zstd import zstd
from blogtrawl.storage.records import Document, UserError
from blogtrawl.storage.sources import read_documents
from blogtrawl.storage.sources.files import MAX_DOCUMENT_BYTES
from blogtrawl.storage.sources.unpacking import Position
from blogtrawl.storage.sources.warc import Damaged, read_records

PAGE = b"<html><p>" + b" ".join(b"%d" % (n * n) for n in range(300))


def record(body=PAGE, http="", warc="", status=200, name="a", content_type="text/html"):
    block = f"HTTP/1.1 {status} OK\r\nContent-Type: {content_type}\r\n{http}\r\n".encode() + body
    head = (
        f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: https://example.org/{name}\r\n{warc}"
        f"WARC-Date: 2020-01-01T00:00:00Z\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def read(folder, data):
    path, skipped = folder / "pages.warc", []
    path.write_bytes(data)
    return list(read_documents(path, skipped.append)), "\n".join(skipped)


@pytest.mark.parametrize("data", [record() * 2, gzip.compress(record()) * 2, gzip.compress(record() * 2)], ids=range(3))
def test_a_file_is_read_plain_or_gzipped_either_way(tmp_path, data):
    page = Document("https://example.org/a", PAGE, [("Content-Type", "text/html")], 1577836800.0)
    assert read(tmp_path, data) == ([page, page], "")


NAMED = [record(PAGE + b"%d" % number, name=number) for number in range(6)]


def with_dictionary(pack):
    dictionary = zstd.train_dict(NAMED * 20, 2000)
    content = pack(dictionary.dict_content)
    frames = [zstd.compress(half, zstd_dict=dictionary) for each in NAMED for half in (each[:99], each[99:])]
    other = b"\x50\x2a\x4d\x18\x02\0\0\0hi"
    return b"\x5d\x2a\x4d\x18" + len(content).to_bytes(4, "little") + content + other + b"".join(frames)


def wacz():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as package:
        package.writestr("pages/pages.jsonl", "{}")
        package.writestr("archive/a.warc.gz", b"".join(map(gzip.compress, NAMED[:3])))
        package.writestr("archive/b.warc", b"".join(NAMED[3:]))
    return file.getvalue()


def arc():
    blocks = [b"HTTP/1.0 200 OK\r\n\r\n%s%d" % (PAGE, number) for number in range(6)]
    line = b"https://example.org/%d 192.0.2.1 20200101000000 text/html %d\n%s\n"
    records = [line % (number, len(block), block) for number, block in enumerate(blocks)]
    return b"".join(map(gzip.compress, [b"filedesc://a.arc 0.0.0.0 20200101000000 text/plain 4\n1 0\n\n", *records]))


CONTAINERS = {
    "plain.warc": lambda: b"".join(NAMED),
    "members.warc.gz": lambda: b"".join(map(gzip.compress, NAMED)),
    "whole.warc.gz": lambda: gzip.compress(b"".join(NAMED)),
    "frames.warc.zst": lambda: b"".join(map(zstd.compress, NAMED)),
    "dictionary.warc.zst": lambda: with_dictionary(bytes),
    "packed-dictionary.warc.zst": lambda: with_dictionary(zstd.compress),
    "package.wacz": wacz,
    "old.arc.gz": arc,
}


@pytest.mark.parametrize("name", CONTAINERS)
def test_each_container_is_read_and_can_be_taken_up_at_any_record(tmp_path, name):
    (tmp_path / name).write_bytes(data := CONTAINERS[name]())
    pages = list(read_documents(tmp_path / name, pytest.fail))
    assert [(page.body, page.fetched_at) for page in pages] == [(PAGE + b"%d" % n, 1577836800.0) for n in range(6)]
    records = list(read_records(io.BytesIO(data), Position()))
    for number, each in enumerate(records):
        assert list(read_records(io.BytesIO(data), each.position)) == records[number:]


def test_a_real_wacz_file(shared):
    assert list(read_documents(shared / "data/platforms/samples/wacz/example-1.wacz", print))


def chunked(body):
    return b"5\r\n%s\r\n%x\r\n%s\r\n0\r\n\r\n" % (body[:5], len(body) - 5, body[5:])


@pytest.mark.parametrize(
    ("http", "body"),
    [
        ("Transfer-Encoding: Chunked\r\nContent-Encoding: gzip\r\n", chunked(gzip.compress(PAGE))),
        ("Content-Encoding: gzip\r\n", gzip.compress(PAGE[:9]) + gzip.compress(PAGE[9:])),
        ("Content-Encoding: deflate\r\n", zlib.compress(PAGE)),
        ("Content-Encoding: deflate\r\n", zlib.compress(PAGE, wbits=-15)),
        ("Content-Encoding: zstd\r\n", zstd.compress(PAGE)),
        ("Transfer-Encoding: chunked\r\nContent-Encoding: gzip\r\n", PAGE),
        ("X-Crawler-Content-Encoding: gzip\r\n", PAGE),  # Common Crawl
    ],
    ids=range(7),
)
def test_no_encoding_is_left_on_a_body(tmp_path, http, body):
    [page], _ = read(tmp_path, record(body, http))
    assert (page.body, page.header("content-encoding")) == (PAGE, "")


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: record(status=404), "other than 200: 1"),
        (lambda: record(content_type="image/svg+xml"), "not pages: 1"),
        (lambda: record(warc="WARC-Truncated: length\r\n"), "only the start"),
        (lambda: record(http="X-Crawler-Content-Length: 99999\r\n"), "only the start"),
        (lambda: record(PAGE.ljust(1 << 20)), "only the start"),
        (lambda: record(b"\x1f\x8bnonsense", "Content-Encoding: gzip\r\n"), "damaged"),
        (lambda: record(gzip.compress(PAGE)[:-100], "Content-Encoding: gzip\r\n"), "damaged"),
        (lambda: record(b"\x1b", "Content-Encoding: br\r\n"), "not supported"),
        (lambda: record(bytes(MAX_DOCUMENT_BYTES + 1)), "larger than"),
        (lambda: record(gzip.compress(bytes(MAX_DOCUMENT_BYTES + 1), 1), "Content-Encoding: gzip\r\n"), "larger than"),
    ],
)
def test_a_record_that_cannot_be_taken_is_reported_and_the_next_is_read(tmp_path, make, reason):
    pages, skipped = read(tmp_path, make() + record(name="next"))
    assert [page.url for page in pages] == ["https://example.org/next"]
    assert reason in skipped


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_cut_anywhere_gives_its_whole_pages_and_says_so(tmp_path, pack):
    one = pack(record())
    for cut in range(3, len(one) - 16, 13):
        pages, skipped = read(tmp_path, one + one[:cut])
        assert [page.body for page in pages] == [PAGE], cut
        assert skipped, cut


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.integers(0, 400), st.binary(max_size=8), st.sampled_from([bytes, gzip.compress]))
def test_damage_spares_the_records_before_it(tmp_path_factory, offset, junk, pack):
    one = pack(record())
    pages, _ = read(tmp_path_factory.getbasetemp(), one + one[:offset] + junk + one[offset + 4 :])
    assert pages[0].body == PAGE


def test_a_file_of_another_kind_is_refused(tmp_path):
    with pytest.raises(UserError, match="neither HTML nor a WARC"):
        read(tmp_path, b"%PDF-1.4")


def test_warcios_files(shared, capsys):
    sizes = {"example-iana.org-chunked.warc": [7223], "example-resource.warc.gz": [1303]}
    without_pages = ("bad.arc", "example-digest.warc", "example-space", "post-test")
    paths = list((shared / "data/formats/warc/warcio").glob("*arc*"))
    assert len(paths) == 16
    for path in paths:
        expected = [] if path.name.startswith(without_pages) else sizes.get(path.name, [1270])
        assert [len(page.body) for page in read_documents(path, lambda message: None)] == expected, path.name
    assert capsys.readouterr().err == ""


def test_a_zip_file_whose_method_has_no_bound_is_not_unpacked():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as package:
        package.writestr("archive/a.warc", record())
    with pytest.raises(Damaged, match="unzip it first"):
        next(read_records(file, Position()))


def test_a_file_that_grows_past_all_reason_is_given_up(tmp_path):
    head = b"WARC/1.0\r\nWARC-Type: metadata\r\nContent-Length: %d\r\n\r\n" % 10**12
    pages, skipped = read(tmp_path, zstd.compress(record() + head) + zstd.compress(bytes(1 << 20)) * 400)
    assert (len(pages), "times its size" in skipped) == (1, True)


def test_records_are_found_again_among_more_members_than_are_remembered(monkeypatch):
    monkeypatch.setattr("blogtrawl.storage.sources.unpacking._MOST_MARKS", 3)
    whole = b"".join(NAMED)
    data = b"".join(gzip.compress(whole[start : start + 70]) for start in range(0, len(whole), 70))
    records = list(read_records(io.BytesIO(data), Position()))
    assert [next(read_records(io.BytesIO(data), each.position)).document for each in records] == [
        each.document for each in records
    ]
    assert len(records) == 6
