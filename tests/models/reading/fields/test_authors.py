import json

import pytest

from tests.models.samples import PROSE, post, read


@pytest.mark.parametrize(
    "byline",
    [
        '<span class="author">Posted by Ann Lee on 4 July</span>',
        '<a rel="author" href="/ann">Ann Lee</a>',
        '<a href="/author/ann.html">Ann Lee</a> | 4 July 2019',
        '<span class="p-author h-card">Ann Lee <span class="author-badge">Gold</span></span>',
        "Von Ann Lee | 4. Juli 2019",
    ],
)
def test_the_author_is_the_name_in_the_byline(byline):
    assert read(post(byline)).content.author == "Ann Lee"


def test_co_authors_are_all_named():
    content = read(post('<a href="/authors/ann/">Ann Lee</a> with <a href="/authors/bo/">Bo Wu</a>')).content
    assert (content.author, content.authors) == ("Ann Lee, Bo Wu", ["Ann Lee", "Bo Wu"])


def test_json_ld_names_authors_by_reference_or_in_parts():
    authors = [{"@id": "#a"}, {"givenName": "Bo", "familyName": "Wu"}, 5]
    graph = [{"@type": "Comment", "author": "Cy"}, {"@type": "Article", "author": authors}]
    graph.append({"@id": "#a", "name": "Ann Lee"})
    head = f'<script type="application/ld+json">{json.dumps({"@graph": graph})}</script>'
    assert read(post(), head).content.authors == ["Ann Lee", "Bo Wu"]


@pytest.mark.parametrize(
    "after",
    [
        '<div id="comments"><b class="author">Bob</b> Nice.</div>',
        '<div class="related"><a href="/swim">A swim</a> <b class="author">Bob</b></div>',
        "<footer>Theme by Bob Hill</footer>",
    ],
)
def test_others_on_the_page_are_not_the_author(after):
    assert read(post() + after).content.author is None


def test_a_meta_tag_beats_a_credit_in_the_text():
    page = post(text="<p>By Bob Hill</p>" + PROSE)
    assert read(page, '<meta name="author" content="Ann Lee">').content.author == "Ann Lee"
