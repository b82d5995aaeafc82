import asyncio
import random
import string

import pyarrow.parquet
import pytest
from msgspec.structs import replace

from benchmarks.agreement import disagreements
from blogtrawl.crawler.actions.browsing import view_blog
from blogtrawl.crawler.actions.exporting.writing import export
from blogtrawl.crawler.actions.importing import import_documents
from blogtrawl.crawler.actions.why import explain_url
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.models.reading.templates.template import Template
from blogtrawl.models.urls.normalise import fold
from blogtrawl.models.urls.sites import site_of
from blogtrawl.storage.export.copies import grouping
from blogtrawl.storage.export.copies.likeness import loose_bands
from blogtrawl.storage.export.splits import split_of
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import name_id, url_id
from blogtrawl.storage.packing import pack_content, unpack_content
from blogtrawl.storage.records import Block, Clue, Comment, Content, Document, Inline
from tests.clusters import LoopCluster, site_for
from tests.corpora import change, entry, exported, page, post, store, urls
from tests.web import post as served_post

ANN, BOB, CAT = "https://ann.org/tea", "https://bob.org/tea", "https://cat.org/tea"


def words(seed, count, letters=string.ascii_lowercase, space=" "):
    pick = random.Random(seed)
    return space.join("".join(pick.choices(letters, k=pick.randint(2, 8))) for _ in range(count))


TEA = words("tea", 200)
CHINESE = words("cha", 100, [chr(code) for code in range(0x4E00, 0x5000)], "，")
THAI = words("cha", 100, [chr(code) for code in range(0xE01, 0xE2E)], "")


def marks(folders, unit="entries", **filters):
    records = exported(folders, unit, **filters)[0]
    by_id = {record["id"]: record["url"] for record in exported(folders, unit, include_opted_out=True)[0]}
    return {record["url"]: by_id[record["duplicate_of"]] for record in records if record["duplicate_of"]}


def first(text=TEA, url=ANN, **details):
    return post(url, text=text, **{"title": "Tea", "published": "2020-01-01"} | details)


def later(text=TEA, url=BOB, **details):
    return first(text, url, **{"published": "2021-01-01"} | details)


@pytest.mark.parametrize(
    ("original", "text", "title", "is_copy"),
    [
        (TEA, TEA.upper().replace(" ", "’\n — "), "Another", True),
        (TEA, f"{words(1, 50)} {TEA}", "Another", True),
        (TEA, TEA[:500] + TEA[620:], "Another", True),
        (CHINESE, CHINESE[50:], "Another", True),
        (THAI, THAI[50:], "Another", True),
        (TEA, f"{words(1, 60)} {TEA[:600]}", "Tea", False),
        (TEA, f"{words(1, 100)} {TEA} {words(2, 60)}", "Re: Tea", False),
        (words(1, 40), words(1, 40), "Tea", True),
        (words(1, 30), f"{words(2, 25)} {words(1, 30)}", "Another", True),
        (words(1, 16), f"{words(2, 45)} {words(1, 16)}", "Tea", True),
        (words(1, 5), words(1, 5), "Tea", True),
        (words(1, 15), words(1, 15), "Another", False),
        (words(1, 30), f"{words(2, 70)} {words(1, 30)}", "Another", False),
        (f"{words(1, 9)} {words(2, 6)}", f"{words(1, 9)} {words(3, 6)}", "Tea", False),
        (words(1, 2), words(1, 2), "Tea", False),
    ],
    ids=range(15),
)
def test_a_copy_is_told_from_a_quotation_and_from_a_short_post(tmp_path, original, text, title, is_copy):
    store(tmp_path, later(text, title=title), first(original))
    assert marks(tmp_path) == ({BOB: ANN} if is_copy else {})


@pytest.mark.parametrize("sites", [2, 8])
def test_posts_that_share_only_a_formula_are_no_copies(tmp_path, sites):
    posts = [later(f"{words(n, 20)} {TEA}", f"https://s{n % sites}.org/{n}", title=words(n, 3)) for n in range(8)]
    assert marks(store(tmp_path, *posts)) == {}


