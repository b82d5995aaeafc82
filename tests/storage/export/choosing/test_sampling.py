from collections import Counter

import pytest

from blogtrawl.storage.records import Block, Comment, Entry, UserError
from tests.corpora import commented, exported, page, post, store, urls


def test_tags_match_however_they_are_spelled_on_posts_and_in_feeds(tmp_path):
    fed = Entry("https://ann.org/fed", "Fed", None, "A text", True, tags=["#open_source", "Ads"])
    store(
        tmp_path,
        post("https://ann.org/a", tags=["Open-Source"]),
        post("https://ann.org/b", tags=["open", "source"]),
        post("https://bob.org/c"),
        page("https://ann.org/feed", "feed", listed=[fed]),
    )
    kept, left_out = exported(tmp_path, "entries", tag="open source, tea", not_tag="ads")
    assert (urls(kept), left_out) == ({"https://ann.org/a"}, {"tag": 2, "not_tag": 1})
    [blog], _ = exported(tmp_path, "blogs", tag="open source")
    assert (blog["coverage"]["exported"], blog["coverage"]["filtered"]) == (2, 1)


def test_a_licence_stands_for_its_versions_and_for_no_stricter_one(tmp_path):
    names = ["CC-BY", "CC-BY-3.0-DE", "CC-BY-4.0", "CC-BY-NC-4.0", "CC-BY-ND-4.0", "CC-BY-SA-4.0", "CC0-1.0", None]
    store(tmp_path, *(post(f"https://ann.org/{name}", licence=name) for name in names))

    def kept(typed):
        return [record["licence"] for record in exported(tmp_path, "entries", licence=typed)[0]]

    assert kept("by") == names[:3]
    assert kept("CC BY 3.0, cc0") == ["CC-BY-3.0-DE", "CC0-1.0"]
    assert kept("open") == [*names[:3], *names[5:7]]
    with pytest.raises(UserError, match="--licence cannot be 'MIT'"):
        kept("MIT")


def test_no_author_passes_the_limit_even_as_a_co_author(tmp_path):
    bylines = [["Ann"], ["ann", "Bob"], ["Bob"], []] * 4
    store(tmp_path, *(post(f"https://{s}.org/p{n}", authors=names) for s in "ab" for n, names in enumerate(bylines)))
    kept, _ = exported(tmp_path, "entries", max_per_author=2)
    counts = Counter((record["site"], name.lower()) for record in kept for name in record["authors"] or [""])
    assert max(counts.values()) == counts["a.org", ""] == counts["b.org", ""] == 2


def test_each_year_gives_its_sample_and_undated_posts_are_counted(tmp_path):
    days = ["2019-05-01", *["2020-01-01"] * 5, None]
    store(tmp_path, *(post(f"https://blog{n}.org/a", published=day) for n, day in enumerate(days)))
    kept, left_out = exported(tmp_path, "entries", max_per_year=2)
    assert Counter(record["published"][:4] for record in kept) == {"2019": 1, "2020": 2}
    assert left_out == {"max_per_year": 3, "undated": 1}


def test_comments_are_sampled_by_their_own_writers_and_years(tmp_path):
    said = [("Cat", "2020-01-01"), ("cat", "2021-01-01"), ("Dan", "2020-02-02"), ("Eve", "2022-01-01")]
    comments = [Comment([Block(f"Said on {day}")], name, published=day) for name, day in said]
    store(tmp_path, commented("https://ann.org/a", *comments))
    kept, left_out = exported(tmp_path, "comments", max_per_author=1, max_per_year=1)
    assert [comment["published"] for comment in kept] == ["2020-01-01", "2022-01-01"]
    assert left_out == {"max_per_author": 1, "max_per_year": 1}
