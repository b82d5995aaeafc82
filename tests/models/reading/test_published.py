import json

import pytest

from tests.models.samples import PROSE, post, read

SIDEBAR = """<aside><h2>Recent</h2><ul>
<li><a href="/other">Another walk by the river</a> <time datetime="2023-02-01">February 1, 2023</time></li>
</ul></aside>"""
COMMENTS = """<section id="comments"><div class="comment"><time datetime="2020-03-15">March 15, 2020</time>
<p>A lovely walk, thank you.</p></div></section>"""


def published(body, head="", **page):
    return read(body, f"<title>A walk</title>{head}", **page).content.published


def json_ld(*items):
    return f'<script type="application/ld+json">{json.dumps({"@graph": items})}</script>'


@pytest.mark.parametrize(
    "byline",
    [
        "July 4, 2019",
        "Updated May 20, 2021 · Posted July 4, 2019",
        "By Ann, 4 July 2019, modified 20 May 2021",
        'Updated <time datetime="2021-05-20">later</time>, first <time datetime="2019-07-04">in summer</time>',
        '<time class="updated" datetime="2021-05-20"></time><time class="published" datetime="2019-07-04">then</time>',
        "Aktualisiert am 20. Mai 2021<br>4. Juli 2019",
        "Updated<br>May 20, 2021<br>Published<br>July 4, 2019",
        "更新于 2021-05-20 发表于 2019年7月4日",
    ],
)
def test_the_first_date_wins_over_edits_comments_and_the_sidebar(byline):
    assert published(SIDEBAR + post(byline) + COMMENTS) == "2019-07-04"


@pytest.mark.parametrize("byline", ["By Ann", "Last updated May 20, 2021"])
def test_a_post_with_no_first_date_borrows_none(byline):
    assert published(post(byline) + COMMENTS + SIDEBAR) is None
    assert published(SIDEBAR + post(byline) + "<footer>Theme of 13 May 2018</footer>") is None


def test_a_date_in_the_prose_is_not_the_posts():
    story = (
        "<p>On 9 November 1989 we were sitting in the kitchen with the radio on, and nobody believed what it said.</p>"
    )
    assert published(post("By Ann", story + PROSE)) is None


def test_a_date_under_the_text_is_found():
    body = f"<article><h1>A walk</h1>{PROSE * 5}<footer>Posted by Ann on 4 July 2019</footer></article>"
    assert published(body + SIDEBAR) == "2019-07-04"


def test_metadata_gives_the_time_of_day():
    head = '<meta property="article:published_time" content="2019-07-04T09:30:00+02:00">'
    assert published(post(), head) == "2019-07-04T09:30:00+02:00"


def test_json_ld_is_read_from_the_post_and_not_from_its_picture():
    head = json_ld(
        {"@type": "ImageObject", "datePublished": "2010-01-01"},
        {"@type": ["BlogPosting"], "datePublished": "2019-07-04", "dateModified": "2021-05-20"},
    )
    assert published(post("By Ann"), head) == "2019-07-04"


def test_an_earlier_byline_overrules_the_declared_day_of_an_import():
    assert published(post(), json_ld({"@type": "Article", "datePublished": "2024-08-07"})) == "2019-07-04"


def test_the_day_in_the_address_wins_over_the_day_in_utc():
    head = '<meta property="article:published_time" content="2019-07-05T02:30:00+00:00">'
    assert published(post(), head, url="https://example.org/2019/07/04/walk/") == "2019-07-04"


def test_a_later_byline_is_taken_for_an_edit():
    assert published(post("May 20, 2021"), json_ld({"@type": "Article", "datePublished": "2019-07-04"})) == "2019-07-04"


def test_the_address_stands_in_for_a_missing_or_far_off_date():
    url = "https://example.org/2019/07/04/walk/"
    assert published(post("By Ann"), url=url) == "2019-07-04"
    assert published(post("By Ann"), '<meta name="date" content="2024-01-01">', url=url) == "2019-07-04"


@pytest.mark.parametrize(
    ("page", "rest", "expected"),
    [
        ({}, "", None),
        ({"lang": "en-US"}, "", None),
        ({"lang": "en-GB"}, "", "2020-04-03"),
        ({"url": "https://example.org/2020/03/walk.html"}, "", "2020-03-04"),
        ({}, "<aside>Next meeting: 12/25/2020</aside>", "2020-03-04"),
    ],
)
def test_figures_are_read_only_where_the_page_tells_day_from_month(page, rest, expected):
    assert published(post("03/04/2020") + COMMENTS + rest, **page) == expected
