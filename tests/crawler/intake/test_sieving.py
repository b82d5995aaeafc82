import pytest

from blogtrawl.crawler.intake.sieving import TURNED_AWAY, Sifter
from blogtrawl.storage.records import Document


@pytest.mark.parametrize(
    ("url", "html", "headers", "passes"),
    [
        ("https://example.org/", "<META name=robots content='NONE'>", [], True),
        ("https://example.org/", f"<style>{' ' * 99_000}</style><meta name=robots content=noai>", [], True),
        ("https://example.org/", "", [("X-Robots-Tag", "none")], True),
        ("https://example.org/index.html", "", [("Content-Usage", "train-ai=n")], True),
        ("https://medium.com/@ann", '<meta content="noai" name="robots">', [], True),
        ("https://example.org/robots.txt", "", [], True),
        ("https://example.org/", '<svg fill="none"></svg><!--noindex-->', [], False),
        ("https://example.org/cart", '<meta name="robots" content="noindex">', [], False),
    ],
    ids=range(8),
)
def test_a_page_that_is_no_blogs_passes_only_with_a_wish_for_its_site(monkeypatch, url, html, headers, passes):
    monkeypatch.setattr("blogtrawl.models.detector.sieve.Sieve.passes", lambda *_: False)
    assert (Sifter(blogs_only=True).sift(Document(url, html.encode(), headers)) != TURNED_AWAY) == passes
