import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blogtrawl.storage.export.masking import mask_text
from tests.corpora import entry, exported, page, post, store


@pytest.mark.parametrize(
    "address",
    [
        "ann@example.org",
        "Ann.O'Neil+blog@mail.example.co.uk",
        "jörg@müller.de",
        "ann [at] example [dot] org",
        "ann(at)example.org",
        "иван@пример.рф",
    ],
)
def test_an_address_is_masked(address):
    assert mask_text(f"Write to {address}. Thanks") == "Write to [email]. Thanks"


@pytest.mark.parametrize(
    "number",
    [
        "+44 20 7946 0958",
        "+49 (0)30 1234-5678",
        "+1 (415) 555-0132",
        "+14155550132",
        "0049 30 12345678",
        "(415) 555-0132",
        "415-555-0132",
        "415.555.0132",
        "1-800-555-0132",
        "020 7946 0958",
        "030/12345678",
        "01 23 45 67 89",
        "03-1234-5678",
        "07700900123",
        "138-1234-5678",
        "8 (495) 123-45-67",
        "(11) 91234-5678",
    ],
)
def test_a_phone_number_is_masked(number):
    assert mask_text(f"Call {number}, any time") == "Call [phone], any time"


def test_any_number_is_masked_after_a_word_for_telephone():
    assert mask_text("Tel.: 912 345 678 or 电话：13812345678") == "Tel.: [phone] or 电话：[phone]"


def test_text_without_spaces_keeps_the_words_around_an_address():
    assert mask_text("連絡はann@example.jpまで、03-1234-5678へ") == "連絡は[email]まで、[phone]へ"


@pytest.mark.parametrize(
    "text",
    [
        "On 2020-03-04 12:30, 04.03.2020 12:30 and 03/04/2020 10 people came",
        "From 1999-2004, 1 000 000 000 stars and 3.14159265358 pies",
        "ISBN 978-3-16-148410-0, version 10.0.19041.1234 at 192.168.100.200",
        "Follow @ann, see logo@2x.png, npm i react@18.2.0",
        "https://example.org/status/07700900123 at 1700000000",
        "0.123456789 and +0.123456789",
    ],
)
def test_other_numbers_and_at_signs_stay(text):
    assert mask_text(text) == text


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text("ab1 @.-+()0[]\n"), st.text("ab1 @.-+()0[]\n"))
def test_an_address_on_its_own_line_never_survives(before, after):
    assert "example" not in mask_text(f"{before}\nann@example.org\n{after}")


@pytest.mark.parametrize("unit", ["pages", "entries", "blogs"])
def test_masking_reaches_every_text_of_a_record(tmp_path, unit):
    secret = "ann@secret.org"
    store(
        tmp_path,
        post("https://ann.org/a", title=secret, text=secret),
        page("https://ann.org/", "index", listed=[entry("https://ann.org/b", secret)]),
    )
    assert secret in str(exported(tmp_path, unit))
    assert secret not in str(exported(tmp_path, unit, mask=True))
