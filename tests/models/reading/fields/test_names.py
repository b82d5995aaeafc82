import random

import pytest

from blogtrawl.models.reading.fields.names import credited_names, declared_names, shown_names


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("By Ann Lee, Bo Wu and Cy van Dam", ("Ann Lee", "Bo Wu", "Cy van Dam")),
        ("Posted on July 4, 2019 by Ann Lee in Walks", ("Ann Lee",)),
        ("Posted in Walks by annlee on July 4, 2019", ("annlee",)),
        ("Posted by Lee filed under Long Walks", ("Lee",)),
        ("By Ann Lee, PhD, Senior Editor, Daily Walker", ("Ann Lee",)),
        ("Geschrieben von Anna Roth und Jan Beck am 4. Juli 2019", ("Anna Roth", "Jan Beck")),
        ("Publié par Léa Petit le 4 juillet 2019", ("Léa Petit",)),
        ("4 июля 2019 | Автор: Анна Ли", ("Анна Ли",)),
        ("作者：李安、吴波", ("李安", "吴波")),
        ("By the end of this post", ()),
        ("By carefully measuring", ()),
        ("By Friday.", ()),
        ("Photo by Ann Lee", ()),
        ("Powered by Hugo", ()),
        ("See this post by Ann Lee.", ()),
    ],
)
def test_an_unmarked_line_must_credit_its_authors(line, names):
    assert credited_names(line) == names


@pytest.mark.parametrize(
    ("text", "names"),
    [("Di Wang", ("Di Wang",)), ("About Ann Lee", ("Ann Lee",)), ("About the author", ()), ("Thu 4 July 2019", ())],
)
def test_a_marked_element_needs_no_lead_in(text, names):
    assert shown_names(text) == names


@pytest.mark.parametrize(
    ("value", "names"),
    [
        ("Ann Lee and Bo Wu", ["Ann Lee", "Bo Wu"]),
        ("Food and Drink Weekly", ["Food and Drink Weekly"]),
        ("Ann Lee, PhD", ["Ann Lee"]),
        ("Lee, Ann", ["Lee, Ann"]),
        ("Salt &amp; Salt", ["Salt & Salt"]),
        ("ann@example.org (Ann)", ["Ann"]),
        ("ann@example.org", []),
        ("https://example.org/ann", []),
        ("Unknown", []),
    ],
)
def test_a_declared_name_is_taken_at_its_word(value, names):
    assert declared_names([value]) == names


def test_any_line_gives_only_names_that_stand_in_it():
    pieces = ["by", "By", "Posted", "on", "Ann", "Lee", "and", ",", "|", ":", ".", "4 July 2019", "作者", "(", "@", ""]
    chance = random.Random(1)
    for _ in range(2000):
        line = " ".join(" ".join(chance.choices(pieces, k=chance.randrange(8))).split())
        assert all(name and name in line for name in shown_names(line) + credited_names(line))


def test_a_declared_byline_gives_its_names():
    assert declared_names(["Von Anna Roth, Leipzig", "Von Miller"]) == ["Anna Roth", "Von Miller"]
