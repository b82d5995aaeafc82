from blogtrawl.models.links.content.terms import Vocabulary, address_text, terms


def test_terms_are_words_and_pairs_without_stop_words_or_numbers():
    assert terms("The Rye and 2 loaves") == ["rye", "loaves", "rye loaves"]


def test_a_script_without_spaces_gives_terms():
    assert {"東京", "天気"} <= set(terms("東京の天気"))


def test_an_address_is_decoded_and_loses_its_host_and_ending():
    assert address_text("https://example.org/caf%C3%A9/rye-bread.html") == "café rye bread"


def test_the_vocabulary_has_the_commonest_terms_and_no_rare_ones():
    texts = ["rye oven", "rye. Crust oven", "rye rare"]
    assert Vocabulary.of_texts(texts).terms == ["rye", "oven"]
    assert Vocabulary.of_texts(texts, size=1, always=["spelt"]).terms == ["spelt", "rye"]


def test_counting_forgets_rare_terms_when_it_is_full(monkeypatch):
    monkeypatch.setattr("blogtrawl.models.links.content.terms._MAX_COUNTED", 20)
    assert Vocabulary.of_texts(f"rye word{number}x" for number in range(200)).terms == ["rye"]
