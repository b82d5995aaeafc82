import pytest

from tests.samples import DIARY, blog_post, vector
from tests.web import prose


def score(text):
    return vector(blog_post(text)).spam


@pytest.mark.parametrize(
    "text",
    [
        f"{DIARY} Claim your bonus at a trusted online casino, with instant slots and poker.",
        " ".join(f"{prose(seed, 1)} Springfield garage doors repair" for seed in range(20)),
    ],
    ids=["a trade's pitch", "a stuffed phrase"],
)
def test_spam_is_flagged(text):
    assert score(text) > 0.5


@pytest.mark.parametrize(
    "text",
    [
        DIARY,
        f"{DIARY} Then we played poker. I am bad at poker, and worse at blackjack.",
        f"{DIARY} You can buy cheap flour online, often at a discount.",
        DIARY + "<pre>" + "assert table insert value\n" * 60 + "</pre>",
    ],
    ids=["a diary", "a game of cards", "a bargain", "code"],
)
def test_an_honest_post_is_not_flagged(text):
    assert score(text) < 0.5
