import random

import pytest

from blogtrawl.models.text.tokens import sentences


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            'He paid $1,200.50, e.g. for "tea." Then J. Doe left!',
            'He paid $ 1,200.50 , e.g. for " tea . " | Then J. Doe left !',
        ),
        (
            "See https://a.org/b?c=1. It's well-known... really",
            "See https://a.org/b?c=1 . | It's well-known ... really",
        ),
        ("今日はPython。「晴れ」", "今 日 は Python 。 | 「 晴 れ 」"),
        ("नमस्ते दुनिया। ठीक 👍🏽", "नमस्ते दुनिया । | ठीक 👍🏽"),
    ],
)
def test_tokens_and_sentences(text, expected):
    assert " | ".join(" ".join(token for _, token in each) for each in sentences(text)) == expected


def test_no_character_is_lost_and_no_token_is_too_long_for_the_workbench():
    chance = random.Random(1)
    parts = [*"aZ9 .!'-@<>&\"日。\u200d\u0301\t", "http://", "é" * 3000, "a-" * 3000]
    for _ in range(200):
        text = "".join(chance.choices(parts, k=12))
        tokens = [pair for sentence in sentences(text) for pair in sentence]
        assert "".join(space + token for space, token in tokens) == text.rstrip()
        assert all(len(token.encode()) < 4095 and token.split() == [token] for _, token in tokens)
