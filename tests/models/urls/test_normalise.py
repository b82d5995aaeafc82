import csv
import json
from contextlib import suppress

import pytest
from ada_url import URL
from hypothesis import given, settings
from hypothesis import strategies as st

from blogtrawl.models.urls.normalise import fold, looks_like_file, normalise
from blogtrawl.models.urls.patterns import pattern_of, trap_in
from blogtrawl.models.urls.sites import host_of, operator_of, scope_of, site_of

BASE = "https://example.org/blog/post"
POST = "https://example.org/2020/05/tea.html"
PIECES = ["http://", "https://", "a.org", "xn--", "/", "//", ".", "..", "%2e", "%41", "a", "B", "0x7f", "1", "-", "_"]
HREFS = st.lists(st.sampled_from([*PIECES, *":@#~+,=!% \n\\é"]), max_size=9).map("".join)


@pytest.mark.parametrize(
    ("href", "url"),
    [
        ("other", "https://example.org/blog/other"),
        ("/a/./b/../c#top", "https://example.org/a/c"),
        ("//Other.ORG:443", "https://other.org/"),
        (" /a\n/b\t ", "https://example.org/a/b"),
        ("\\a\\b", "https://example.org/a/b"),
        ("http://bücher.de/é", "http://xn--bcher-kva.de/%C3%A9"),
        ("http://ann:secret@example.org.:81/?", "http://example.org:81/"),
        ("javascript:void(0)", None),
        ("mailto:ann@example.org", None),
    ],
)
def test_a_link_is_read_as_a_browser_reads_it(href, url):
    assert normalise(href, BASE) == url


@pytest.mark.parametrize("href", ["http://example.org]", "http://", "http://a b/", "http://a:99999/", "/\ud800"])
def test_a_malformed_link_raises(href):
    with pytest.raises(ValueError):
        normalise(href, BASE)


@pytest.mark.parametrize(
    "ending",
    [
        "?replytocom=12",
        "?share=twitter",
        "?showComment=1#c1",
        "?m=1",
        "?utm_source=a&amp;UTM_medium=b&fbclid=c",
        "#comments",
        "?PHPSESSID=abc",
        "?sid=" + "0f" * 16,
        ";jsessionid=A1B2",
    ],
)
def test_noise_is_dropped(ending):
    assert normalise(POST + ending) == POST


@pytest.mark.parametrize(
    "ending", ["?p=12", "?m=202401", "calendar.php?m=1", "?sid=2041", "?share=17", "?b=1&a=", "%d0%b0", "a//b", "amp/"]
)
def test_what_may_choose_a_page_is_fetched_as_written(ending):
    assert normalise("https://example.org/" + ending) == "https://example.org/" + ending


@pytest.mark.parametrize(
    "url",
    [
        "http://example.org/tea",
        "https://www.example.org/tea/",
        "https://example.org/tea/index.html",
        "https://example.org/tea/amp/",
        "https://amp.example.org/amp/tea?amp=1",
        "https://example.org/tea/print/",
        "https://example.org/tea/comment-page-2/",
        "https://m.example.org//t%65a?m=1",
    ],
)
def test_the_spellings_of_a_page_fold_into_one(url):
    assert fold(url) == "https://example.org/tea"


def test_different_pages_and_entries_fold_apart():
    endings = ["", "?p=1", "?p=2", "?m=202401", "page/2/", "a#one", "a#two", "A", "a%2Fb", "a/b", "?print=12"]
    assert len({fold("https://example.org/" + ending) for ending in endings}) == len(endings)


def test_bloggers_countries_fold_into_one():
    assert fold("http://ann.blogspot.co.uk/") == fold("https://ann.blogspot.com/")


def test_files_are_told_from_pages_and_listings():
    files = ["a.JPG", "a.pdf?download=1", "a.tar.gz"]
    others = ["", "a.html", "tag/node.js", "view?file=a.pdf", "a.pdf/", "sitemap.xml.gz", "sitemap1.gz", "feed.xml"]
    assert [name for name in files + others if looks_like_file("https://example.zip/" + name)] == files


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.sampled_from(["", "/", "http://a.org/", "https://a."]), HREFS)
def test_the_fast_path_agrees_with_the_parser(start, rest):
    def outcome(href):
        with suppress(ValueError):
            return normalise(href, BASE)
        return "malformed"

    url = outcome(start + rest)
    assert url == outcome(" " + start + rest)  # a leading space means nothing, but is left to the parser
    if url and url != "malformed":
        assert normalise(url) == url
        assert fold(fold(url)) == fold(url)
        assert site_of(url) and scope_of(url) and operator_of(host_of(url)) and pattern_of(url)
        assert trap_in(url) != ""


def test_the_web_platform_tests_pass(shared):
    cases = json.loads((shared / "data/formats/url/wpt/urltestdata.json").read_text())
    cases = [case for case in cases if isinstance(case, dict)]
    assert len(cases) > 800
    for case in cases:
        if case.get("failure"):
            with pytest.raises(ValueError):
                normalise(case["input"], case["base"])
        elif case["protocol"] in ("http:", "https:"):
            host = case["host"][:-1] if case["host"][-1] == "." and case["host"][-2:-1].isalnum() else case["host"]
            assert normalise(case["input"], case["base"]) == (
                f"{case['protocol']}//{host}{case['pathname']}{case['search']}"
            )
        else:
            assert normalise(case["input"], case["base"]) is None


def test_international_names_are_written_as_the_standard_says(shared):
    cases = json.loads((shared / "data/formats/url/wpt/toascii.json").read_text())
    for case in (case for case in cases if isinstance(case, dict)):
        if case["output"] is None:
            with pytest.raises(ValueError):
                normalise(f"https://{case['input']}/x")
        else:
            assert host_of(normalise(f"https://{case['input']}/x")) == case["output"].removesuffix(".")


def test_queries_are_escaped_as_utf8(shared):
    cases = json.loads((shared / "data/formats/url/wpt/percent-encoding.json").read_text())
    for case in (case for case in cases if isinstance(case, dict)):
        assert normalise(f"https://a.org/?{case['input']}") == f"https://a.org/?{case['output']['utf-8']}"


def test_crawler_commons_pairs_fold_together(shared):
    folder = shared / "data/formats/url/crawler-commons-normalizer"
    lines = (folder / "weirdToNormalizedUrls.csv").read_text().split("\n")
    rows = csv.reader(line for line in lines if line.strip() and not line.startswith("#"))
    pairs = [(weird, clean.strip()) for weird, clean in rows if URL.can_parse(weird) and normalise(weird)]
    assert len(pairs) > 80
    assert [weird for weird, clean in pairs if fold(normalise(weird)) != fold(normalise(clean))] == []
    for line in (folder / "invalidUrls.csv").read_text().split("\n"):
        if line.startswith("http"):
            with pytest.raises(ValueError):
                normalise(line)
