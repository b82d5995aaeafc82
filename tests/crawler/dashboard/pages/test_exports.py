import asyncio
import io
import shlex
import zipfile

import pytest

from tests.corpora import varied


@pytest.fixture(autouse=True)
def pages(crawl):
    varied(crawl.path)


async def download(dashboard, **order):
    job = await dashboard.send("export", **order)
    while job["state"] == "running":
        await asyncio.sleep(0.05)
        job = await dashboard.read("export")
    assert job["state"] == "done", job
    return await (await dashboard.get("/api/export/file")).read()


async def test_the_download_is_what_the_shown_command_writes(dashboard, cli, tmp_path, monkeypatch):
    order = {
        "format": "csv",
        "filters": {"label": "Blog", "lang": "EN; no", "mask": "true", "min_length": "0", "site": ""},
    }
    command = shlex.split((await dashboard.send("export/check", **order))["command"])
    monkeypatch.chdir(tmp_path)
    assert cli(*command[1:])[0] == 0
    downloaded = await download(dashboard, **order)
    assert downloaded == (tmp_path / "pages.csv").read_bytes()
    assert b"bob.org" in downloaded
    assert b"shop.org" not in downloaded


async def test_a_folder_comes_as_a_zip_file(dashboard):
    names = zipfile.ZipFile(io.BytesIO(await download(dashboard, unit="entries", format="text"))).namelist()
    assert sum(name.endswith(".txt") for name in names) >= 4


async def test_a_cancelled_export_leaves_nothing_to_download(dashboard):
    await dashboard.send("export")
    assert await dashboard.send("export/cancel") == {"state": None}
    assert (await dashboard.get("/api/export/file")).status == 400


@pytest.mark.parametrize(
    ("order", "words"),
    [
        ({"format": "../x"}, "not a format"),
        ({"format": "opml"}, "holds blogs"),
        ({"filters": {"output": "x"}}, "not a filter"),
        ({"filters": {"published_from": "yesterday"}}, "year first"),
        ({"filters": {"site": "a\0b"}}, "cannot"),
    ],
)
async def test_a_bad_order_is_refused_at_once(dashboard, order, words):
    assert words in await dashboard.refusal("export", **order)
