import itertools
import json

import pytest

from blogtrawl.models.screening.opt_outs import OUTDATED_SECONDS, OptOutRule, is_front_page
from blogtrawl.models.screening.site_files import read_site_file
from blogtrawl.storage.ids import url_id
from blogtrawl.storage.records import Document, PageMarks

HOME = "https://ann.org/"
POST = "https://ann.org/2024/rye"
BAN = "User-agent: GPTBot\nDisallow: /"
LATER = OUTDATED_SECONDS + 1


def file(url, text, at=0, status=200):
    return read_site_file(Document(url, text.encode(), [], at, status))


def marks(url, at=0, copy_of=None, posted=None, index=False, **given):
    unmarked = {"noindex": False, "noai": False, "tdm_reserved": False, "content_signal": None, "content_usage": None}
    return PageMarks(
        url_id(url),
        url,
        at,
        copy_of and url_id(copy_of),
        is_front_page(url, index),
        posted,
        gone=False,
        joined_to=None,
        **unmarked | given,
    )


def ruling(pages, files=()):
    """On the first of the pages. It must be the same in every order."""
    rulings = [
        OptOutRule(lambda _, known=known: known).on_pages(order)[order.index(pages[0])]
        for order in itertools.permutations(pages)
        for known in itertools.permutations(files)
    ]
    assert all(each == rulings[0] for each in rulings)
    return rulings[0]


def by_robots(text, **given):
    return ruling([marks(POST, **given)], [file(f"{HOME}robots.txt", text)]).opt_out


@pytest.mark.parametrize(
    ("text", "signal"),
    [
        (BAN, "robots_ai_agents"),
        ("user-agent: Ahrefs\nuser-agent: ccbot/2.0\ndisallow: /*", "robots_ai_agents"),
        ("User-agent: ClaudeBot\nDisallow: /2024/", "robots_ai_agents"),
        ("User-agent: ClaudeBot\nDisallow: /drafts/", None),
        (f"{BAN}\nAllow: /2024/", None),
        ("User-agent: GPTBot\nDisallow:", None),
        ("User-agent: GPTBot\nUser-agent: *\nDisallow: /\nUser-agent: blogtrawl\nAllow: /", None),
        ("User-agent: Applebot\nUser-agent: OAI-SearchBot\nUser-agent: ChatGPT-User\nDisallow: /", None),
        ("User-agent: *\nDisallow: /2024/rye", "robots_disallow"),
        ("Content-Signal: ai-train=no\nContent-Signal: /2024/ search=yes", "robots_content_signal"),
        ("Content-Signal: ai-train=no\nContent-Signal: /2024/ ai-train=yes", None),
        ("User-agent: *\nContent-Usage: train-ai=n", "robots_content_usage"),
        ("User-agent: *\nContent-Usage: bots=n", "robots_content_usage"),
        ("User-agent: *\nContent-Usage: bots=n, train-ai=y", None),
        ("User-agent: *\nContent-Usage: train-ai=n\nContent-Usage: /*/rye$ train-ai=y", None),
        ("User-agent: *\nContent-Usage: search=n", None),
    ],
)
def test_what_robots_txt_refuses(text, signal):
    assert by_robots(text) == signal


def test_the_platforms_real_files(shared):
    files = (shared / "data/platforms/samples").glob("*/robots*.txt")
    readable = [path for path in files if file(f"{HOME}robots.txt", path.read_text())]
    signals = {f"{path.parent.name}/{path.stem}": by_robots(path.read_text()) for path in readable}
    assert {name for name, signal in signals.items() if signal == "robots_ai_agents"} == {
        *(f"{platform}/robots-ai-optout" for platform in ("wordpress-com", "substack", "squarespace")),
        *("tumblr/robots-default", "medium/robots-medium-com", "medium/robots-subdomain", "ai-agents/robots"),
    }
    assert not any(signals[f"{platform}/robots-default"] for platform in ("wordpress-com", "substack", "squarespace"))
    assert "substack/robots-throttled-body" not in signals


def test_a_pages_own_signal_does_not_wipe_out_that_of_robots_txt():
    files = [file(f"{HOME}robots.txt", "Content-Signal: ai-train=no")]
    found = ruling([marks(POST, content_signal="search=yes, ai-train=yes")], files)
    assert (found.opt_out, found.signals) == ("robots_content_signal", "ai-train=no, search=yes")


@pytest.mark.parametrize(
    ("rules", "signal"),
    [([("/", 1)], "tdmrep"), ([("/2024/*", 0), ("/", 1)], None), ([("/*/rye$", "1")], "tdmrep"), ([("/x", 1)], None)],
)
def test_the_first_matching_rule_of_tdmrep_json_decides(rules, signal):
    text = json.dumps([{"location": location, "tdm-reservation": value} for location, value in rules])
    assert ruling([marks(POST)], [file(f"{HOME}.well-known/tdmrep.json", text)]).opt_out == signal


@pytest.mark.parametrize("path", ["robots.txt", ".well-known/tdmrep.json"])
def test_only_a_file_or_its_plain_absence_tells_anything(path):
    for text, status in [
        ("", 403),
        ("", 202),
        ("", 503),
        ("<html>Wait", 200),
        ('{"error": 1}', 200),
        ("[" * 9999, 200),
    ]:
        assert file(HOME + path, text, status=status) is None
    assert file(HOME + path, "<html>No such page", status=404).body == ""


def test_a_file_under_an_old_spelling_of_the_host_yields_to_a_much_newer_one():
    old = "http://www.ann.org/robots.txt"
    for at, signal in [(1, None), (LATER, "robots_ai_agents")]:
        files = [file(old, ""), file(f"{HOME}robots.txt", BAN, at)]
        assert ruling([marks("http://www.ann.org/rye")], files).opt_out == signal
    assert ruling([marks(POST)], [file(old, BAN)]).opt_out == "robots_ai_agents"


@pytest.mark.parametrize(
    ("front", "post", "signal"),
    [
        ("http://www.ann.org/index.html", POST, "noai"),
        ("https://ann.org/blog/", "https://ann.org/blog/2024/rye", "noai"),
        ("https://ann.org/blog/", POST, None),
        ("https://ann.org/tag/bread", POST, None),
        (HOME, "https://bob.ann.org/rye", None),
        ("https://medium.com/@ann", "https://medium.com/@ann/rye-12", "noai"),
    ],
)
def test_a_front_page_speaks_for_the_pages_beneath_it(front, post, signal):
    assert ruling([marks(post), marks(front, index=True, noai=True)]).opt_out == signal


def test_a_front_pages_wish_can_be_withdrawn_under_another_spelling():
    assert ruling([marks(POST), marks("http://ann.org/", noai=True), marks(HOME, at=LATER)]).opt_out is None


@pytest.mark.parametrize("newest_too", [False, True])
def test_noindex_on_the_front_page_is_site_wide_only_with_the_newest_post(newest_too):
    newest = marks(f"{POST}2", posted="2024-02-01", noindex=newest_too)
    assert ruling([marks(POST, posted="2024-01-01"), newest, marks(HOME, noindex=True)]).hidden == newest_too


def test_a_copy_passes_on_its_mark_but_not_a_ban_on_crawling_it():
    copy = f"{POST}?print"
    assert ruling([marks(POST), marks(copy, copy_of=POST, tdm_reserved=True)]).opt_out == "tdm_reservation"
    files = [file(f"{HOME}robots.txt", "User-agent: *\nDisallow: /*?print")]
    assert ruling([marks(POST), marks(copy, copy_of=POST)], files).opt_out is None
