import random
import re

import pytest

from blogtrawl.models.formats.path_patterns import MANY_KEYS, PathPatterns


def matching(patterns, path):
    return {patterns[number] for _, number in PathPatterns(patterns).matching(f"https://example.org{path}")}


@pytest.mark.parametrize(
    ("pattern", "path", "matches"),
    [
        ("/ツ", "/%e3%83%84", True),
        ("/%62%61%7A", "/baz", True),
        ("/a%2fb", "/a%2Fb", True),
        ("/a%2Fb", "/a/b", False),
        ("/file-%2A.html", "/file-*.html", True),
        ("/file-%2A.html", "/file-a.html", False),
        ("/price-%24", "/price-$1", True),
        ("/a$b", "/a$b", True),
        ("/*.php$", "/a.php.php", True),
        ("/a%0Ab", "/a", False),
        ("/%FF", "/%FE", False),
    ],
)
def test_escapes_are_compared_as_the_rfc_says(pattern, path, matches):
    assert bool(matching([pattern], path)) == matches


@pytest.mark.parametrize("count", [0, 20, 10 * MANY_KEYS])
def test_it_agrees_with_a_regular_expression(count):
    pick = random.Random(count)

    def word(letters):
        return "".join(pick.choices(letters, k=pick.randrange(10)))

    patterns = [pick.choice("/*") + word("abcd/**") + pick.choice(["", "$"]) for _ in range(count)]
    expressions = {pattern: re.compile(pattern.replace("*", ".*")) for pattern in patterns}
    ours = PathPatterns(patterns)
    for path in [f"/{word('abcd/')}" for _ in range(60)]:
        found = {patterns[number] for _, number in ours.matching(f"https://example.org{path}")}
        assert found == {pattern for pattern, expression in expressions.items() if expression.match(path)}


def test_a_pattern_that_would_backtrack_for_ever_is_answered():
    assert matching(["/" + "*a" * 500 + "*ab", "/" + "*a" * 500 + "$"], "/b" + "a" * 2000) == {"/" + "*a" * 500 + "$"}