def test_short_posts_that_share_a_formula_and_a_title_are_no_copies(tmp_path):
    days = [f"2020-01-0{n + 1}" for n in range(8)]
    posts = [
        later(f"{words(0, 25)} {words(day, 6)}", f"https://s{n % 2}.org/{n}", published=day)
        for n, day in enumerate(days)
    ]
    assert marks(store(tmp_path, *posts)) == {}


def test_many_retitled_copies_all_lead_to_their_original(tmp_path):
    posts = [later(f"{words(n, 30)} {TEA}", f"https://s{n}.org/a", title=words(n, 3)) for n in range(30)]
    assert list(marks(store(tmp_path, *posts, first())).values()) == [ANN] * 30


def test_comparisons_grow_no_faster_than_the_similar_posts(tmp_path, monkeypatch):
    calls = []
    monkeypatch.setattr(grouping, "are_copies", lambda *_: calls.append(1))
    posts = [later(f"{words(n, 20)} {TEA}", f"https://s{n % 2}.org/{n}") for n in range(100)]
    exported(store(tmp_path, *posts), "entries")
    assert 100 < len(calls) <= 50 * grouping.MOST_FAILURES


def test_marks_depend_neither_on_order_nor_on_folders_nor_on_filters(tmp_path):
    posts = [later(url=CAT), later(TEA[100:]), page("https://ann.org/", "index"), first(lang="de")]
    expected = {BOB: ANN, CAT: ANN}
    assert marks(store(tmp_path / "a", *posts)) == marks(store(tmp_path / "b", *posts[::-1]), "pages") == expected
    assert marks([store(tmp_path / "c", *posts[:2]), store(tmp_path / "d", *posts[1:])]) == expected
    assert marks(tmp_path / "a", lang="en") == marks(tmp_path / "a", not_site="ann.org") == expected


def test_a_listed_entry_can_be_the_original(tmp_path):
    feed = page("https://ann.org/feed", "feed", listed=[entry(ANN, TEA, published="2019-01-01")])
    assert marks(store(tmp_path, later(), feed, page("https://ann.org/", "index"))) == {BOB: ANN}


def linking(text):
    link = Block(text, inlines=[Inline("link", 0, 3, "https://www.bob.org/tea")], leads_outward=True)
    return {"blocks": [Block(TEA), link]}


@pytest.mark.parametrize(
    ("ann", "bob"),
    [
        (linking("Originally published at Bob's"), {"published": "2022-01-01"}),
        ({"published": "2020-01-01T10:00:00+00:00"}, {"published": "2020-01-01T11:00:00+02:00"}),
        (linking("See my last post"), {}),
        ({"published": None}, {}),
        ({"text": TEA[:-150]}, {}),
    ],
)
def test_the_original_is_known_by_credits_dates_links_and_wholeness(tmp_path, ann, bob):
    assert marks(store(tmp_path, first(**ann), first(url=BOB, **bob))) == {ANN: BOB}


@pytest.mark.parametrize(
    ("credit", "source", "is_copy"),
    [("Originally published at", BOB, True), ("Originally published at", f"{BOB}-2", False), ("See also", BOB, False)],
)
def test_a_few_words_are_a_copy_of_the_very_post_that_they_credit(tmp_path, credit, source, is_copy):
    store(tmp_path, first(words(1, 9), title="Another", **linking(credit)), first(words(1, 9), source))
    assert marks(tmp_path) == ({ANN: source} if is_copy else {})


def test_a_canonical_link_beats_an_earlier_date(tmp_path):
    def document(url, day, head=""):
        head += '<meta name="generator" content="WordPress"><title>Tea</title>'
        body = f'<article><h1>Tea</h1><time>{day}</time><div class="entry-content"><p>{TEA}.</p></div></article>'
        return Document(url, f"<!doctype html>{head}{body}".encode(), [], 1.7e9)

    documents = [document(ANN, "1 May 2019", f'<link rel="canonical" href="{BOB}">'), document(BOB, "1 May 2020")]
    import_documents(Folder.create(tmp_path), documents, Settings(detector="heuristic", processes=1))
    assert marks(tmp_path) == {ANN: BOB}


