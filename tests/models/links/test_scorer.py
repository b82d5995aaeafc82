import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blogtrawl.models.links.features import link_features
from blogtrawl.models.links.model import LinkModel
from blogtrawl.models.links.scorer import LinkScorer, LinkSource
from blogtrawl.models.urls.normalise import normalise
from blogtrawl.storage.records import Link, UserError

MODEL = LinkModel.load()
SITE = "https://example.org"
FRONT = LinkSource(f"{SITE}/", "blog", "index", "en")
SHOP = LinkSource(f"{SITE}/", "non-blog", None, "en")


def is_best_first(links, source=FRONT, **wanted):
    scores = LinkScorer(MODEL, **wanted).score(links, source)
    return scores == sorted(set(scores), reverse=True)


def entry(title, path="/2024/05/17/entry", **context):
    return Link(SITE + path, title, place="entry", **context)


def test_a_post_goes_before_a_list_of_posts_and_that_before_the_rest():
    archive, privacy = (Link(f"{SITE}/{name}/", name, place="navigation") for name in ("archives", "privacy"))
    assert is_best_first([entry("Baking rye bread at home"), archive, privacy])


def test_a_company_s_blog_goes_before_its_other_pages():
    assert is_best_first([Link(f"{SITE}/{name}/", name, place="navigation") for name in ("blog", "pricing")], SHOP)


def test_a_link_to_another_site_is_worth_its_chance_of_being_a_blog():
    assert is_best_first(
        [
            Link("https://ann.wordpress.com/", "Ann", heading="Blogroll", place="side"),
            Link("https://bo.net/", "Bo", heading="Blogroll", place="side"),
            Link("https://cy.net/", "Cy"),
            Link("https://di.net/", "Powered by Di", place="footer"),
            Link("https://twitter.com/ann", "Ann", heading="Blogroll", place="side"),
        ]
    )


def test_a_topic_counts_most_in_the_anchor_then_in_the_item():
    links = [entry("Two telescopes"), entry("Last night", item="with my telescope"), entry("Two violins")]
    assert is_best_first(links, topic="Telescopes, astronomy")


@pytest.mark.parametrize(
    ("topic", "matching", "other"),
    [
        ("art", "Modern arts", "Start the article"),
        ("東京", "今日の東京の天気", "今日の大阪の天気"),
        ("C++ go", "Go (.*)", "Gone"),
    ],
)
def test_a_topic_matches_whole_words_in_any_script(topic, matching, other):
    assert LinkScorer(MODEL, topic).matches([entry(matching), entry(other)], FRONT) == [1.0, pytest.approx(0.02)]


def test_links_in_a_text_on_the_topic_are_favoured():
    scorer, link = LinkScorer(MODEL, "telescope"), entry("Last night")
    assert scorer.score([link], FRONT._replace(text="My telescope. " * 5)) > scorer.score([link], FRONT)


@pytest.mark.parametrize(
    ("wanted", "unwanted"),
    [
        (entry("Brot", "/de/2024/brot"), entry("Pain", "/fr/2024/pain")),
        (entry("Wie ich zu Hause mein eigenes Roggenbrot backe"), entry("How I bake my own rye bread at home")),
        (Link("https://anna.de/", "Anna"), Link("https://anna.fr/", "Anna")),
    ],
)
def test_links_in_a_wanted_language_are_favoured(wanted, unwanted):
    first, second = LinkScorer(MODEL, languages=["de"]).score([wanted, unwanted], FRONT)
    assert first > 4 * second > 0


def test_a_link_is_taken_to_be_in_its_page_s_language():
    scorer = LinkScorer(MODEL, languages=["de"])
    german, unknown, english = (scorer.score([entry("X")], FRONT._replace(lang=lang)) for lang in ("de", None, "en"))
    assert german > unknown > english


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.sampled_from([SITE, "http://other.net:81"]), st.text(), st.text())
def test_any_link_gets_a_score_from_0_to_1(origin, path, text):
    link = Link(normalise(f"{origin}/{path}"), text, text, text, rel=text)
    (score,) = LinkScorer(MODEL, text, ["en"]).score([link], FRONT)
    assert 0 <= score <= 1
    assert "\n" not in "".join(link_features([link], FRONT)[0])  # a model's file has one name a line


@pytest.mark.parametrize("content", [None, b"", b"PK\x03\x04 cut short", b"text"])
def test_a_file_that_is_no_link_model_is_refused(tmp_path, content):
    if content is not None:
        (tmp_path / "model.npz").write_bytes(content)
    with pytest.raises(UserError, match="cannot be read as a link model"):
        LinkScorer.load(tmp_path / "model.npz")


def test_the_scorer_does_without_scipy():
    code = "import sys, blogtrawl.models.links.scorer as s; s.LinkScorer.load(); print('scipy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
