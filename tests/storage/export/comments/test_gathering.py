import json
import shutil

import pytest

from blogtrawl.crawler.actions.exporting.writing import export
from blogtrawl.storage.export.filters import Filters
from blogtrawl.storage.records import Block, Comment, Inline, UserError
from tests.corpora import exported, page, post, store

TEA, LONG = "https://a.org/tea/", "Tea is brewed from leaves. " * 20


def said(text, author="Ann Lee", number="", published="2020-03-14T09:00:00", **more):
    return Comment([Block(line) for line in text.split("\n")], author, None, published, number, **more)


def comments(folder, **filters):
    return exported(folder, "comments", **filters)[0]


def texts(folder, **filters):
    return [record["text"] for record in comments(folder, **filters)]


@pytest.mark.parametrize("step", [1, -1])
def test_a_comment_that_many_views_show_is_given_once_with_its_parent(tmp_path, step):
    in_api = {"seen_in": "api", "post": f"{TEA}comment-page-2/"}
    pages = [
        post(TEA, text=LONG, author="Eve", comments=[said("One", number="1"), said("+1", "Eve"), said("+1", "Eve")]),
        post(f"{TEA}comment-page-2/", text=LONG, noindex=True, comments=[said("Two", number="2")]),
        post(f"{TEA}?cpage=1", text=LONG, comments=[said("One", number="1"), said("+1", "Eve")]),
        page("https://a.org/api", "feed", comments=[said("Two!", number="2", reply_to="1", **in_api)]),
        page("https://a.org/feed", "feed", comments=[said("One", number="1", seen_in="feed", post=TEA)]),
        page("https://b.org/feed", "feed", comments=[said("Not theirs to say", number="9", seen_in="feed", post=TEA)]),
    ]
    store(tmp_path, *pages[::step])

    by_text = {record["text"]: record for record in comments(tmp_path)}
    [entry], _ = exported(tmp_path, "entries")
    assert sorted(texts(tmp_path)) == ["+1", "+1", "One", "Two!"]
    assert len({record["id"] for record in comments(tmp_path)}) == entry["comments"] == 4
    assert (by_text["Two!"]["parent_id"], by_text["Two!"]["entry_id"]) == (by_text["One"]["id"], entry["id"])
    assert (by_text["+1"]["by_post_author"], by_text["One"]["by_post_author"]) == (True, False)


def test_several_folders_give_one_thread(tmp_path):
    earlier = store(tmp_path / "earlier", post(TEA, comments=[said("One", number="101")]))
    later = store(tmp_path / "later", post(TEA, comments=[said("One", number="101"), said("Two", number="102")]))
    assert texts([earlier, later]) == ["One", "Two"]


def test_what_keeps_a_post_out_keeps_its_comments_out(tmp_path):
    in_api = [said("In the API", number="5", seen_in="api", post="https://a.org/refused/")]
    store(
        tmp_path,
        post(TEA, comments=[said("Kept")]),
        post("https://a.org/refused/", noai=True, comments=[said("Refused")]),
        post("https://a.org/hidden/", noindex=True, comments=[said("Hidden")]),
        page("https://a.org/api", "feed", comments=in_api),
    )

    assert texts(tmp_path) == ["Kept"]
    assert exported(tmp_path, "comments")[1] == {"opted_out": 2, "noindex": 1}
    assert len(texts(tmp_path, include_opted_out=True)) == 3


def test_dates_lengths_and_samples_are_the_comments_own(tmp_path):
    thread = [said("Early"), said("Later, and longer", published="2022-01-01T00:00:00", parent=0)]
    store(tmp_path, post(TEA, published="2019-01-01", comments=thread))

    assert texts(tmp_path, published_from="2021") == texts(tmp_path, min_length=6) == ["Later, and longer"]
    assert texts(tmp_path, max_per_site=1) == ["Early"]
    assert [each["lang"] for each in comments(tmp_path, lang="en")] == ["en", "en"], "too short to tell, so the post's"
    assert exported(tmp_path, "comments", lang="de") == ([], {"lang": 2})


def test_the_blogs_other_posts_show_what_is_furniture_and_what_a_widget(tmp_path):
    widget = said("This one stands beside every post of the blog, as the latest.", "Zed")
    threads = [
        [said(f"Text {n}\nVastaa ({n})", f"Reader {n}"), said(f"More {n}\nVastaa (0)"), widget] for n in range(4)
    ]
    store(tmp_path, *[post(f"{TEA}{n}", comments=thread) for n, thread in enumerate(threads)])

    assert sorted(texts(tmp_path)) == [f"{word} {n}" for word in ("More", "Text") for n in range(4)]


