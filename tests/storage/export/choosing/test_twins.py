import pytest

from blogtrawl.storage.records import Block, Comment
from tests.corpora import change, entry, exported, page, post, store, urls


def at(path, title="Tea", text="A short post on tea.", published="2020-03-04", site="a.org", **details):
    return post(f"https://{site}/{path}", title=title, text=text, published=published, **details)


@pytest.mark.parametrize("step", [1, -1])
def test_a_post_under_two_addresses_is_one_entry_with_all_its_comments(tmp_path, step):
    pages = [
        at("tea/", html="<p>one theme", comments=[Comment([Block("First")], "Ann")]),
        at("en/tea/", html="<p>another", comments=[Comment([Block("Second")], "Bob")]),
        page("https://a.org/feed", "feed", listed=[entry("https://a.org/en/tea/", "Other words")]),
    ]
    store(tmp_path, *pages[::step])

    [kept], left_out = exported(tmp_path, "entries")
    assert (kept["url"], kept["comments"], left_out) == ("https://a.org/tea/", 2, {})
    [blog], _ = exported(tmp_path, "blogs")
    assert blog["coverage"]["known"] == 1
    assert len(exported(tmp_path, "pages")[0]) == 2


@pytest.mark.parametrize(
    "other",
    [{"title": "Pot"}, {"text": "A short post on rum."}, {"published": "2020-03-05"}, {"site": "b.org"}],
)
def test_posts_that_differ_in_title_text_day_or_site_both_stay(tmp_path, other):
    store(tmp_path, at("tea/", html="<p>one"), at("en/tea/", html="<p>another", **other))
    assert len(exported(tmp_path, "entries")[0]) == 2


def test_undated_pictures_with_one_caption_all_stay(tmp_path):
    store(tmp_path, *(at(str(number), published=None, html=f"<img src={number}>") for number in range(3)))
    assert len(exported(tmp_path, "entries")[0]) == 3


@pytest.mark.parametrize(
    ("text", "count"), [("Seen today.", 2), ("A long post on tea. " * 20, 1)], ids=["short", "long"]
)
def test_the_time_of_day_parts_only_short_posts(tmp_path, text, count):
    store(tmp_path, *(at(hour, text=text, published=f"2020-03-04T{hour}:00:00", html=hour) for hour in ("10", "15")))
    assert len(exported(tmp_path, "entries")[0]) == count


@pytest.mark.parametrize("other", ["2020-03-04", "2020-03-04T11:00:00+01:00"])
def test_a_time_that_is_missing_or_in_another_zone_parts_no_posts(tmp_path, other):
    timed = at("tea/", published="2020-03-04T10:00:00+00:00", html="<p>one", noai=True)
    store(tmp_path, timed, at("en/tea/", published=other, html="<p>another"))
    assert exported(tmp_path, "entries") == ([], {"opted_out": 1})


@pytest.mark.parametrize("marked", ["tea/amp/", "en/tea/amp/"])
def test_an_opt_out_on_a_view_of_either_address_covers_the_post(tmp_path, marked):
    view = at(marked, text="A short post on tea. Share", noai=True)
    store(tmp_path, at("tea/", html="<p>one"), at("en/tea/", html="<p>another"), view)
    assert exported(tmp_path, "entries") == ([], {"opted_out": 1})


@pytest.mark.parametrize("marked", ["tea/", "en/tea/"])
def test_an_opt_out_under_one_address_covers_the_post(tmp_path, marked):
    store(tmp_path, *(at(path, html=f"<p>{path}", noai=path == marked) for path in ("tea/", "en/tea/")))
    assert exported(tmp_path, "entries") == ([], {"opted_out": 1})


def test_a_noindex_under_one_address_leaves_the_other(tmp_path):
    store(tmp_path, at("tea/", html="<p>one", noindex=True), at("en/tea/", html="<p>another"))
    assert urls(exported(tmp_path, "entries")[0]) == {"https://a.org/en/tea/"}


def test_the_address_that_the_user_labelled_stays(tmp_path):
    store(tmp_path, at("tea/", html="<p>one"), at("en/tea/", html="<p>another"))
    change(tmp_path, "UPDATE pages SET user_label = 'blog' WHERE url = 'https://a.org/en/tea/'")
    assert urls(exported(tmp_path, "entries", label_source=["user"])[0]) == {"https://a.org/en/tea/"}


@pytest.mark.parametrize("unit", ["pages", "links"])
def test_an_opt_out_under_one_address_covers_the_other_page(tmp_path, unit):
    store(tmp_path, at("tea/", html="<p>one"), at("en/tea/", html="<p>another", noai=True))
    assert exported(tmp_path, unit) == ([], {"opted_out": 2})


@pytest.mark.parametrize(("path", "added", "count"), [("tea.html", 3, 1), ("tea.html", 60, 2), ("tea-2/", 3, 2)])
def test_a_moved_post_that_was_lightly_edited_is_one_entry(tmp_path, path, added, count):
    old, new = (" ".join(f"word{number}" for number in range(length)) for length in (100, 100 + added))
    store(tmp_path, at("post/tea/", text=old), at(f"blog/{path}", text=new))
    assert len(exported(tmp_path, "entries")[0]) == count


def test_a_long_post_is_not_its_earlier_state_for_having_the_same_two_ends(tmp_path):
    start, middle, end = (" ".join(f"{part}{number}" for number in range(2000)) for part in ("one", "two", "six"))
    store(tmp_path, at("p/tea/", text=f"{start} {end}"), at("blog/tea/", text=f"{start} {middle} {end}"))
    assert len(exported(tmp_path, "entries")[0]) == 2


@pytest.mark.parametrize("unit", ["entries", "pages"])
def test_an_opt_out_reaches_a_twins_twin(tmp_path, unit):
    text = " ".join(f"word{number}" for number in range(100))
    edited, same = at("blog/tea/", text=f"{text} more", html="1"), at("post/tea/", text=text, html="2", fingerprint=5)
    store(tmp_path, edited, same, at("archives/12/", text=text, html="3", noai=True))
    assert exported(tmp_path, unit)[0] == []
