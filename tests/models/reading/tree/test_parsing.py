import codecs
import random
import re

import pytest

from blogtrawl.models.reading.page import read_page
from blogtrawl.models.reading.tree.parsing import MAX_ATTRIBUTES, decode, parse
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
    assert agreed.count(False) <= 4  # docs/evaluation/extraction.md names them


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


POST = """<article><h1>Tea</h1><time datetime="2020-03-12">12 March 2020</time>
    <div class="entry-content"><p>I made tea this morning, and then I drank it in the garden.</p></div></article>"""
COMMENT = '<div class="comment"><b>Ann</b><p>What a fine cup of tea that must have been.</p>'


@pytest.mark.parametrize(
    "markup",
    [
        '<font face="Arial"><br>' * 410 + POST,
        "".join(f'<font color="#{number:06}"><br>' for number in range(2000)) + POST,
        f'{POST}<div id="comments">' + COMMENT * 410,
        f'{POST}<div id="comments">' + COMMENT * 3000,
        '<div class="clear"/>' * 500 + POST + "<footer>All rights reserved by the owner of this site.</footer>",
        f'{POST}<div id="comments">' + f"<ol><li>{COMMENT}</div>" * 200 + "</li></ol>" * 200,
        "<table><tr><td>" * 1000 + POST,
    ],
    ids=["fonts", "colours", "comments", "many comments", "empty divs", "thread", "tables"],
)
def test_a_post_in_deep_markup_is_read_as_in_shallow(markup):
    content = read_page(Document("https://example.org/tea", markup.encode())).content

    assert (content.title, content.published) == ("Tea", "2020-03-12")
    assert content.text == "I made tea this morning, and then I drank it in the garden."


@pytest.mark.parametrize("seed", range(10))
def test_a_deep_tree_gives_all_of_its_text_in_order(seed):
    pick, opened, markup = random.Random(seed), [], []
    for number in range(3000):
        if opened and pick.random() < 0.3:
            markup.append(f"</{opened.pop()}> w{number} ")
        else:
            opened.append(pick.choice(["div", "span", "font", "blockquote", "section", "x-box"]))
            markup.append(f"<{opened[-1]}> w{number} <script>no</script>")

    reading = read_page(Document("https://example.org/", "".join(markup).encode()))

    assert reading.visible.split() == [f"w{number}" for number in range(3000)]


def test_the_levels_that_take_most_frames_fit_the_stack():
    assert text_of(b"<body>" + b"<noscript>" * 1000 + b"deep " * 200).startswith("deep")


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
