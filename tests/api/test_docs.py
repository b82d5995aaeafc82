"""The examples in the docs, run as they stand."""

import ast
import asyncio
import re
import shlex
import sys
from pathlib import Path

import pandas as pd

import blogtrawl
from blogtrawl.crawler.cli.main import main
from blogtrawl.storage.export.filters import OPTIONS, flag
from blogtrawl.storage.export.records import RECORD_TYPES
from tests.corpora import change, post, store, varied

DOCS = Path(__file__).resolve().parents[2] / "docs"


def examples(name):
    return re.findall(r"^```(sh|python)\n(.*?)^```", (DOCS / name).read_text(), re.DOTALL | re.MULTILINE)


async def run_as_notebook(name):
    """Python runs inside an event loop, as in a notebook. Returns the variables."""
    variables = {}
    for language, code in examples(name):
        if language == "python":
            if awaitable := eval(compile(code, name, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), variables):
                await awaitable
            continue
        for line in code.splitlines():
            program, *arguments = shlex.split(line)
            if program == "blogtrawl":
                process = await asyncio.create_subprocess_exec(sys.executable, "-m", program, *arguments)
                assert await process.wait() == 0, line
    return variables


async def test_the_python_examples_crawl_classify_read_and_learn(seeded):
    variables = await run_as_notebook("python.md")
    assert (variables["status"].state, variables["status"].pages) == ("finished", 21)
    assert (variables["page"].title, variables["page"].published) == ("Rye at last", "2024-03-15")
    assert len(variables["frame"]) == variables["summary"].records == 15
    assert min(variables["accuracies"]) > 0.8
    assert "garden" in " ".join(variables["words"])


async def test_the_tutorial_leads_from_seeds_to_pandas(seeded):
    variables = await run_as_notebook("tutorial.md")
    entries = variables["entries"]
    assert (len(entries), set(entries["day"])) == (15, {pd.Timestamp("2024-03-15")})
    assert set(variables["shared"]["id"]) == set(entries["id"])
    assert sorted(variables["cited"]["blogs"]) == [0, 0, 2]


def test_the_documented_replay_equals_a_full_export(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    varied("my-crawl")
    weeks = [code for _, code in examples("export.md") if "week-1" in code]
    for number, line in enumerate(weeks[0].splitlines()):
        store("my-crawl", post(f"https://cat.org/{number}"), post("https://cat.org/edited", text=f"Draft {number}"))
        change("my-crawl", "DELETE FROM pages WHERE url = ?", f"https://cat.org/{number - 1}")
        assert main(shlex.split(line)[1:]) == 0
    exec(weeks[1], variables := {})
    full = blogtrawl.to_arrow("my-crawl", "entries").to_pandas()
    replayed, full = (frame.set_index("id").sort_index() for frame in (variables["latest"], full))
    pd.testing.assert_frame_equal(replayed, full)


def test_every_filter_field_and_public_name_is_documented():
    export, records, python = ((DOCS / name).read_text() for name in ("export.md", "records.md", "python.md"))
    fields = {field for record in RECORD_TYPES.values() for field in record.__struct_fields__}
    assert [name for name in OPTIONS if f"`{flag(name)}" not in export] == []
    assert [field for field in fields if f"`{field}`" not in records] == []
    assert [name for name in blogtrawl.__all__ if not re.search(rf"[`.]{name}\b", python)] == []


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_relative_link_leads_to_its_file_and_heading():
    broken = []
    for page in [DOCS.parent / "README.md", DOCS.parent / "CHANGELOG.md", *DOCS.rglob("*.md")]:
        without_code = re.sub(r"`[^`\n]*`", "", prose(page))
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", without_code):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, path, anchor))
    assert broken == []


def test_the_manual_has_at_most_14_pages_and_the_readme_lists_them():
    pages, readme = list(DOCS.glob("*.md")), (DOCS.parent / "README.md").read_text()
    assert len(pages) <= 14
    assert [page.name for page in pages if f"(docs/{page.name})" not in readme] == []


def test_every_public_name_can_be_imported():
    assert [name for name in blogtrawl.__all__ if not hasattr(blogtrawl, name)] == []
