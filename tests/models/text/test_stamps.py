import pytest

from blogtrawl.models.text.stamps import parse_stamp, url_date, url_month


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("2019-07-04", "2019-07-04"),
        (" 2019-07-04T23:10:05.123Z\n", "2019-07-04T23:10:05+00:00"),
        ("2019-07-04 08:05 +0200", "2019-07-04T08:05:00+02:00"),
        ("2019-07-04 08:05:00 +0200 CEST", "2019-07-04T08:05:00+02:00"),
        ("Thu, 04 Jul 2019 10:00:00 PDT", "2019-07-04T10:00:00-07:00"),
        ("Thu, 04 Jul 19 10:00:00 GMT", "2019-07-04T10:00:00+00:00"),
        ("July 4, 2019 at 12:30 am", "2019-07-04T00:30:00"),
        ("20190704", "2019-07-04"),
        ("1562234400000", "2019-07-04T10:00:00+00:00"),
        ("0001-01-01T00:00:00Z", None),
        ("1970-01-01T00:00:00Z", None),
        ("2019-07", None),
        ("PT30M", None),
        ("", None),
    ],
)
def test_a_stamp_becomes_iso_8601(value, expected):
    assert parse_stamp(value) == expected


@pytest.mark.parametrize(
    "path", ["2019/07/04/tea/", "2019/7/4", "posts/2019-07-04-tea", "2019/Jul/04/tea", "20190704.html", "?d=20190704"]
)
def test_a_day_is_read_from_an_address(path):
    assert url_date(f"https://example.org/{path}") == "2019-07-04"


@pytest.mark.parametrize("path", ["2019/07/10-tips", "201974/", "2019/13/04/", "item/2019070412"])
def test_other_figures_in_an_address_are_no_day(path):
    assert url_date(f"https://example.org/{path}") is None


def test_an_archive_does_not_lend_its_date_to_the_page():
    url = "https://archive.example/2021/01/02/http://example.org/2019/07/tea.html"
    assert (url_date(url), url_month(url)) == (None, "2019-07")


@pytest.mark.parametrize(
    ("zone", "offset"),
    [("GMT+7", "+07:00"), ("UTC-3", "-03:00"), ("GMT +5:30", "+05:30"), ("UTC+530", "+05:30"), ("GMT+10", "+10:00")],
)
def test_an_offset_may_be_short_and_follow_the_name_of_universal_time(zone, offset):
    assert parse_stamp(f"Tue, 05 May 2020 10:00:00 {zone}") == f"2020-05-05T10:00:00{offset}"
