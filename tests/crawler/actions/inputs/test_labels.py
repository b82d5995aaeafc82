from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blogtrawl.crawler.actions.inputs.labels import read_label_table
from blogtrawl.storage.records import UserError, UserLabel

A, B = "http://example.org/a", "http://example.org/b"


def read(folder, text, encoding="utf-8"):
    path = folder / "labels.csv"
    path.write_bytes(text.encode(encoding))
    return read_label_table(path)


@pytest.mark.parametrize(
    "text",
    [
        f"url\tlabel\n{A}\tblog\n{B}\tnon-blog",
        f"{A},YES\n{B},No\n",
        f"{A}  blog\n{B} non_blog",
        f"Round two;;\r\n\r\nNo.;Is blog?;Link\r\n1;TRUE;{A}#top\r\n;;\r\n2;FALSE;example.org/b\r\n",
        f"checked,label,url\nno,1.0,{A}\nyes,0.0,{B}",
        f"1,{A},blog\n2,{B},Not a blog",
    ],
)
def test_every_form_gives_the_labels_of_a_clean_table(tmp_path, text):
    assert read(tmp_path, text, "utf-16") == ([UserLabel(A, "blog"), UserLabel(B, "non-blog")], 0, [])


def test_kind_and_genre_are_taken_for_blogs(tmp_path):
    table = read(tmp_path, f"url,label,kind,genre\n{A},post,,personal\n{B},blog,index,org\n{A}2,no,post,org")
    assert table.labels == [
        UserLabel(A, "blog", "post", "personal"),
        UserLabel(B, "blog", "index", "organisation"),
        UserLabel(A + "2", "non-blog"),
    ]


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("https://example.org/", "https://example.org/"),
        ("https://example.org", "https://example.org/"),
        ("example.org/", "http://example.org/"),
        ("WWW.Example.org", "example.org"),
        ("blog.example.org", "blog.example.org/*"),
        ("dev.to/ann", "dev.to/ann"),
        ("medium.com/@ann", "ann.medium.com"),
        ("127.0.0.1:8000", "127.0.0.1:8000"),
        ("https://www.example.org/caf%C3%A9/*", "example.org/café/*"),
    ],
)
def test_a_bare_name_is_a_site_a_star_ends_a_prefix_and_a_url_is_a_page(tmp_path, typed, address):
    assert read(tmp_path, f"url,label\n{typed},no").labels == [UserLabel(address, "non-blog")]


@pytest.mark.parametrize("text", ["site,author type\nexample.org,org", "example.org org", "url,label\nexample.org,org"])
def test_a_site_takes_an_author_type_alone(tmp_path, text):
    assert read(tmp_path, text).labels == [UserLabel("example.org", None, None, "organisation")]


def test_unsure_rows_are_counted_and_bad_ones_named(tmp_path):
    table = read(tmp_path, f"url,label\n{A},Unsure\n{B},\n{A},blgo\nsomewhere,blog\n{B},-1")
    assert (table.labels, table.unsure) == ([], 2)
    assert [problem.split(" is ")[0] for problem in table.problems] == [
        'line 4: "blgo"',
        'line 5: "somewhere"',
        'line 6: "-1"',
    ]


def test_rows_that_agree_are_merged_and_rows_that_conflict_are_named(tmp_path):
    table = read(tmp_path, f"{A},blog\n{B},post\n{A},index\n{B}#more,no")
    assert table.labels == [UserLabel(A, "blog", "index")]
    assert table.problems == [f'line 4: "{B}" is labelled otherwise on line 2: neither label is used']


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "no column of web addresses"), (f"{A}\n{B}", "no column of labels"), (f"{A},yes,no", "columns 2 and 3")],
)
def test_a_table_that_cannot_be_understood_is_refused(tmp_path, text, cause):
    with pytest.raises(UserError, match=cause):
        read(tmp_path, text)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UserError, match=r"gone\.csv: No such file"):
        read_label_table(tmp_path / "gone.csv")


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([A, B, "url", "label", "kind", "post", "no", *',;\t" \n\n'])))
def test_any_text_gives_each_url_one_label_or_a_message(tmp_path_factory, pieces):
    with suppress(UserError):
        labels = read(tmp_path_factory.getbasetemp(), "".join(pieces)).labels
        assert len({label.url for label in labels}) == len(labels)


def test_the_labelled_pages_are_read_whole(shared):
    table = read_label_table(shared / "data/pages.tsv")
    assert Counter(label.kind for label in table.labels) == {"post": 500, "index": 58, None: 2055}
    assert (table.unsure, table.problems) == (156, [])
