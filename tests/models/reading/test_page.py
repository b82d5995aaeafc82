import json
from collections import Counter
from itertools import islice
from pathlib import Path
from statistics import mean

from hypothesis import given, settings
from hypothesis import strategies as st

from blogtrawl.models.reading.links import read_links
from blogtrawl.models.reading.page import read_page
from blogtrawl.models.text.words import words
from blogtrawl.storage.records import Document
from blogtrawl.storage.sources import read_documents

BASELINE = json.loads(Path(__file__).with_name("baseline.json").read_text())

PIECES = [
    *[f"<{tag}>" for tag in ("div", "p", "li", "h1", "h2", "article", "nav", "aside", "pre", "td", "table", "time")],
    "<frameset>", "<noscript>", "<form>", "<br>",
    *[f"</{tag}>" for tag in ("div", "a", "h2", "article", "pre", "time")],
    *[f'<div class="{names}">' for names in ("date", "author", "entry-content", "post", "comments", "title")],
    *[f'<a href="{href}">' for href in ("/2019/07/04/a", "/b", "#c1", "http://[", "", "../d")],
    "<a href>", "<time datetime=2019-07-04>", "<meta name content=a>", "<title>A walk</title>", "<base href>",
    "A walk", "July 4, 2019", "5 July 2019", "2019", "9:41 PM", "Read more", "\x00", "\u3000", "A long sentence. " * 12,
    '<script type="application/ld+json">{"headline": 1, "author": [], "@type": {}}</script>',
]  # fmt: skip


@settings(derandomize=True, max_examples=500, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES), max_size=25).map("".join),
    st.integers(1, 3),
    st.sampled_from(["https://example.org/", "https://example.org/tag/a/", "https://example.org/a", "file:///a.html"]),
)
def test_any_markup_is_read(markup, repeats, url):
    reading = read_page(Document(url, (markup * repeats).encode()))
    assert len(reading.places) == len(reading.lines)
    assert all(reading.lines[index].text in reading.content.text for index in reading.main_lines)
    assert all(link.url.startswith("http") for link in read_links(reading).links)


def test_real_pages_are_read_as_well_as_at_the_baseline(shared):
    data = shared / "data"
    gold = {post["url"]: post["text"] for post in map(json.loads, (data / "posts-gold.jsonl").open(encoding="utf-8"))}
    labels = dict(line.split("\t")[:2] for line in (data / "pages.tsv").read_text(encoding="utf-8").splitlines())
    scores = {name: [] for name in BASELINE}
    for document in islice(read_documents(data / "pages-0.warc.gz", print), 400):
        if labels[document.url] in ("post", "index"):
            content = read_page(document).content
            scores["posts and indexes told apart"].append(bool(content.listed) == (labels[document.url] == "index"))
            if wanted := Counter(words(gold.get(document.url) or "")):
                found = Counter(words(content.text))
                scores["word F1"].append(2 * (found & wanted).total() / (found + wanted).total())
    for name, least in BASELINE.items():
        assert mean(scores[name]) >= least, name
