"""`serve --host` on an address that is not loopback, behind a TLS proxy, in a namespace that has no other network."""

import asyncio
import json
import os
import ssl
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import pytest
import trustme
from playwright.sync_api import sync_playwright

from tests.boxes import BOX, need_box
from tests.corpora import post, store
from tests.crawler.dashboard.conftest import CHROMIUM
from tests.dashboards import TOKEN, click

HOST, PORT = "10.77.0.1", 8642
FRONT = f"https://{HOST}"


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH; install it to run the browser tests")
def test_the_holder_of_the_token_exports_through_the_proxy_and_no_other_gets_in(tmp_path):
    need_box()
    command = [
        *BOX,
        sys.executable,
        "-m",
        "tests.crawler.dashboard.test_proxy",
        store(tmp_path, post("https://ann.org/tea")),
    ]
    done = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    assert "It travels unencrypted" in done.stderr
    assert json.loads(done.stdout) == {
        "without the token": {"health": 200, "metrics": 401, "api/state": 401},
        "from another origin": 403,
        "downloaded": "https://ann.org/tea",
        "past the proxy": [],
    }


async def _pipe(reader, writer):
    with suppress(OSError):
        while chunk := await reader.read(65536):
            writer.write(chunk)
    writer.close()


async def _relay(reader, writer):
    answers, requests = await asyncio.open_connection(HOST, PORT)
    await asyncio.gather(_pipe(reader, requests), _pipe(answers, writer))


def _start_proxy():
    context, loop = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), asyncio.new_event_loop()
    trustme.CA().issue_cert(HOST).configure_cert(context)
    loop.run_until_complete(asyncio.start_server(_relay, HOST, 443, ssl=context))
    threading.Thread(target=loop.run_forever, daemon=True).start()


def _use(tab):
    asked = []
    tab.on("request", lambda request: asked.append(request.url))
    open_to_all = {path: tab.request.get(f"{FRONT}/{path}").status for path in ("health", "metrics", "api/state")}
    foreign = {"Authorization": f"Bearer {TOKEN}", "Origin": "https://other.example"}
    tab.goto(f"{FRONT}/?token={TOKEN}")
    click(tab, "Export", "link")
    click(tab, "Export")
    with tab.expect_download() as download:
        click(tab, "Download pages.jsonl", "link")
    return {
        "without the token": open_to_all,
        "from another origin": tab.request.get(f"{FRONT}/api/state", headers=foreign).status,
        "downloaded": json.loads(download.value.path().read_text())["url"],
        "past the proxy": [url for url in asked if not url.startswith(f"{FRONT}/")],
    }


if __name__ == "__main__":
    subprocess.run(["ip", "address", "add", f"{HOST}/32", "dev", "lo"], check=True)
    serve = [sys.executable, "-m", "blogtrawl", "serve", sys.argv[1], "--host", HOST, "--port", str(PORT)]
    server = subprocess.Popen(serve, stdout=subprocess.PIPE, env=os.environ | {"BLOGTRAWL_TOKEN": TOKEN})
    _start_proxy()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--no-proxy-server"])
        server.stdout.readline()
        print(json.dumps(_use(browser.new_context(ignore_https_errors=True).new_page())))
    server.terminate()
    server.wait()
