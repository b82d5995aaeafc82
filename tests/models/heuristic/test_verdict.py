import pytest

from blogtrawl.models.heuristic import detect
from blogtrawl.storage.records import Verdict
from tests.models.samples import PROSE, post, read

FEED = '<link rel="alternate" type="application/rss+xml" href="/feed.xml">'
GENERATOR = '<meta name="generator" content="WordPress 6.4">'


@pytest.mark.parametrize(
    ("rule", "page", "foot"),
    [
        ("host: substack", {"url": "https://ann.substack.com/p/walk", "head": GENERATOR}, ""),
        ("generator: wordpress", {"head": GENERATOR + FEED}, "Powered by Ghost"),
        ("powered-by: ghost", {"url": "https://example.org/blog/walk"}, 'Powered by <a href="/g">Ghost</a>'),
        ("powered-by: blogger", {}, '<a href="/b"><img src="b.gif" alt="Powered by Blogger"></a>'),
        ("markup: Blog", {"head": FEED}, '<p itemscope itemtype="https://schema.org/Blog">Walks</p>'),
        ("url: weblog", {"url": "https://example.org/weblog/walk", "head": FEED}, ""),
        ("feed: linked", {"head": FEED}, "blog " * 6),
        ("blog-count: 6 times", {}, "Блог " * 6),
    ],
)
def test_the_first_rule_that_holds_is_named(rule, page, foot):
    verdict = detect(read(f"{post()}<footer>{foot}</footer>", **page))
    assert verdict == Verdict("blog", "post", rule, promising=True, matched=rule.partition(":")[0])


def test_a_dated_page_with_no_sign_bears_no_resemblance():
    reading = read(post() + "<footer>Powered by ghostwriters. " + "blog " * 5, url="https://example.org/problogger")
    assert detect(reading) == Verdict("non-blog", None, "no sign of a blog", promising=False)


def test_a_sign_with_no_dated_entry_is_only_promising():
    verdict = detect(read(f"<h1>About me</h1>{PROSE}", head=GENERATOR))
    assert verdict == Verdict("non-blog", None, "generator: wordpress, but no dated entry", True, "generator")


def test_a_run_of_dated_entries_is_an_index():
    entries = "".join(
        f'<article><h2><a href="/walk-{day}">Walk {day}</a></h2><time>July {day}, 2019</time>{PROSE}</article>'
        for day in range(1, 5)
    )
    assert detect(read(entries, head=FEED, url="https://example.org/")).kind == "index"
