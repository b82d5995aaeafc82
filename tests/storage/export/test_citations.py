import networkx as nx
import pandas as pd
import pytest

import blogtrawl
from blogtrawl.storage.records import Comment, Entry
from tests.corpora import change, commented, entry, exported, linking, page, post, store

ROLL = f"<main>{'<p>The main text of the page.</p>' * 20}</main>"
ROLL += '<aside><h3>Blogroll</h3><ul><li><a href="https://dan.net/">Dan</a><li><a href="https://bob.org/">Bob</a></ul>'


@pytest.fixture
def crawl(tmp_path):
    cited = ("http://www.bob.org/tea/", "https://bob.org/about", "https://shop.org/", "https://ann.org/own")
    fed = Entry("https://ann.org/fed", "Fed", "2019-01-01", "Fed", True, blocks=linking("https://eve.tumblr.com/"))
    return store(
        tmp_path / "crawl",
        post("https://ann.org/a", published="2020-03-04", blocks=linking(*cited, text='=<b>"\x1b&')),
        page("https://ann.org/", "index", html=ROLL),
        page("https://ann.org/feed", "feed", listed=[fed]),
        post("https://bob.org/tea"),
        page("https://shop.org/", html=ROLL),
    )


def edges(folders, **filters):
    return {(row["place"], row["target_url"]) for row in exported(folders, "citations", **filters)[0]}


def test_entries_and_blogrolls_cite_entries_blogs_and_other_sites(crawl):
    rows = list(blogtrawl.citations(crawl))
    assert [(row.source, row.target, row.place, row.published, row.target_kind) for row in rows] == [
        ("ann.org", "bob.org", "entry", "2020-03-04", "entry"),
        ("ann.org", "bob.org", "entry", "2020-03-04", "blog"),
        ("ann.org", "shop.org", "entry", "2020-03-04", "other"),
        ("ann.org", "eve.tumblr.com", "entry", "2019-01-01", "blog"),
        ("ann.org", "dan.net", "blogroll", None, "other"),
        ("ann.org", "bob.org", "blogroll", None, "blog"),
    ]
    ids = {entry.url: entry.id for entry in blogtrawl.entries(crawl)}
    assert (rows[0].entry_id, rows[0].target_entry_id) == (ids["https://ann.org/a"], ids["https://bob.org/tea"])
    assert next(blogtrawl.blogs(crawl)).links_to == ["bob.org", "dan.net", "eve.tumblr.com"]


def test_a_target_is_known_from_another_folder_though_a_filter_leaves_it_out(tmp_path):
    one = store(tmp_path / "1", post("https://ann.org/a", blocks=linking("https://bob.org/tea")))
    other = store(tmp_path / "2", post("https://bob.org/tea"))
    assert [row["target_kind"] for row in exported([one, other], "citations", site="ann.org")[0]] == ["entry"]


@pytest.mark.parametrize("filters", [{}, {"site": "ann.org"}, {"not_site": "bob.org"}])
def test_no_filter_makes_a_private_post_or_a_non_blog_page_a_known_entry(tmp_path, filters):
    secret = "https://bob.org/feed?token=s3cr3tT0k3nValue"
    cited = ("https://bob.org/paid", "https://bob.org/about")
    of_bob = post("https://bob.org/tea"), page(cited[1]), page(secret, "feed", listed=[*map(entry, cited)])
    store(tmp_path, post("https://ann.org/a", blocks=linking(*cited)), *of_bob)
    change(tmp_path, "INSERT INTO seeds (url, site_id, scope) VALUES (?, 1, '')", secret)
    rows, _ = exported(tmp_path, "citations", **filters)
    assert [(row["target_kind"], row["target_entry_id"]) for row in rows] == [("blog", None)] * 2


def test_an_export_of_one_site_cites_a_twin_by_the_id_of_its_entry(tmp_path):
    same = {"text": "A short post on tea.", "published": "2020-03-04"}
    twins = [post(f"https://bob.org/{path}", html=path, **same) for path in ("tea/", "en/tea/")]
    store(tmp_path, post("https://ann.org/a", blocks=linking("https://bob.org/en/tea/")), *twins)
    [cited], _ = exported(tmp_path, "entries", site="bob.org")
    assert [row["target_entry_id"] for row in exported(tmp_path, "citations", site="ann.org")[0]] == [cited["id"]]


