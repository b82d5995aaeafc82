from xml.etree import ElementTree

from blogtrawl import Filters, export
from blogtrawl.storage.records import Block, Inline, Nest
from tests.corpora import post, store, varied

TEI = {"": "http://www.tei-c.org/ns/1.0"}


def written(crawl, **filters):
    export(crawl, crawl.parent / "c.tei.xml", filters=Filters(**filters))
    return ElementTree.parse(crawl.parent / "c.tei.xml").getroot()


def test_each_entry_has_its_header_and_its_text_stays_text(tmp_path):
    documents = {
        each.findtext(".//idno", None, TEI): each for each in written(varied(tmp_path / "c")).findall("TEI", TEI)
    }
    first = documents["https://ann.org/first"]
    assert len(documents) == 4
    assert (first.findtext(".//licence", None, TEI), first.find(".//date", TEI).get("when")) == (
        "CC-BY-4.0",
        "2020-03-04",
    )
    assert "".join(first.find("text//p", TEI).itertext()) == 'Two lines,\n"quoted"; naïve 日本語 \\ 🙂'
    assert documents["https://bob.org/post"].findtext(".//title", None, TEI) == "<script>& [31m "


def test_a_posts_structure_becomes_elements(tmp_path):
    link = [Inline("link", 0, 5, "https://bob.org/a b?%"), Inline("strong", 2, 5)]
    blocks = [
        Block("Top", "heading", "2"),
        Block("a <b> c", inlines=link, nests=[Nest("quotation", 1), Nest("item", 2, "1")]),
        Block("Under", "heading", "3"),
        Block("x\ty\n1\t2", "table", "head"),
        Block("Next", "heading", "2"),
    ]
    top, last = written(store(tmp_path / "c", post("https://ann.org/a", blocks=blocks))).findall(".//body/div/div", TEI)
    ref = top.find("quote/list/item/p/ref", TEI)
    assert (ref.get("target"), ref.findtext("hi", None, TEI), ref.tail) == ("https://bob.org/a%20b?%25", "<b>", " c")
    assert [cell.text for cell in top.findall("div/table/row/cell", TEI)] == ["x", "y", "1", "2"]
    assert last.findtext("head", None, TEI) == "Next"


def test_an_empty_corpus_is_one_empty_document(tmp_path):
    assert written(varied(tmp_path / "c"), lang=("fi",)).tag.endswith("}TEI")