def test_dedupe_keeps_the_best_of_those_that_pass_the_filters(tmp_path):
    store(tmp_path, first(lang="de"), later(), later(url=CAT, published="2022-01-01"))
    for unit in ("entries", "pages"):
        records, left_out = exported(tmp_path, unit, dedupe=True)
        assert (urls(records), left_out) == ({ANN}, {"dedupe": 2})
    assert urls(exported(tmp_path, "entries", dedupe=True, lang="en")[0]) == {BOB}


@pytest.mark.parametrize("unit", ["entries", "pages"])
def test_dedupe_keeps_a_copy_whose_original_lacks_the_tag(tmp_path, unit):
    store(tmp_path, first(), later(tags=["tea"]))
    assert urls(exported(tmp_path, unit, dedupe=True, tag="tea")[0]) == {BOB}


@pytest.mark.parametrize("unit", ["entries", "pages"])
def test_splits_share_no_copy(tmp_path, unit):
    sites = [f"s{number}.org" for number in range(12)]
    store(tmp_path / "crawl", first(), *(later(url=f"https://{site}/tea") for site in sites))
    summary = export(tmp_path / "crawl", tmp_path / "set", unit=unit)
    (shard,) = (tmp_path / "set/data").iterdir()
    elsewhere = sum(split_of(site) != split_of("ann.org") for site in sites)
    assert summary.left_out == {"other_split": elsewhere}
    assert pyarrow.parquet.read_metadata(shard).num_rows == 13 - elsewhere


def test_an_index_page_that_shows_another_splits_text_is_left_out(tmp_path):
    planet, copier, *_ = (f"https://s{n}.org" for n in range(40) if split_of(f"s{n}.org") != split_of("ann.org"))
    lists = [
        page("https://ann.org/", "index", listed=[entry(ANN, TEA)]),
        page(f"{planet}/", "index", listed=[entry(ANN, TEA)]),
        page(f"{planet}/teasers", "index", listed=[entry(ANN, TEA[:50], complete=False)]),
        page(f"{copier}/", "index", listed=[entry(f"{copier}/tea", TEA, published="2021-01-01")]),
    ]
    export(store(tmp_path / "crawl", first(), *lists), tmp_path / "set", unit="pages")
    kept = pyarrow.parquet.read_table(tmp_path / "set/data")["url"].to_pylist()
    assert set(kept) == {ANN, "https://ann.org/", f"{planet}/teasers"}


@pytest.mark.parametrize("unit", ["entries", "pages"])
def test_an_export_of_one_site_finds_its_originals_and_reads_no_unrelated_site(tmp_path, monkeypatch, unit):
    own, unrelated = post("https://bob.org/own", title="Own"), later(words(2, 200), CAT, title="Coffee")
    store(tmp_path, first(), later(f"{words(1, 30)} {TEA}"), own, unrelated)
    expected = [record for record in exported(tmp_path, unit)[0] if record["site"] == "bob.org"]
    read = set()
    monkeypatch.setattr(Template, "read_post", lambda _, content, item: read.add(content.title) or content)
    assert exported(tmp_path, unit, site="bob.org") == (expected, {"site": 2})
    assert (sum(bool(record["duplicate_of"]) for record in expected), read) == (1, {"Tea", "Own"})


def test_a_short_post_is_near_its_copy_while_its_template_still_hides_its_text_and_title():
    stored = Content("Ann's blog", f"{words(1, 5)} {words(2, 80)}", clues=[Clue("title", 1, ["Tea"], "faint")])
    assert set(loose_bands(stored)) & set(loose_bands(Content("Tea", words(1, 5))))


