import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blogtrawl.models.formats.cdx import CdxQuery, read_cdx

QUERY = CdxQuery("http://example.org/", is_prefix=True)


def test_the_wayback_machines_real_answer_is_read(shared):
    (reply,) = json.loads((shared / "data/platforms/samples/wayback/cdx-json.json").read_text())
    rows, further, _ = read_cdx(QUERY, reply["body"].encode())
    assert (len(rows), further) == (10, [])
    assert rows[0][:4] == (1206677683, "http://www.commoncrawl.org:80/", "text/html", "200")


def test_a_key_is_encoded_again_and_an_impossible_date_is_passed_over():
    table = [["timestamp", "original"], ["20000800241623", "http://example.org/"], [], ["org%2Cexample%29%2F+2000"]]
    rows, (following,), _ = read_cdx(QUERY, json.dumps(table).encode())
    assert rows == []
    assert following.spelled.endswith("resumeKey=org%252Cexample%2529%252F%2B2000")


def test_pywb_is_asked_for_each_of_its_numbered_pages():
    (count,) = read_cdx(QUERY, b'{"timestamp": "20100101000000", "url": "http://example.org/"}\n').further
    pages = read_cdx(count, b'{"pages": 3, "pageSize": 10, "blocks": 25}').further
    assert [page.spelled.count(f"&page={number}") for number, page in enumerate(pages, 1)] == [1, 1]
    assert read_cdx(pages[0], b"").further == []


@pytest.mark.parametrize("body", [b"<html>Welcome</html>", b'{"error": "no"}', b'[["a"], ["b"]]', b"[1, 2]", b"7"])
def test_other_answers_are_refused(body):
    with pytest.raises(ValueError, match=r"captures|Expecting"):
        read_cdx(QUERY, body)


@settings(max_examples=30, derandomize=True)
@given(st.lists(st.integers(0, 9), max_size=30), st.integers(1, 6))
def test_a_server_that_cannot_page_still_gives_every_capture(seconds, limit):
    held = [
        {"timestamp": f"2010010100000{second}", "url": f"http://example.org/{n}"} for n, second in enumerate(seconds)
    ]
    queries, found = [CdxQuery("http://example.org/", limit=limit)], set()
    while queries:
        query = queries.pop()
        chosen = [each for each in held if query.since <= each["timestamp"] <= (query.until or "9")][: query.limit]
        answer = read_cdx(query, "\n".join(map(json.dumps, chosen)).encode())
        queries += answer.further
        found.update(row.url for row in answer.rows)
    assert found == {each["url"] for each in held}
