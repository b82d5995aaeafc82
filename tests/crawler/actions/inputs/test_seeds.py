import csv
import gzip
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blogtrawl.crawler.actions.inputs.seeds import parse_seeds, seed_url
from blogtrawl.models.urls.normalise import normalise
from blogtrawl.storage.records import UserError

A, B = "http://ann.example.org/", "https://example.com/blog"


def parse(text, name="seeds.txt"):
    return parse_seeds(text.encode(), name)


@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}",
        f"# mine\r\n\r\n  ANN.example.org \r\n{B}#top # Bob, a friend\r\n{A}\r\n",
        f"{A}\r{B}\r",
        f"URL\n\u200b{A}\n<{B}>",
        f"- [Ann]({A})\n2. Bob: {B}.",
        "ann.example.org " + B,
        f"{A},{B}",
        f"{A},tea\n{B},cake",
        f'My blogs;;\n;;\nName;Blog address;Note\nAnn;ann.example.org;"two\nlines"\n;;\nNode.js;{B};',
        f"sep=;\nNom;Adresse\nAnn;{A}\nBob;{B}",
        f"https://reader.example.net/,export\nfeed,url\n{A}rss,{A}\nfeed,url\n{B}/rss,{B}",
        f"#,Blog,Site\n1,Ann,{A}\n2,Bob,{B}",
        f'"Ann\t{A}\n"Bob" B\t{B}',
        f"url,feed\n{A},{A}rss\n,{B}",
        f'<opml><outline htmlUrl="{A}" xmlUrl="{A}rss"/><outline text="B & "C"" xmlUrl="{B}"/>',
        f"<rss><channel><link>{A}</link><item><link>{B}</link></item></channel></rss>",
        f'<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><DT><A HREF="{A}">A</A><A HREF="/x">X</A><A HREF="{B}">B</A>',
        f'["{A}", "{B}"]',
    ],
)
def test_every_form_gives_the_seeds_of_a_clean_list(text):
    assert parse(text) == ([A, B], [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings_of_spreadsheets_are_read(encoding):
    assert parse_seeds("url\r\nbücher.de\r\n".encode(encoding), "s.csv").urls == ["http://xn--bcher-kva.de/"]


def test_commas_in_the_urls_of_a_plain_list_are_kept():
    urls = ["https://example.pl/1,2,3.html", "https://example.pl/4,5,6.html"]
    assert parse("\n".join([*urls, "no idea, sorry"])).urls == urls
    assert parse("url,topic\nhttps://example.pl/a,tea").urls == ["https://example.pl/a"]


def test_a_line_that_is_no_address_is_reported_by_number():
    seeds = parse(f"{A}\n\nask Ann\nftp://example.org/\nann@example.org\nnotes.txt\nhttp://[bad\n{B}")
    assert seeds.urls == [A, B]
    assert seeds.problems[0] == 'line 3: "ask Ann" is not a web address'
    assert [problem[:6] for problem in seeds.problems] == [f"line {n}" for n in range(3, 8)]


@pytest.mark.parametrize("separator", [", ", ",", "; ", " ", "\t", " | "])
@pytest.mark.parametrize("above", ["", "# mine\nc.org\nd.org\n", "url\nc.org\nd.org\ne.org\n"])
def test_a_bad_item_on_a_line_of_several_is_named_and_costs_no_other(above, separator):
    seeds = parse(above + separator.join(["a.org", "oops", "b.org", "ann.example.org"]))
    assert seeds.urls[-3:] == ["http://a.org/", "http://b.org/", A]
    assert [problem.partition(": ")[2] for problem in seeds.problems] == ['"oops" is not a web address']


@pytest.mark.parametrize(
    "text",
    ["http://http://x.org/", "https://https//x.org", "http://x..org", "http://.x.org", "https://www.my tea blog.org/"],
)
def test_a_mistyped_address_is_named_and_gives_no_seed(text):
    assert parse(f"{A}\n{text}") == ([A], [f'line 2: "{text}" is not a web address'])


@pytest.mark.parametrize(
    "text",
    ["a.org, oops, b.org\nc.org, what, d.org", "a.org, b.org\nask Ann\nask Bob", f"{A},http://b.org/\nc.org\nd.org"],
)
def test_without_a_header_no_address_is_dropped_in_silence(text):
    urls, problems = parse(text)
    assert "http://b.org/" in urls or "http://b.org/ was passed over" in problems[0]


def test_a_password_is_removed_and_never_shown():
    seeds = parse("http://ann:secret@ann.example.org/\nftp://ann:secret@example.org/")
    assert seeds.urls == [A]
    assert "password" in seeds.problems[0]
    assert "secret" not in str(seeds)


def test_problems_past_a_limit_are_counted():
    assert parse("what\n" * 1005).problems[1000:] == ["and 5 more lines"]


def test_a_page_on_the_web_gives_the_sites_that_it_links_to():
    html = f'<html><a href="/about">Us</a><a href="{A}">Ann</a><a href="{A}a.png">Photo</a>'
    assert parse(html, "https://directory.example.net/list").urls == [A]


def test_a_gzipped_sitemap_gives_its_pages():
    assert parse_seeds(gzip.compress(f"<urlset><loc>{A}</loc>".encode()), "sitemap.xml.gz").urls == [A]


@pytest.mark.parametrize(("data", "advice"), [(b"PK\x03\x04", "Save it as CSV"), (b"a\0b\0c", "Save it as UTF-8")])
def test_a_file_that_is_not_text_is_refused_with_the_next_step(data, advice):
    with pytest.raises(UserError, match=advice):
        parse_seeds(data, "seeds")


def test_a_file_past_the_size_limit_is_refused(monkeypatch):
    monkeypatch.setattr("blogtrawl.crawler.base.text.MAX_INPUT_BYTES", 10)
    with pytest.raises(UserError, match="Split it"):
        parse(A)


@pytest.mark.parametrize("text", ["localhost:8000", "127.0.0.1:81/a", "[::1]:81", "blog.test", "example.co.za/a?b"])
def test_a_typed_address_needs_no_scheme(text):
    assert seed_url(text) == normalise("http://" + text)


@pytest.mark.parametrize("text", ["", "blogs", "seeds.txt", "1.5", "./seeds", "file:///a", "htp://example.org"])
def test_what_is_typed_in_place_of_an_address_is_refused(text):
    with pytest.raises(UserError, match="not a web address"):
        seed_url(text)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.text("ab ,;\t|\"'\né", max_size=8), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_names_beside_the_addresses_change_nothing(names, separator):
    urls = [f"https://example.org/{n},x;y" for n in range(len(names))]
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([("name", "url"), *zip(names, urls, strict=True)])
    assert parse(file.getvalue(), "seeds.csv") == (urls, [])


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(["http://", "a.org", "url", "<opml>", "<a href", "<rss>", *'/@:[{,;\t"# \n\r.é'])))
def test_any_text_gives_only_normalised_seeds(pieces):
    assert all(normalise(url) == url for url in parse("".join(pieces)).urls)
