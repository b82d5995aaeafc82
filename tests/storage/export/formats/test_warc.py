import json

import pytest
from warcio.archiveiterator import ArchiveIterator

from blogtrawl.crawler.actions.exporting.writing import export
from blogtrawl.storage.export.filters import Filters
from blogtrawl.storage.records import UserError
from tests.corpora import post, store

BODY = b"<html><body><p>Hello</p></body></html>"
HEADERS = [
    ("Content-Type", "text/html; charset=utf-8"),
    ("Content-Encoding", "gzip"),
    ("Transfer-Encoding", "chunked"),
    ("content-length", "7"),
    ("Set-Cookie", "session=secret"),
    ("X-Note", "one\r\nInjected: two"),
]


def read(path):
    with path.open("rb") as file:
        return [(record, record.content_stream().read()) for record in ArchiveIterator(file, check_digests="raise")]


@pytest.mark.parametrize("name", ["a.warc", "a.warc.gz"])
def test_warcio_reads_each_response_and_its_labels(tmp_path, name):
    crawl = store(tmp_path / "crawl", post("https://ann.org/a", text="Hello", headers=HEADERS, score=0.9))
    export(crawl, tmp_path / name)
    (info, _), (response, body), (metadata, labels) = read(tmp_path / name)
    assert [each.rec_type for each in (info, response, metadata)] == ["warcinfo", "response", "metadata"]
    assert (response.rec_headers.protocol, body) == ("WARC/1.1", BODY)
    assert response.rec_headers["WARC-Target-URI"] == "https://ann.org/a"
    assert response.rec_headers["WARC-Date"] == "2023-11-14T22:13:20Z"
    assert metadata.rec_headers["WARC-Refers-To"] == response.rec_headers["WARC-Record-ID"]
    assert metadata.content_type == "application/json"
    assert json.loads(labels).items() >= {"label": "blog", "kind": "post", "score": 0.9}.items()


def test_headers_are_the_originals_but_true_of_the_decoded_body(tmp_path):
    export(store(tmp_path / "crawl", post("https://ann.org/a", text="Hello", headers=HEADERS)), tmp_path / "a.warc")
    assert read(tmp_path / "a.warc")[1][0].http_headers.headers == [
        ("Content-Type", "text/html; charset=utf-8"),
        ("X-Crawler-Content-Encoding", "gzip"),
        ("X-Crawler-Transfer-Encoding", "chunked"),
        ("X-Crawler-content-length", "7"),
        ("X-Note", "one Injected: two"),
        ("Content-Length", str(len(BODY))),
    ]


def test_masking_is_refused_rather_than_ignored(tmp_path):
    with pytest.raises(UserError, match="--mask cannot apply"):
        export(store(tmp_path / "crawl"), tmp_path / "a.warc.gz", filters=Filters(mask=True))
