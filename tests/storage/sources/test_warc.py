import gzip
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blogtrawl.storage.disk.zstd import zstd
from blogtrawl.storage.records import Document, UserError
from blogtrawl.storage.sources import read_documents
from blogtrawl.storage.sources.files import MAX_DOCUMENT_BYTES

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
        (lambda: record(warc="WARC-Truncated: length\r\n"), "only its start"),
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
