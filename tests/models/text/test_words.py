import pytest

from blogtrawl.models.text.words import words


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
