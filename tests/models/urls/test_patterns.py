import pytest

from blogtrawl.models.urls.patterns import pattern_of, trap_in

HOST = "https://example.org"


@pytest.mark.parametrize(
    ("pattern", "paths"),
    [
        ("/", ["/"]),
        ("/calendar?year", ["/calendar?year=2020", "/calendar?year=9999"]),
        ("/?a&tag", ["/?tag=x&a=1", "/?a=2&tag=y&tag=z"]),
        ("/blog/9/9/*", ["/blog/2020/05/tea.html", "/blog/2021/6/coffee/"]),
        ("/blog/tag/*", ["/blog/tag/a+b", "/blog/tag/a+b+c"]),
        ("/tag/*/*/*/*/**", ["/tag/a/b/c/d/e", "/tag/f/g/h/i/j/k"]),
    ],
)
def test_urls_of_one_kind_share_a_pattern(pattern, paths):
    assert {pattern_of(HOST + path) for path in paths} == {pattern}


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("/a/b/a/b/a/b", "repeats"),
        ("/x/img/img/img/y", "repeats"),
        ("/" + "/".join(map(str, range(21))), "segments"),
        ("/?a=1&a=1&a=1", "repeats"),
        ("/?" + "&".join(f"tag={n}" for n in range(7)), "repeats"),
        ("/?" + "&".join(f"p{n}=1" for n in range(21)), "parameters"),
        ("/login?next=%2525252F", "escaped"),
        ("/" + "x" * 2048, "longer"),
    ],
)
def test_a_loop_is_named(path, reason):
    assert reason in trap_in(HOST + path)


@pytest.mark.parametrize("path", ["/", "/11/11/11/11/", "/blog/tag/blog/", "/en/docs/en/docs/", "/?tag=a&tag=b&p=2"])
def test_real_addresses_are_no_traps(path):
    assert trap_in(HOST + path) is None
