import asyncio
import io
import socket
import time

import pytest

from blogtrawl.storage.folder import Folder
from tests.corpora import change, page, post, store


@pytest.mark.parametrize(
    "body",
    [b"", b"[]", b'{"text": 1}', b'{"text": "\xff"}', b'{"other": ' + b"[" * 100_000, b" " * 4_000_001],
    ids=range(6),
)
async def test_a_bad_request_gets_a_message(dashboard, body):
    response = await dashboard.post("/api/seeds", data=io.BytesIO(body), headers={"Content-Type": "application/json"})
    assert response.status == 400
    assert (await response.text()).endswith(".")


@pytest.mark.parametrize("path", ["blogs?order=x", "blogs?offset=-1", "page?page=zz", f"page?page={'0' * 16}", "blog"])
async def test_a_bad_query_gets_a_message(dashboard, path):
    assert (await dashboard.get(f"/api/{path}")).status == 400


async def test_metrics_give_the_totals(dashboard, crawl):
    await asyncio.to_thread(
        store, crawl.path, post("https://ann.org/a"), post("https://ann.org/b"), page("https://shop.org/")
    )
    lines = (await (await dashboard.get("/metrics")).text()).splitlines()
    assert {'blogtrawl_pages{label="blog"} 2', 'blogtrawl_pages{label="non-blog"} 1', "blogtrawl_blogs 1"} <= set(lines)
    assert "# TYPE blogtrawl_requests_total counter" in lines


async def test_health_fails_for_a_crawl_that_has_stopped_committing(dashboard, crawl):
    with crawl.folder.writer_lock():
        change(crawl.path, "INSERT INTO meta VALUES ('alive_at', ?)", time.time())
        assert await (await dashboard.get("/health")).json() == {"ok": True, "state": "running"}
        change(crawl.path, "UPDATE meta SET value = value - 600")
        response = await dashboard.get("/health")
    assert (response.status, await response.json()) == (503, {"ok": False, "state": "stuck"})


async def test_a_folder_that_has_gone_is_reported(dashboard, crawl):
    crawl.folder.crawl_file.unlink()
    assert (await dashboard.get("/health")).status == 503
    assert "folder cannot be used" in await (await dashboard.get("/api/overview")).text()


def test_serve_names_what_is_wrong(cli, crawl):
    assert "not a crawl folder" in cli("serve", crawl.path)[2]
    Folder.create(crawl.path)
    assert "0 to 65535" in cli("serve", crawl.path, "--port", 70000)[2]
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is taken" in cli("serve", crawl.path, "--port", taken.getsockname()[1])[2]
