import subprocess
import sys

import pytest

import blogtrawl
from tests.corpora import varied


def test_importing_the_package_loads_nothing_else():
    script = "import sys, blogtrawl; print([name for name in sys.modules if name.startswith('blogtrawl.')])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


def test_every_public_name_loads():
    assert [getattr(blogtrawl, name).__name__ for name in dir(blogtrawl)] == sorted(blogtrawl.__all__)
    assert not hasattr(blogtrawl, "crawls")


@pytest.mark.parametrize("unit", ["pages", "entries", "blogs"])
def test_records_and_the_arrow_table_agree(tmp_path, unit):
    urls = [record.url for record in getattr(blogtrawl, unit)(varied(tmp_path))]
    assert blogtrawl.to_arrow(tmp_path, unit)["url"].to_pylist() == urls != []


def test_filters_are_read_as_on_the_command_line(tmp_path):
    [entry] = blogtrawl.entries(varied(tmp_path), blogtrawl.Filters(lang="NO"))
    assert entry.site == "bob.org"
    with pytest.raises(blogtrawl.UserError, match="one of post, index"):
        blogtrawl.to_arrow(tmp_path, filters=blogtrawl.Filters(kind="posts"))


def test_a_classified_text_can_be_markdown():
    assert blogtrawl.classify("<p>It <em>rose</em> at last.</p>", text="markdown").text == "It *rose* at last."


def test_html_is_classified_as_text_or_as_bytes():
    html = '<meta charset="windows-1251"><title>Хлеб</title><p>Сегодня я испёк ржаной хлеб.</p>'
    from_text, from_bytes = blogtrawl.classify(html), blogtrawl.classify(html.encode("cp1251"))
    assert from_text.title == from_bytes.title == "Хлеб"
    assert (from_text.label_source, blogtrawl.classify(html, detector="heuristic").score) == ("model", None)


def test_an_address_in_place_of_html_is_refused():
    with pytest.raises(blogtrawl.UserError, match="takes HTML"):
        blogtrawl.classify("https://example.org/")
