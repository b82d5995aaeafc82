import pytest

from blogtrawl.models.text.words import count_words, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tea_time, at 5!", ["tea", "time", "at", "5"]),
        ("Über_den Fluß…", ["über", "den", "fluß"]),
        ("Python入門書 の", ["python", "入門", "門書", "の"]),
        ("हिन्दी भाषा।", ["हिन्दी", "भाषा"]),
    ],
)
def test_text_is_split_into_lower_case_words(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", 0),
        ("- Don't stop | well-fed 3.5", 4),
        ("« Déjà vu » — привет 🙂", 3),
        ("今日はPython 3を、使う。", 8),
        ("안녕하세요 여러분 — नमस्ते दुनिया", 4),
        ("วันนี้อากาศดี", 4),
    ],
)
def test_words_are_counted_in_any_script(text, expected):
    assert count_words(text) == expected
