import json
import random

import pytest

from blogtrawl.models.reading.page import read_page
from blogtrawl.storage.records import Document
from tests.web import prose

ONE, TWO = prose(1, 2), prose(2, 2)
HTML, TITLE = f"<p>{ONE}</p></div><p>{TWO}</p>", "Sanding the oars"
OTHER = {"title": "Another post", "content": prose(3, 20)}
HEADED = f"<main><h1>{TITLE}</h1><div id=root><p>Loading</p></div></main>"


def dumped(value):
    return json.dumps(value).replace("</", "<\\/")


def read(script, body=HEADED):
    html = f"<title>{TITLE}</title><body>{body}{script}"
    return read_page(Document("https://boats.example/oars", html.encode())).content


def as_json(value, kind="json"):
    return f'<script type="application/{kind}">{dumped(value)}</script>'


TREE = [{"children": [{"text": ONE[:9]}, {"text": ONE[9:]}]}, {"content": [{"value": TWO}]}]
SCRIPTS = [
    as_json({"props": {"related": [OTHER], "post": {"title": TITLE, "body_html": HTML}}}),
    as_json({"@type": "BlogPosting", "articleBody": f"{ONE}\n{TWO}"}, "ld+json"),
    as_json([{"title": {"rendered": TITLE}, "content": {"rendered": HTML}}, OTHER]),
    as_json({"post": {"frontmatter": {"title": TITLE}, "markdown": f"**{ONE}**\n\n[{TWO}](/x)"}}),
    as_json({"post": {"slug": "oars", "body": TREE}}),
    f'<script>a = 1; window.__STATE__ = {{"user":undefined,"post":{dumped({"content": HTML})}}};</script>',
    f"<script>window._preloads = JSON.parse({dumped(dumped({'title': TITLE, 'html': HTML}))})</script>",
]


@pytest.mark.parametrize("body", [HEADED, "<div id=app></div>", f"<article><h1>{TITLE}</h1></article>"])
@pytest.mark.parametrize("script", SCRIPTS)
def test_a_text_that_stands_only_in_a_script_is_read(script, body):
    content = read(script, body)
    assert (content.title, content.text, content.complete) == (TITLE, f"{ONE}\n\n{TWO}", True)


def test_its_date_and_author_come_with_it():
    post = {"title": TITLE, "html": HTML, "publishedAt": "2021-06-02", "author": {"name": "Ida Moss"}}
    content = read(as_json(post), "<div id=app></div>")
    assert (content.published, content.author) == ("2021-06-02", "Ida Moss")


@pytest.mark.parametrize(
    "blob",
    [
        OTHER,
        {"title": TITLE, "comments": [{"body": HTML}]},
        {"@type": "Article", "isAccessibleForFree": False, "articleBody": HTML},
        {"title": TITLE, "visibility": "paid", "html": HTML},
        {"cookies": {"text": ONE + TWO}},
    ],
)
def test_a_short_post_takes_no_other_text_and_none_from_behind_its_gate(blob):
    body = f"<article><h1>{TITLE}</h1><p>They are smooth at last.</p></article>"
    assert read(as_json(blob, "ld+json"), body).text == "They are smooth at last."


def test_a_script_does_not_open_a_locked_post():
    assert not read(SCRIPTS[1], f'<h1>{TITLE}</h1><input type="password" name="post_password">').text


def test_json_of_any_shape_is_read_or_passed_over():
    pick = random.Random(16)
    keys = ["title", "slug", "content", "body", "author", "name", "date", "children", "text", "meta", "rendered"]
    leaves = [None, 7, True, "", TITLE, HTML, f"\ud800 {ONE} {TWO}"]

    def value(depth):
        if depth == 0 or pick.random() < 0.3:
            return pick.choice(leaves)
        items = [value(depth - 1) for _ in range(4)]
        return items if pick.random() < 0.2 else dict(zip(pick.sample(keys, 4), items, strict=True))

    texts = [read(as_json(value(3)), "<div id=app></div>").text for _ in range(300)]
    assert any(texts) and all(ONE in text for text in texts if text)
