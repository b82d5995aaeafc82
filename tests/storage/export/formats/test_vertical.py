import gzip

import pytest

from blogtrawl import Filters, UserError, export
from tests.corpora import post, store


@pytest.fixture
def crawl(tmp_path):
    text = "Dr. Ann isn't here.\x00 </text> & ann@example.org"
    return store(
        tmp_path / "crawl",
        post("https://ann.org/a", text=text, title='A\n"<b>', tags=["x|y", "z"], published="2020-03-04"),
    )


def test_the_workbench_gets_texts_with_feature_sets_and_no_markup_from_the_web(crawl, tmp_path):
    export(crawl, tmp_path / "c.vrt.gz", filters=Filters(mask=True))
    start, *lines = gzip.decompress((tmp_path / "c.vrt.gz").read_bytes()).decode().splitlines()
    for attribute in ('title="A &quot;&lt;b&gt;"', 'tags="|x¦y|z|"', 'authors="|"', 'year="2020"', 'licence=""'):
        assert attribute in start
    assert " ".join(lines) == (
        '<p type="paragraph"> <s> Dr. Ann isn\'t here . </s> <s> &lt; / text &gt; &amp; [email] </s> </p> </text>'
    )


def test_sketch_engine_gets_documents_with_glue(crawl, tmp_path):
    export(crawl, tmp_path / "c.vert")
    written = (tmp_path / "c.vert").read_text()
    assert written.startswith("<doc id=")
    assert 'tags="x¦y|z"' in written
    assert "here\n<g/>\n.\n" in written


def test_markdown_is_refused(crawl, tmp_path):
    with pytest.raises(UserError, match="Leave out --text markdown"):
        export(crawl, tmp_path / "c.vrt", filters=Filters(text="markdown"))
