import pytest

from blogtrawl.models.text.language import detect_language, guess_language, language_code

GERMAN = "Gestern sind wir lange durch den Wald gelaufen und haben danach zu Hause eine Suppe gekocht. "


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (GERMAN * 50, "de"),
        ("אתמול הלכנו הרבה זמן ביער ואחר כך בישלנו מרק בבית עם כל המשפחה.", "he"),
        (GERMAN.upper(), "de"),
        ("昨日は森の中を長い間歩いて、それから家でスープを作りました。", "ja"),
        ("昨天我們在森林裡走了很久，然後回家煮了一鍋湯，大家都覺得很好喝。", "zh"),
    ],
)
def test_the_text_overrules_the_declared_language(text, expected):
    assert detect_language(text, "en-US") == expected


def test_the_declared_language_stands_in_for_a_text_too_short_to_tell():
    assert detect_language("2019", "pt-BR") == "pt"
    assert detect_language("") is None


def test_control_characters_and_surrogates_do_no_harm():
    assert detect_language(GERMAN + "\x00\x0b\x85\ud800\ufdd0\uffff\U0001fffe") == "de"


@pytest.mark.parametrize(("tag", "code"), [("EN_us", "en"), ("iw", "he"), ("nb-NO", "no"), ("{{lang}}", None)])
def test_a_tag_gives_its_two_letter_code(tag, code):
    assert language_code(tag) == code


@pytest.mark.parametrize(("text", "expected"), [("Git rebase tips", "en"), ("Cara membuat kue", "id")])
def test_a_crawls_rare_language_needs_more_than_a_faint_sign(text, expected):
    assert guess_language(text, {"en": 1000, "id": 60, "tr": 100}) == expected
