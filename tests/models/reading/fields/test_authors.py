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


def test_whom_a_post_opens_by_quoting_is_not_its_author():
    quotation = '<blockquote><p>Walk on.</p><p><span itemprop="author">Bob Hill</span></p></blockquote>'
    assert read(post(text=quotation + PROSE)).content.author is None


def test_comments_with_only_a_heading_give_neither_text_nor_author():
    signed, heading = "<p>Posted by{} at August 22, 2006 01:25 PM</p>".format, '<h2 id="comments">Comments</h2>'
    lovely = PROSE.replace("late.", "late. Lovely.")
    comments = f"<div>{lovely}</div>{signed(': Bob')}" * 3
    content = read(f"<title>A walk</title><div><h3>A walk</h3>{PROSE}{signed(' Ann')}{heading}{comments}</div>").content
    assert content.author == "Ann" and "soup" in content.text and "Lovely" not in content.text
    assert "Lovely" in read(post(text=PROSE + heading + lovely)).content.text
