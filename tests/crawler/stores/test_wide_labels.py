import itertools
import json

import pytest

import blogtrawl
from blogtrawl.crawler.actions.why import explain_url
from blogtrawl.crawler.cli.main import main
from blogtrawl.crawler.folder.control import submit
from blogtrawl.crawler.workers.pages.trial import read_user_labels
from blogtrawl.storage.commands import RemoveSite
from blogtrawl.storage.folder import Folder
from tests.corpora import change, entry, exported, page, post, store

ANN = "https://www.ann.org"
DAY = "2020-03-04"


def labels_of(path, field="kind"):
    return {record["url"].removeprefix(ANN): record[field] for record in exported(path)[0]}


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_blog_takes_posts_and_lists_whenever_they_arrive_and_no_standing_page(tmp_path, order):
    listed = [entry(f"{ANN}/undated"), entry(f"{ANN}/privacy-policy/")]
    pages = [
        page(f"{ANN}/{name}", published=DAY)
        for name in ("news/dated", "my-garden/", "privacy-policy/", "tags/tea/", "2020/")
    ]
    steps = [
        lambda: blogtrawl.label(tmp_path, "ann.org", "blog"),
        lambda: store(tmp_path, *pages, page(f"{ANN}/undated"), page(f"{ANN}/opening-hours")),
        lambda: store(tmp_path, page(f"{ANN}/writing/", listed=listed)),
    ]
    Folder.create(tmp_path)
    for step in order:
        steps[step]()
    kinds = {url: kind for url, kind in labels_of(tmp_path).items() if kind}
    assert kinds == {"/news/dated": "post", "/undated": "post", "/writing/": "index"}


@pytest.mark.parametrize("step", [1, -1])
def test_the_narrowest_label_wins_and_outlasts_a_wider_one(tmp_path, step):
    store(tmp_path, *(post(f"{ANN}/{name}", published=DAY) for name in ("a", "blog/b", "blog/c", "blogroll-x")))
    change(tmp_path, "INSERT INTO urls (id, url, host_id, fate) SELECT id, url, 0, 'stored' FROM pages")
    rows = [("ann.org", "non-blog"), ("http://ann.org/blog/*", "blog"), (f"{ANN}/blog/c", "non-blog")]
    for row in rows[::step]:
        blogtrawl.label(tmp_path, *row)
    assert labels_of(tmp_path) == {"/a": None, "/blog/b": "post", "/blog/c": None, "/blogroll-x": None}
    assert "decided by your label for ann.org/blog/*" in explain_url(Folder(tmp_path), f"{ANN}/blog/b")[0].notes

    blogtrawl.withdraw(tmp_path, "ann.org")
    assert labels_of(tmp_path) == {"/a": "post", "/blog/b": "post", "/blog/c": None, "/blogroll-x": "post"}
    with pytest.raises(blogtrawl.UserError, match="no label for"):
        blogtrawl.withdraw(tmp_path, f"{ANN}/blog/c", "ann.org")
    assert len(blogtrawl.labels(tmp_path)) == 2


def test_an_author_type_alone_changes_no_label_and_outlasts_the_next(tmp_path):
    store(tmp_path, post(f"{ANN}/a", score=0.9, model_author_type="personal"), page(f"{ANN}/2", published=DAY))
    blogtrawl.label(tmp_path, "ann.org", author_type="organisation")
    assert labels_of(tmp_path, "author_type") == {"/a": "organisation", "/2": None}
    blogtrawl.label(tmp_path, "ann.org", "blog")
    assert labels_of(tmp_path, "author_type") == {"/a": "organisation", "/2": "organisation"}


def test_the_listing_is_a_table_that_label_reads_and_the_history_keeps_withdrawals(tmp_path, capsys):
    first, second, table = store(tmp_path / "1"), store(tmp_path / "2"), tmp_path / "labels.csv"
    table.write_text(f"ann.org,blog,personal\nbob.org,,org\nbob.org/café au/*,post,\n{ANN}/,no,\ncy.org,no,")
    main(["label", str(first), str(table)])
    main(["labels", str(first), "--withdraw", "cy.org"])
    capsys.readouterr()
    main(["labels", str(first)])
    table.write_text(capsys.readouterr().out)
    blogtrawl.label_table(second, table)
    given = [[each.given for each in blogtrawl.labels(path)] for path in (first, second)]
    assert given[0] == given[1]
    assert len(given[0]) == 4
    main(["labels", str(first), "--history", "--json"])
    assert json.loads(capsys.readouterr().out.splitlines()[-1])["label"] == "withdraw"


def test_a_wide_label_teaches_a_model_with_a_few_pages_only(tmp_path):
    store(tmp_path, *(post(f"{ANN}/{number}") for number in range(50)))
    blogtrawl.label(tmp_path, "ann.org", "non-blog")
    assert [row["label"] for row in read_user_labels(Folder(tmp_path)).values()] == ["non-blog"] * 5


def test_removing_a_site_erases_its_labels_and_their_history(tmp_path):
    store(tmp_path, post(f"{ANN}/a"))
    for address in ("ann.org", "ann.org/blog/*", f"{ANN}/a", "bob.org"):
        blogtrawl.label(tmp_path, address, "blog")
    submit(Folder(tmp_path), RemoveSite("ann.org"))
    assert [each.url for each in blogtrawl.labels(tmp_path) + blogtrawl.labels(tmp_path, True)] == ["bob.org"] * 2
