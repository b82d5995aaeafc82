import pytest

from blogtrawl.models.urls.roles import names_no_post

NO_POSTS = "/ /?cat=3 /blog/tags/tea/ /page/2/ /blog/2020/05/ /archives/ /privacy-policy.html /en/hire-me/index.html"
POSTS = "/?p=3 /archives/412 /2020/05/about /tea-in-naples/2012/ /about-my-tea /category/tea/sencha /2020/05/12/"


@pytest.mark.parametrize(("paths", "expected"), [(NO_POSTS, True), (POSTS, False)])
def test_lists_and_standing_pages_are_told_from_posts_with_like_names(paths, expected):
    assert [path for path in paths.split() if names_no_post(f"https://ann.org{path}") != expected] == []
