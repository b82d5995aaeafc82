import csv
import json

import pandas as pd
import pytest

from blogtrawl.crawler.actions.exporting.texts import WRITERS
from blogtrawl.crawler.actions.exporting.writing import export
from blogtrawl.models.reading.text import html_to_blocks
from blogtrawl.storage.export.filters import Filters
from blogtrawl.storage.export.presenting import Presenter
from blogtrawl.storage.export.secrets import Secrets
from blogtrawl.storage.records import Content, Entry
from tests.corpora import entry, exported, page, post, store

URL = "https://ann.org/a"
RYE = html_to_blocks('<h2>Rye</h2><p>It <a href="/b">rose</a></p>', URL)


def shown(html, form, **options):
    blocks = html_to_blocks(html, URL)
    return Presenter(WRITERS[form], **options).show(Content(text=WRITERS[form].plain(blocks), blocks=blocks)).text


@pytest.mark.parametrize("unit", ["pages", "entries"])
def test_markdown_changes_the_text_alone(tmp_path, unit):
    store(tmp_path, post(URL, blocks=RYE, author="Ann, Bo", authors=["Ann", "Bo"], tags=["bread"]))
    [plain], [marked] = (exported(tmp_path, unit, text=form, max_length=12)[0] for form in ("plain", "markdown"))
    assert (plain["text"], marked["text"]) == ("Rye\n\nIt rose", "## Rye\n\nIt [rose](https://ann.org/b)")
    assert {key for key in plain if plain[key] != marked[key]} <= {"text", "entries"}
    assert (marked["words"], marked["authors"], marked["tags"]) == (3, ["Ann", "Bo"], ["bread"])


def test_an_index_is_not_written_from_its_reading_as_a_post(tmp_path):
    listed = [Entry(URL, "A", None, "Rye\n\nIt rose", True, blocks=RYE), entry(f"{URL}2", "<b> and…", False)]
    store(tmp_path, page("https://ann.org/", "index", text="# Both", blocks=RYE, listed=listed))
    [record], _ = exported(tmp_path, text="markdown")
    assert [each["text"][:6] for each in (record, *record["entries"])] == ["\\# Bot", "## Rye", "\\<b> a"]


def test_a_withheld_post_is_not_in_the_markdown_of_a_page_that_shows_it(tmp_path):
    withheld = "A long line of a post whose author does not want it in any corpus, whichever page may show it."
    store(
        tmp_path,
        post(URL, text=withheld, noai=True),
        page("https://ann.org/print", blocks=html_to_blocks(f"<p>Print</p><p>{withheld}</p>")),
        page("https://ann.org/about", blocks=RYE),
    )
    assert [each["text"][:6] for each in exported(tmp_path, text="markdown")[0]] == ["Print", "## Rye"]


def test_every_format_holds_the_lists_and_the_markdown(tmp_path):
    crawl = store(tmp_path / "crawl", post(URL, blocks=RYE, author="Ann", tags=["a, b", "c"]))
    for name, format in (("texts", "text"), ("set", "dataset")):
        export(crawl, tmp_path / name, unit="entries", format=format, filters=Filters(text="markdown"))
    [row] = csv.DictReader((tmp_path / "texts/index.csv").read_text().splitlines())
    assert (json.loads(row["tags"]), json.loads(row["authors"]), row["words"]) == (["a, b", "c"], ["Ann"], "3")
    assert row["file"].endswith(".md") and (tmp_path / "texts" / row["file"]).read_text().startswith("## Rye")
    assert list(pd.read_parquet(tmp_path / "set/data").tags[0]) == ["a, b", "c"]
    card = (tmp_path / "set/README.md").read_text()
    assert "with 3 words" in card and "`text` is Markdown" in card


def test_an_export_without_the_later_fields_serves_for_since(tmp_path):
    crawl, old, week = store(tmp_path / "crawl", post(URL)), tmp_path / "old.jsonl", tmp_path / "week.jsonl"
    [record], _ = exported(crawl)
    old.write_text(json.dumps({key: record[key] for key in record.keys() - {"words", "tags", "authors"}}))
    assert export(crawl, week, since=old).changes["changed"] == 1
    assert export(crawl, tmp_path / "next.jsonl", since=[old, week]).changes["unchanged"] == 1


def test_masking_crosses_inlines_and_spares_code():
    html = (
        "<p><b>ann</b>@example.org or <i>020 7946</i> 0958, <code>git@example.org</code> <i>now</i></p>"
        '<pre>ssh bo@example.org</pre><p><a href="mailto:ann%40example.org">Write</a> '
        '<a href="/to?who=ann%40example.org">he</a><a href="https://wa.me/442079460958">re</a> '
        '<img src="/a.png" alt="ann@example.org"></p>'
    )
    assert (
        shown(html, "plain", mask=True) == "[email] or [phone], git@example.org now\n\nssh bo@example.org\n\nWrite here"
    )
    assert shown(html, "markdown", mask=True).split("\n\n") == [
        "**[email]** or *[phone]*, `git@example.org` *now*",
        "```\nssh bo@example.org\n```",
        "Write here![[email]](https://ann.org/a.png)",
    ]


def test_masking_reaches_authors_and_tags():
    content = Content(author="ann@example.org", tags=["020 7946 0958"])
    fields = Presenter(WRITERS["plain"], mask=True).show(content)
    assert (fields.author, fields.authors, fields.tags) == ("[email]", ["[email]"], ["[phone]"])


def test_a_secret_is_found_in_targets_and_across_inlines():
    html = '<p>Use _s3cr<b>et_k3y_</b> <a href="/feed?token=_s3cret_k3y_">here</a></p>'
    text = shown(html, "markdown", secrets=Secrets(["_s3cret_k3y_"]))
    assert text == "Use REDACTED [here](https://ann.org/feed?token=REDACTED)"
