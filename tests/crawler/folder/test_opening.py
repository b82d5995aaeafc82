import re
import shutil
from contextlib import closing
from pathlib import Path

import pytest

import blogtrawl
from blogtrawl.crawler.cluster.shard.disk import Place
from blogtrawl.crawler.folder import upgrades
from blogtrawl.crawler.folder.opening import create_folder, open_folder
from blogtrawl.storage import folder as folder_module
from blogtrawl.storage.queries.stored import read_counts


@pytest.fixture
def outdated(tmp_path, monkeypatch):
    """A folder whose next format has a step in Python, which counts its own runs."""
    folder = create_folder(tmp_path / "crawl")
    schema = shutil.copytree(folder_module.SCHEMA, tmp_path / "schema")
    script = schema / f"crawl-{len(list(schema.glob('crawl-*.sql'))) + 1}.sql"
    script.write_text("INSERT INTO upgrade_steps (name) VALUES ('count');")
    monkeypatch.setattr(folder_module, "SCHEMA", schema)
    monkeypatch.setitem(upgrades.STEPS, "count", count)
    return folder


async def count(folder, db):
    assert folder.writer_pid()
    await db.add_counts({"steps": 1})


def steps_taken(folder):
    with closing(folder.read()) as stored:
        return read_counts(stored).get("steps", 0)


@pytest.mark.parametrize(
    "opening",
    [
        open_folder,
        create_folder,
        blogtrawl.status,
        lambda path: list(blogtrawl.pages(path)),
        lambda path: Place(path.name, str(path.parent)).here(),
    ],
)
def test_a_step_runs_once_however_the_folder_is_opened(outdated, opening):
    opening(outdated.path)
    opening(outdated.path)

    assert steps_taken(outdated) == 1


def test_a_step_that_is_cut_short_leaves_nothing_and_runs_again(outdated, monkeypatch):
    async def die(folder, db):
        await count(folder, db)
        raise MemoryError

    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setitem(upgrades.STEPS, "count", die)
        open_folder(outdated.path)

    assert steps_taken(outdated) == 0
    assert steps_taken(open_folder(outdated.path)) == 1


def test_a_new_folder_needs_no_step(outdated, tmp_path):
    assert steps_taken(create_folder(tmp_path / "new")) == 0


def test_nothing_opens_a_folder_past_the_steps():
    root = Path(__file__).parents[3]
    sources = [*root.glob("crawler/**/*.py"), *root.glob("api/*.py")]

    assert [file.name for file in sources if re.search(r"Folder\.(open|create)\(", file.read_text())] == ["opening.py"]