@pytest.fixture(scope="module")
def refused(tmp_path_factory):
    """Ann has opted out. Bob has copied her on a page with a comment, and Cat in a feed."""
    copy = later(f"{words(1, 20)}\n{TEA}", has_comments=True)
    copy.content = pack_content(replace(unpack_content(copy.content), comments=[Comment([Block("Nice")], "Dan")]))
    path = store(
        tmp_path_factory.mktemp("refused"),
        first(),
        copy,
        post("https://bob.org/own"),
        page("https://bob.org/", "index", text=TEA, listed=[entry(BOB, TEA)]),
        page("https://cat.org/", "index"),
        page("https://cat.org/feed", "feed", listed=[entry(CAT, TEA, published="2021-01-01")]),
    )
    change(path, "UPDATE pages SET opt_out = 'noai' WHERE url = ?", ANN)
    change(path, "INSERT OR IGNORE INTO urls (id, url, host_id, fate) SELECT id, url, 0, 'stored' FROM pages")
    return path


def test_a_copy_inherits_the_opt_out_even_if_the_original_is_not_asked_for(refused, tmp_path):
    assert export(refused, tmp_path / "all.jsonl", unit="entries").opt_outs == {"original": 2, "noai": 1}
    assert urls(exported(refused, "entries", site="bob.org,cat.org")[0]) == {"https://bob.org/own"}
    assert TEA[:80] not in str(exported(refused, "pages", site="bob.org")[0])
    assert exported(refused, "comments")[0] == []
    assert len(exported(refused, "comments", include_opted_out=True)[0]) == 1
    assert marks(refused, include_opted_out=True) == {BOB: ANN, CAT: ANN}


def test_why_coverage_and_the_dashboard_know_of_an_inherited_opt_out(refused):
    folder = Folder.open(refused)
    assert any("a copy of a post on ann.org" in note for note in explain_url(folder, BOB)[0].notes)
    assert [blog["coverage"]["opted_out"] for blog in exported(refused, "blogs")[0]] == [1, 1]
    assert view_blog(folder, "bob.org").left_out[0][1] == 1
    assert [
        each for each in disagreements(folder) if each[0] != "status's pages" and not each[0].endswith(": pages")
    ] == []


def test_an_original_does_not_inherit_from_its_copy(tmp_path):
    change(store(tmp_path, first(), later()), "UPDATE pages SET opt_out = 'robots_ai_agents' WHERE url = ?", BOB)
    assert urls(exported(tmp_path, "entries")[0]) == {ANN}


def test_the_originals_site_does_not_inherit_for_its_own_repost(tmp_path):
    again = later(url=f"{ANN}-again", published="2022-01-01")
    change(store(tmp_path, first(), later(), again), "UPDATE pages SET opt_out = 'noai' WHERE url = ?", BOB)
    assert urls(exported(tmp_path, "entries")[0]) == {ANN, f"{ANN}-again"}


def test_a_copy_inherits_from_a_listed_entry_that_its_author_has_deleted(tmp_path):
    feed = page("https://ann.org/feed", "feed", listed=[entry(ANN, TEA, published="2019-01-01")])
    store(tmp_path, later(), feed, page("https://ann.org/", "index"))
    site, entry_id = name_id("ann.org"), url_id(fold(ANN))
    change(tmp_path, "INSERT INTO archives VALUES (?, 'done', NULL, 1, 1, '{}')", site)
    change(tmp_path, "INSERT INTO listed_posts VALUES (?, ?, 'api', 'deleted', 1, NULL, 0, NULL)", entry_id, site)
    assert exported(tmp_path, "entries") == ([], {"opted_out": 2})


async def test_an_opt_out_reaches_a_copy_in_another_shard(tmp_path, web):
    cluster, own, copier = LoopCluster(tmp_path), site_for(web, 0), site_for(web, 1)
    own.routes["/"] = served_post("Tea", text=TEA, date="2020-01-01", head='<meta name="robots" content="noai">')
    copier.routes["/"] = served_post("Tea", text=TEA)
    await cluster.run(own.url, copier.url, detector="heuristic")
    assert (await asyncio.to_thread(exported, tmp_path, "entries")) == ([], {"opted_out": 2})
    (story,) = await asyncio.to_thread(explain_url, cluster.folder, copier.url)
    assert any("a copy of a post" in note for note in story.notes)
    assert (await asyncio.to_thread(view_blog, cluster.folder, site_of(copier.url))).exported == 0
