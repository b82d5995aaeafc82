import numpy as np
import pytest
from msgspec.structs import replace

from blogtrawl.models.detector.features.vectors import CUES, TRAITS
from blogtrawl.models.detector.model import PageModel
from blogtrawl.models.detector.sections.model import SectionModel
from blogtrawl.storage.records import Member
from tests.samples import read
from tests.sections import post_paths, site_routes


@pytest.fixture(scope="module")
def posts():
    """Of one blog, whose front page lists them."""
    model, routes = PageModel.load(), site_routes("https://ann.example")
    traits = [model.judge(*read(routes[path], f"https://ann.example{path}")).own.traits for path in post_paths()]
    return [
        Member(number, 1, 5, -8, 3, each, lists=1, dated_lists=1, lists_blog=5) for number, each in enumerate(traits, 1)
    ]


def verdict_on_first(*members):
    first = SectionModel.load().judge(members).pages[0]
    return first.label, first.kind


def test_a_listed_entry_that_alone_looks_like_no_post_is_one_among_posts(posts):
    assert verdict_on_first(replace(posts[0], blog=-6), *posts[1:]) == ("blog", "post")
    assert verdict_on_first(replace(posts[0], blog=-6)) == ("non-blog", "post")


def test_a_listed_round_up_of_links_is_a_post(posts):
    assert verdict_on_first(replace(posts[0], index=9), *posts[1:]) == ("blog", "post")
    assert verdict_on_first(replace(posts[0], index=9, lists=0, dated_lists=0), *posts[1:]) == ("blog", "index")


def showing(posts, *cues):
    """The posts, less sure of themselves, with these cues and no others."""
    traits = np.frombuffer(b"".join(each.traits for each in posts), TRAITS).copy()
    traits["cues"] = 2 * np.isin(CUES, cues)
    return [replace(each, blog=2, lists_blog=2, traits=row.tobytes()) for each, row in zip(posts, traits, strict=True)]


def test_dated_threads_at_a_forums_address_are_no_posts(posts):
    assert verdict_on_first(*showing(posts))[0] == "blog"
    assert verdict_on_first(*showing(posts, "forum:path"))[0] == "non-blog"


def test_other_sites_in_the_batch_change_nothing(posts):
    others = [replace(each, id=each.id + 100, site_id=2, blog=-7) for each in posts]
    model = SectionModel.load()
    assert model.judge([*others, *posts[::-1]]).pages[: len(posts)] == model.judge(posts).pages


def test_traits_of_another_release_get_no_verdict(posts):
    assert SectionModel.load().judge([replace(posts[0], traits=b"old")]).pages == []
