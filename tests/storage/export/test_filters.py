import datetime

import pytest

from blogtrawl.storage.export.filters import OPTIONS, Filters, check_fit, parse_filters
from blogtrawl.storage.records import UserError


def test_values_from_a_form_become_typed():
    typed = {"lang": " EN; de_DE ", "min_length": "200", "no_spam": "true", "kind": "", "published_to": "2020.3"}
    assert parse_filters(typed) == Filters(lang=("en", "de"), min_length=200, no_spam=True, published_to="2020-03")


def test_python_dates_and_years_are_taken():
    filters = parse_filters({"published_from": 2019, "published_to": datetime.date(2020, 1, 2)})
    assert (filters.published_from, filters.published_to) == ("2019", "2020-01-02")


def test_each_option_tells_a_form_how_to_ask_for_it():
    described = [
        (OPTIONS[name].shape, OPTIONS[name].choices) for name in ("kind", "label_source", "min_length", "mask")
    ]
    assert described == [
        ("text", ("post", "index")),
        ("list", ("user", "model", "heuristic")),
        ("number", ()),
        ("flag", ()),
    ]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"langs": "en"}, "'langs' is not a filter"),
        ({"label": "blogs"}, "one of blog, non-blog, all"),
        ({"min_confidence": "90"}, "from 0 to 1"),
        ({"min_confidence": "nan"}, "from 0 to 1"),
        ({"max_per_site": "-1"}, "whole number"),
        ({"max_per_site": "9" * 30}, "whole number"),
        ({"lang": "English"}, "two-letter"),
        ({"licence": [","]}, "at least one name"),
        ({"lang": "eng"}, "two-letter"),
        ({"published_from": "01/02/2024"}, "year first"),
        ({"published_to": "2023-02-29"}, "year first"),
        ({"published_from": "2021", "published_to": "2020-12"}, "is after"),
        ({"min_length": 5, "max_length": 4}, "is above"),
    ],
)
def test_a_wrong_value_is_refused_with_what_would_be_right(given, message):
    with pytest.raises(UserError, match=message):
        parse_filters(given)


@pytest.mark.parametrize(
    ("filters", "unit"),
    [
        (Filters(balanced=True), "entries"),
        (Filters(label="non-blog"), "blogs"),
        (Filters(balanced=True, label="blog"), "pages"),
        (Filters(max_per_site=3), "blogs"),
    ],
)
def test_a_filter_that_cannot_apply_is_refused(filters, unit):
    with pytest.raises(UserError):
        check_fit(filters, unit)
