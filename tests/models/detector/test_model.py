from pathlib import Path

import numpy as np
import pytest

from blogtrawl.models.detector.examples import STARTER
from blogtrawl.models.detector.model import SHIPPED, PageModel
from blogtrawl.storage.records import UserError
from tests.samples import about_page, blog_index, blog_post, read, shop_page


@pytest.fixture(scope="module")
def model():
    return PageModel.load()


def test_a_post_is_told_from_an_index(model):
    post, index = model.judge(*read(blog_post())), model.judge(*read(blog_index(), "https://ann.example/"))
    assert (post.label, post.kind, post.author_type, post.model) == ("blog", "post", "personal", model.version)
    assert (index.label, index.kind) == ("blog", "index")


@pytest.mark.parametrize(
    ("html", "path"), [(about_page(), "about/"), (shop_page(), "product/bin/")], ids=["about", "shop"]
)
def test_wordpress_alone_makes_no_blog_page(model, html, path):
    assert model.judge(*read(html, f"https://ann.example/{path}")).score < 0.2


def test_a_page_with_no_address_is_judged_by_the_rest(model):
    first, second = (
        model.judge(*read(blog_post(), f"http://a.invalid/{name}")) for name in ("about.html", "blog.html")
    )
    assert first == second
    assert first.label == "blog"


@pytest.mark.parametrize("html", ["", "<p>", "<title>\0</title>", "<a href=//>blog</a>", "<h1>日本語</h1>"])
def test_a_page_with_next_to_nothing_is_no_blog(model, html):
    page = read(html, "https://acme.example/")
    assert model.judge(*page).label == "non-blog"
    assert model.explain(*page)


def test_the_evidence_opens_with_the_verdicts_side_and_quotes_the_page(model):
    blog, shop = model.explain(*read(blog_post())), model.explain(*read(shop_page(), "https://acme.example/product/a"))
    assert blog[0].weight > 0 > shop[0].weight
    assert any('"product"' in reason.text for reason in shop)


def test_a_saved_model_judges_the_same(model, tmp_path):
    model.save(tmp_path / "copy.npz")
    copy = PageModel.load(tmp_path / "copy.npz")
    assert copy.judge(*read(about_page())) == model.judge(*read(about_page()))
    assert copy.scores == model.scores


def test_the_shipped_files_stay_under_ten_megabytes():
    assert SHIPPED.stat().st_size + STARTER.stat().st_size < 10_000_000


@pytest.mark.parametrize("length", [0, 100, 100_000])
def test_a_file_cut_short_is_refused_by_name(tmp_path, length):
    (tmp_path / "cut.npz").write_bytes(SHIPPED.read_bytes()[:length])
    with pytest.raises(UserError, match=r"cut\.npz"):
        PageModel.load(tmp_path / "cut.npz")


def test_a_file_holding_pickled_objects_is_refused(tmp_path):
    np.savez(tmp_path / "objects.npz", **np.load(SHIPPED), extra=np.array([{}], dtype=object))
    with pytest.raises(UserError, match="cannot be read"):
        PageModel.load(tmp_path / "objects.npz")


def test_a_model_of_other_features_is_refused(tmp_path):
    np.savez(tmp_path / "old.npz", **dict(np.load(SHIPPED)) | {"layout": np.array(1)})
    with pytest.raises(UserError, match="sees pages differently"):
        PageModel.load(tmp_path / "old.npz")


def test_a_set_of_examples_is_no_model():
    with pytest.raises(UserError, match="cannot be read as a page model"):
        PageModel.load(STARTER)


@pytest.mark.parametrize("page", ["README.md", "docs/evaluation/model-card.md"])
def test_the_docs_give_the_figures_that_the_data_card_takes_from_the_model(model, page):
    text = (Path(__file__).parents[3] / page).read_text(encoding="utf-8")
    assert len(model.scores) == 5
    assert [name for name, share in model.scores.items() if f"{share:.1%}" not in text] == []
