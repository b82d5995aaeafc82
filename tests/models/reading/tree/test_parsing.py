import codecs
import re

import pytest

from blogtrawl.models.reading.page import read_page
from blogtrawl.models.reading.tree.parsing import MAX_ATTRIBUTES, MAX_DEPTH, decode, parse
from blogtrawl.storage.records import Document, Fate, Refused


def text_of(body, content_type="text/html"):
    return read_page(Document("https://example.org/a", body, [("Content-Type", content_type)])).content.text


@pytest.mark.parametrize(
    ("text", "label", "codec"),
    [
        ("Café für 5 €", "iso-8859-1", "cp1252"),
        ("今日は晴れ①", "Shift_JIS", "cp932"),
        ("今天天气很好", "gb2312", "gbk"),
        ("Привет, мир", "windows-1251", "cp1251"),
    ],
)
def test_a_charset_holds_whether_the_page_or_the_header_names_it(text, label, codec):
    assert text_of(f'<meta charset="{label}"><p>{text}'.encode(codec)) == text
    assert text_of(f"<p>{text}".encode(codec), f"text/html; charset={label}") == text


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_beats_the_header_and_is_no_text(codec):
    assert text_of("<p>Grüße".encode(codec), "text/html; charset=koi8-r") == "Grüße"


def test_a_broken_byte_spoils_only_itself():
    assert text_of(b"<meta charset=utf-8><p>Gr\xff\xc3\xbc\xc3\x9fe") == "Gr\ufffdüße"


def test_the_html5lib_pages_are_decoded_as_browsers_decode_them(shared):
    probe = b"\xa3\xb1\xe9"
    agreed = []
    for path in sorted((shared / "data/formats/html-encoding/html5lib").glob("tests*.dat")):
        for body, label in re.findall(rb"#data\n(.*?)\n#encoding\n(\S+)", path.read_bytes(), re.DOTALL):
            # A page that declares nothing is left out: browsers guess, where these files expect windows-1252.
            if label.lower() != b"windows-1252":
                wanted = probe.decode(codecs.lookup(label.decode()).name, "replace")
                markup = decode(Document("https://example.org/", body + probe)).decode(errors="replace")
                agreed.append(markup.endswith(wanted))
    assert len(agreed) > 40
    assert agreed.count(False) <= 4  # docs/extraction.md names them


@pytest.mark.parametrize(
    "markup",
    [
        "<div>" * 400_000,
        "<div>" * 20_000 + "</div>" * 20_000,
        "<div></x>" * 50_000,
        "<ul><li>" * 50_000,
        "<span><div></span>" * 50_000,
        '<div title="</div>">' * 50_000,
        "<p>" + "".join(f"<b id={number}>" for number in range(2000)) + "<p>x" * 2000,
    ],
    ids=[
        "open",
        "balanced",
        "stray end tags",
        "lists",
        "misnested",
        "end tags in attributes",
        "formatting that is opened again",
    ],
)
def test_deep_nesting_is_refused_before_parsing(markup):
    with pytest.raises(Refused) as refusal:
        parse(markup)
    assert refusal.value.fate is Fate.TOO_NESTED


def test_nesting_is_read_up_to_the_limit_and_no_further():
    assert text_of(b"<div>" * (MAX_DEPTH - 1) + b"deep") == "deep"
    with pytest.raises(Refused, match=str(MAX_DEPTH)):
        text_of(b"<div>" * (MAX_DEPTH + 1) + b"deep")


def test_a_tag_with_too_many_attributes_is_refused():
    with pytest.raises(Refused, match="attributes"):
        parse("<p " + " ".join(f"a{number}" for number in range(MAX_ATTRIBUTES + 1)) + ">")


@pytest.mark.parametrize(
    "markup",
    [
        "<p>a<br><img src=a><li>b" * 2000,
        "<p><font size=1>a" * 2000,
        "<table>" + "<tr><td><font size=1>a" * 2000 + "</table>",
        "<script>" + "if(a<b)c('<div>');" * 5000 + "</script>",
        "<script>i<n " + "word " * 5000 + "</script>",
        '<p data-text="<b ' + "word " * 5000 + '">',
        "<!--" + "<div>" * 5000 + "-->",
        "<svg>" + "<g/><feFlood/>" * 2000 + "</svg>",
    ],
    ids=["implied ends", "fonts", "cells", "script", "long script", "long value", "comment", "svg"],
)
def test_tags_that_do_not_nest_are_not_counted(markup):
    assert parse(f"{markup}<p>end").text().endswith("end")
