import json
from collections import Counter

import pytest

import blogtrawl
from blogtrawl.crawler.actions.importing import import_documents
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import url_id
from blogtrawl.storage.records import Document, UserError
from tests.corpora import change, entry, exported, page, post, store, urls

ANN = "https://ann.org"
DAY = "2020-03-04"
FATES = {
    "dead": "not-found",
    "queued": "waiting",
    "old-dead": "http-error",
    "old-queued": "waiting",
    "deep": "too-deep",
}


def at(name):
    return f"{ANN}/blog/{name}"


def add_sitemap(path, addresses):
    body = "".join(f"<url><loc>{url}</loc></url>" for url in addresses)
    sitemap = Document(f"{ANN}/sitemap.xml", f"<urlset>{body}</urlset>".encode(), fetched_at=1)
    import_documents(Folder(path), [sitemap], Settings(detector="heuristic", processes=1))


def settle(path, url, fate, detail=None):
    change(
        path, "INSERT INTO urls (id, url, host_id, fate, detail) VALUES (?, ?, 0, ?, ?)", url_id(url), url, fate, detail
    )


@pytest.fixture
def ann(tmp_path):
    teasers = [entry(at(name), "…", False) for name in ("kept", "teased", "missed", "dead", "queued")]
    return store(
        tmp_path,
        page(at(""), "index", listed=teasers),
        page(f"{ANN}/feed", "feed", listed=[entry(at("fed")), entry(f"{ANN}/tags/tea/", "…", False)]),
        *(post(at("kept")), post(at("shy"), noindex=True), post(at("blank"), text="")),
        *(page(at("missed")), page(at("old-missed"), published=DAY), page(f"{ANN}/garden", published=DAY)),
    )


def test_every_known_post_is_counted_once_in_the_record_and_the_card(ann, tmp_path_factory):
    for name, fate in FATES.items():
        settle(ann, at(name), fate)
    settle(ann, at("renamed"), "redirected", at("kept"))
    no_posts = [f"{ANN}/{path}" for path in ("", "garden", "books", "blog/tags/tea", "blog/about", "blog/places/rome")]
    add_sitemap(ann, [*no_posts, *map(at, (*FATES, "kept", "kept/", "renamed", "old-missed"))])
    expected = {"known": 12, "exported": 2, "teasers": 1, "non_blog": 2, "opted_out": 1, "failed": 2, "waiting": 2}
    expected |= {"not_requested": 1, "empty": 1, "filtered": 0}
    assert [blog["coverage"] for blog in exported(ann, "blogs")[0]] == [expected]

    folder = tmp_path_factory.mktemp("exports") / "set"
    assert blogtrawl.export(ann, folder, unit="entries").records == expected["exported"]
    assert json.loads((folder / "manifest.json").read_text())["coverage"] == expected
    assert "| judged non-blog | 2 |" in (folder / "README.md").read_text()


def test_a_filter_moves_posts_to_a_part_of_their_own(ann):
    before, after = (Counter(exported(ann, "blogs", **given)[0][0]["coverage"]) for given in ({}, {"max_length": 20}))
    assert (before - after, after - before) == ({"exported": 1}, {"filtered": 1})


def test_include_listed_takes_the_text_of_the_page_that_was_judged_non_blog(ann):
    records, _ = exported(ann, "entries", include_listed=True, label="blog")
    assert urls(records) == {at("kept"), at("fed"), at("missed")}
    assert f"The text of {at('missed')}" in [record["text"] for record in records]


def test_include_listed_yields_to_a_users_label_and_to_an_opt_out(tmp_path):
    listed = [entry(at(name)) for name in ("mine", "closed", "unfetched", "shows/1", "fed")]
    store(tmp_path, page(at(""), "index", listed=listed), page(at("mine")), page(at("closed"), noai=True))
    for address in (at("mine"), at("unfetched"), at("shows/*")):
        blogtrawl.label(tmp_path, address, "non-blog")
    records, left_out = exported(tmp_path, "entries", include_listed=True)
    assert (urls(records), left_out) == ({at("fed")}, {"not_blog": 3, "opted_out": 1})


def test_an_unknown_site_is_an_error_that_names_a_near_one(ann):
    with pytest.raises(UserError, match=r"anne\.org: the crawl holds no page .* Did you mean ann\.org\?"):
        exported(ann, site="ann.org, anne.org")