def test_pseudonyms_are_stable_in_a_crawl_and_differ_between_crawls(tmp_path):
    pages = [post(TEA, comments=[said("One")]), post("https://b.org/x", comments=[said("Two", "ANN  lee")])]
    first, second = (store(tmp_path / name, *pages) for name in ("first", "second"))
    one, two = comments(first)

    assert one["author"] == two["author"] != comments(second)[0]["author"]
    assert one["id"] != comments(second)[0]["id"]
    assert comments(shutil.copytree(first, tmp_path / "copy")) == [one, two]
    with pytest.raises(UserError, match="--unit comments"):
        exported(first, "pages", real_names=True)


@pytest.mark.parametrize("form", ["plain", "markdown"])
def test_no_name_or_home_page_of_a_commenter_is_left_in_the_thread(tmp_path, form):
    ann, home = said("I will. Write to ann@lee.example"), "https://lee.example/"
    ann.author_url = home
    answer = said("@ann Thanks, Ann! Ann Lee is right. Will it help? See lee's site, https://lee.example.", "Will")
    answer.blocks[0].inlines = [Inline("link", 54, 64, home), Inline("link", 0, 0, "https://tea.example/")]
    store(tmp_path, post(TEA, comments=[ann, answer]))

    first, second = comments(tmp_path, text=form)
    alias = first["author"]
    assert first["author_url"] is None and first["text"].replace("\\", "").endswith("[email]")
    assert f"@{alias} Thanks, {alias}! {alias} is right. Will it help?" in second["text"]
    assert "lee.example" not in json.dumps(second) and second["links"] == ["https://tea.example/"]
    named = comments(tmp_path, real_names=True)
    assert (named[0]["author"], named[0]["author_url"], named[1]["text"]) == ("Ann Lee", home, answer.blocks[0].text)


def test_a_signature_and_a_page_of_ones_own_site_are_hidden_but_not_the_blogs(tmp_path):
    ann, eve = said("See https://roe.example/tea.\nLove, Annette x", "Dr Annette Roe"), said(f"See {TEA}2", "Eve")
    ann.author_url, eve.author_url = "http://www.roe.example/index.html", "https://a.org/"
    store(tmp_path, post(TEA, comments=[ann, eve]))

    first, second = comments(tmp_path)
    assert (first["text"], second["text"]) == (f"See [address].\n\nLove, {first['author']} x", f"See {TEA}2")


@pytest.mark.parametrize(
    ("name", "text", "hidden"),
    [
        ("Ingo Herzke", "Dear Mr Herzke, as Ingo said", "Dear Mr X, as X said"),
        ("erik_lee", "Ask Erik about it", "Ask X about it"),
        ("Keith & Jennie Roe", "I met Jennie Roe there", "I met X X there"),
        ("David Roe", "I like David Lynch", "I like David Lynch"),
        ("とんか", ">とんかさん、とても", ">Xさん、とても"),
        ("yu", ">yuさん", ">Xさん"),
        ("どの人", ">どすこい", ">どすこい"),
        ("Benjamin", "@Bejamin try @open(file)", "@[commenter] try @open(file)"),
        ("Rowi", "Dear Roswitha, thanks", "Dear [commenter], thanks"),
        ("Ted Harding", "So says ted Harding here", "So says X here"),
        ("Ann", "See https://blog.roe.example/tea", "See [address]"),
    ],
)
def test_the_ways_in_which_people_name_each_other(tmp_path, name, text, hidden):
    named = said("Hi Eve, thanks.", name)
    named.blocks.append(Block("Love,\nMelanie"))
    named.author_url = "https://roe.example/"
    store(tmp_path, post(TEA, comments=[named, said(text, "Zed", parent=0)]))

    first, second = comments(tmp_path)
    assert first["text"] == "Hi Eve, thanks.\n\nLove,\n[commenter]"
    assert second["text"].replace(first["author"], "X") == hidden


def test_an_export_says_how_many_comments_the_crawl_lacks(tmp_path):
    claiming = post(TEA, comments=[said("One")], comments_claimed=4)
    crawl = store(tmp_path / "crawl", claiming, post(f"{TEA}2", comments=[said("Two")], comments_claimed=0))

    summary = export(crawl, tmp_path / "comments.jsonl", unit="comments")
    assert "claim 3 more" in summary.lines()[-1] and "--no-entries-only" in summary.lines()[-1]


def test_a_weekly_export_and_a_data_set_hold_comments(tmp_path):
    crawl = store(tmp_path / "crawl", post(TEA, comments=[said("One", number="1")]))
    export(crawl, tmp_path / "set", unit="comments")
    store(crawl, post(TEA, comments=[said("One", number="1"), said("Two", number="2")]))

    summary = export(crawl, tmp_path / "week.csv", unit="comments", filters=Filters(), since=tmp_path / "set")
    assert summary.changes == {"added": 1, "changed": 0, "deleted": 0, "unchanged": 1}
    assert "pseudonym" in (tmp_path / "set" / "README.md").read_text()