def test_graphml_and_csv_open_in_networkx_as_the_same_graph(crawl, tmp_path):
    blogtrawl.export(crawl, tmp_path / "net.graphml")
    blogtrawl.export(crawl, tmp_path / "net.csv", unit="citations")
    graph = nx.read_graphml(tmp_path / "net.graphml")
    table = nx.from_pandas_edgelist(
        pd.read_csv(tmp_path / "net.csv"), edge_key="id", edge_attr=True, create_using=nx.MultiDiGraph
    )
    assert sorted(graph.edges()) == sorted(table.edges())
    assert graph.number_of_edges("ann.org", "bob.org") == 3
    assert [graph.nodes[site]["is_blog"] for site in ("ann.org", "bob.org", "shop.org")] == [True, True, False]
    assert [edge["anchor"] for edge in graph["ann.org"]["shop.org"].values()] == ['=<b>" &']


def test_an_opted_out_page_cites_nothing(tmp_path):
    store(
        tmp_path,
        post("https://ann.org/a", noai=True, blocks=linking("https://bob.org/"), html=ROLL),
        post("https://ann.org/b", blocks=linking("https://cat.org/")),
        page("https://ann.org/links/", noai=True, html=ROLL),
    )
    assert edges(tmp_path) == {("entry", "https://cat.org/")}
    assert {("entry", "https://bob.org/"), ("blogroll", "https://dan.net/")} < edges(tmp_path, include_opted_out=True)


def test_a_seeds_secret_and_a_masked_number_stay_out(tmp_path):
    secret = "https://bob.org/feed?token=s3cr3tT0k3nValue"
    store(tmp_path, post("https://ann.org/a", blocks=linking(secret, "https://wa.me/4915112345678")))
    change(tmp_path, "INSERT INTO seeds (url, site_id, scope) VALUES (?, 1, '')", secret)
    [(_, url)] = edges(tmp_path, mask=True)
    assert "REDACTED" in url
    assert "s3cr3t" not in url


def test_a_commenters_own_site_is_cited_only_with_real_names(tmp_path):
    own = Comment(linking("https://cat.org/2020/mine", "https://dan.net/"), "Cat", "https://cat.org/about")
    pingback = Comment(linking("https://eve.org/x"), "Eve", "https://eve.org/x", is_pingback=True)
    store(tmp_path, commented("https://ann.org/a", own, pingback))
    assert edges(tmp_path) == {("comment", "https://dan.net/")}
    assert edges(tmp_path, real_names=True) == {
        ("comment", "https://dan.net/"),
        ("comment", "https://cat.org/2020/mine"),
        ("commenter", "https://cat.org/about"),
    }


def test_no_link_tells_whose_pseudonym_its_text_is(tmp_path):
    profiles = ["https://twitter.com/catroe/status/1", "https://social.org/@Cat-Roe"]
    blocks = [*(linking(url, text=url)[0] for url in profiles), *linking("https://roe.org/", text="Cat Roe")]
    store(tmp_path, commented("https://ann.org/a", Comment([*blocks, *linking("https://dan.net/")], "Cat Roe")))
    assert edges(tmp_path) == {("comment", "https://dan.net/")}
    assert "roe" not in str(exported(tmp_path, "comments", text="markdown")[0]).lower()
    assert len(edges(tmp_path, real_names=True)) == 4


def test_since_gives_only_the_new_citation(crawl, tmp_path):
    blogtrawl.export(crawl, tmp_path / "full.csv", unit="citations")
    store(crawl, post("https://bob.org/new", blocks=linking("https://ann.org/a")))
    summary = blogtrawl.export(crawl, tmp_path / "week.parquet", unit="citations", since=tmp_path / "full.csv")
    assert summary.changes == {"added": 1, "changed": 0, "deleted": 0, "unchanged": 6}


def test_a_line_that_many_entries_repeat_is_no_citation_under_any_filter(tmp_path):
    def blocks(number):
        return linking("https://theme.org/") + linking("https://bob.org/", text=f"As Bob said in part {number}")

    store(tmp_path, *(post(f"https://ann.org/p{n}", blocks=blocks(n), tags=[f"t{n}"]) for n in range(4)))
    assert edges(tmp_path) == edges(tmp_path, tag="t1") == {("entry", "https://bob.org/")}
