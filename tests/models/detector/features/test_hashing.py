import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from blogtrawl.models.detector.features.hashing import distinct, terms_of, tokens_in, tokens_of
from blogtrawl.models.text.words import coarse_words


def same(one, other):
    return tokens_of([one]).tolist() == tokens_of([other]).tolist()


def test_case_punctuation_digits_and_long_endings_make_no_difference():
    assert same("Posted: 2020/05, categories", "posted 1999-12 categorised")
    assert not same("post", "posts")


def test_a_word_is_another_token_in_another_field():
    assert len(set(tokens_of(["blog", "", "blog"]).tolist())) == 2


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.text(max_size=30), min_size=1, max_size=5))
def test_hashing_all_fields_at_once_equals_hashing_word_by_word(texts):
    one_by_one = [tokens_in(field, [word]).item() for field, text in enumerate(texts) for word in coarse_words(text)]
    tokens = tokens_of(texts)
    assert tokens.tolist() == one_by_one
    assert distinct(terms_of(tokens)).tolist() == np.unique(terms_of(tokens)).tolist()
