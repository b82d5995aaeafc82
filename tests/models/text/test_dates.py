from datetime import date

import pytest
from babel.dates import format_date
from hypothesis import given, settings
from hypothesis import strategies as st

from blogtrawl.models.text.dates import find_day, order_shown, written_dates

SAVED_SITE_LANGUAGES = "en en_GB es pt zh ru fr ja de ko it pl fa id nl he ar vi tr eo gl"
OTHER_LANGUAGES = "ar_SY ar_MA bg ca cs da el fi hi hr hu lt ms no ro sk sl sr sv th uk"


def find_date(text, lang=None, order=None):
    found = written_dates(text, lang)
    return found[0].resolve(lang, order) if found else None


@pytest.mark.parametrize("locale", f"{SAVED_SITE_LANGUAGES} {OTHER_LANGUAGES}".split())
def test_every_month_is_read_as_a_locale_writes_it(locale):
    for month in range(1, 13):
        day = date(2019, month, 4 if month % 2 else 23)
        for width in ("medium", "long", "full"):
            text = format_date(day, width, locale)
            assert find_date(text, locale[:2]) == day.isoformat(), text


@pytest.mark.parametrize(
    "text",
    [
        "2019/7/4 15:07",
        "Posted on July 4th, 2019 by Ann",
        "the 4th of July, 2019",
        "JUL 04 2019",
        "Thu Jul  4 15:07:00 CEST 2019",
        "04-Jul-19",
        "Jul 4 '19",
        "4.\xa0Juli\xa02019",
        "4 de julio de 2019",
        "4 июля 2019 г.",
        "2019年7月4日",
        "２０１９年７月４日",
        "七月 4, 2019",
        "4 7月 2019",
        "令和元年7月4日",
        "2019. 7. 4.",
        "Tháng Bảy 4, 2019",
        "۱۳ تیر ۱۳۹۸",
        "٤ يوليو ٢٠١٩",
        "4 ก.ค. 2562",
        "© 2018 July 4, 2019",
    ],
)
def test_a_date_is_read_without_knowing_the_language(text):
    assert find_date(text) == "2019-07-04"


@pytest.mark.parametrize(
    "text",
    [
        "July 2019",
        "April 2019 (3) March 2019 (5)",
        "5 comments 2019",
        "31 February 2019",
        "version 1.2.10",
        "10.11.12.13",
        "2019-2020",
        "call 555-12-2019",
        "12:30 May 2019",
        "13/13/2019",
    ],
)
def test_what_only_resembles_a_date_is_none(text):
    assert find_date(text, "fr") is None


@pytest.mark.parametrize(
    ("text", "lang", "expected"),
    [
        ("03/04/2020", "en", None),
        ("03.04.2020", "en", None),
        ("03/04/2020", None, None),
        ("03/04/2020", "de", None),
        ("03/04/2020", "fr", "2020-04-03"),
        ("03.04.20", "de", "2020-04-03"),
        ("25/04/2020", "en", "2020-04-25"),
        ("04/25/2020", "fr", "2020-04-25"),
        ("04/04/2020", "en", "2020-04-04"),
        ("20.04.03", "ko", "2020-04-03"),
        ("3 listopada 2018", "pl", "2018-11-03"),
        ("3 listopada 2018", "hr", "2018-10-03"),
        ("3 listopada 2018", None, None),
        ("3 Mar 2018", "fi", "2018-03-03"),
        ("1399/12/30", "fa", "2021-03-20"),
        ("1398/12/30", "fa", None),
        ("1398/05/12", "en", None),
    ],
)
def test_day_and_month_are_told_apart_or_the_date_is_none(text, lang, expected):
    assert find_date(text, lang) == expected


def test_other_dates_of_the_page_give_the_order_away():
    order = order_shown(written_dates("03/04/2020 and 03/25/2020"))
    assert find_date("03/04/2020", "fr", order) == "2020-03-04"
    assert order_shown(written_dates("25/03/2020 and 03/25/2020")) is None


def test_a_date_knows_its_place_in_the_text():
    text = "İzmir, 4 Temmuz 2019 tarihinde"
    [found] = written_dates(text)
    assert text[found.start : found.end] == "4 Temmuz 2019"


@pytest.mark.parametrize("text", ["Jul 4", "4 July: tea", "7月4日", "07-04"])
def test_a_day_and_month_take_the_year_given(text):
    assert find_day(text, 2019) == "2019-07-04"


PIECES = [*"0123/.- '年月日元²٣๓", "2019", "1398", "2562", "19", "May", "令和", "tháng ", "تیر", "\ud800"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), st.sampled_from([None, "de", "fa", "ja", "th"]))
def test_any_text_gives_real_dates_inside_it(text, lang):
    for found in written_dates(text, lang):
        assert 0 <= found.start < found.end <= len(text)
        assert all(date.fromisoformat(reading).year >= 1980 for reading in found.readings)
