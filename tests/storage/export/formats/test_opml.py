from xml.etree import ElementTree

from blogtrawl.crawler.actions.exporting.writing import export
from blogtrawl.crawler.actions.inputs.seeds import parse_seeds
from tests.corpora import varied


def test_opml_is_well_formed_and_seeds_another_crawl(tmp_path):
    file = tmp_path / "blogs.opml"
    export(varied(tmp_path / "crawl"), file)
    ann, bob = ElementTree.parse(file).iterfind("body/outline")
    assert (ann.get("type"), ann.get("xmlUrl")) == ("rss", "https://ann.org/feed.xml")
    assert (bob.get("type"), bob.get("text")) == ("link", "<script>& [31m ")
    assert {"https://ann.org/", "https://bob.org/"} <= set(parse_seeds(file.read_bytes(), file.name).urls)
