import os
import shutil
import subprocess
import sys
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.dashboards import serving

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PATIENCE = 60_000  # milliseconds


@pytest.fixture
async def dashboard(crawl):
    """The dashboard of the `crawl` fixture's folder, which starts empty."""
    async with serving(crawl.path) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not on PATH; install it to run the browser tests")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def visit(browser):
    """Serves a folder and opens it. The test fails if the page meets an error or asks anything of another host."""
    errors, strays = [], []

    def open_dashboard(path, token=""):
        command = [sys.executable, "-m", "blogtrawl", "serve", str(path), "--port", "0"]
        environment = os.environ | {"BLOGTRAWL_TOKEN": token}
        server = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment))
        stack.callback(server.terminate)
        printed = server.stdout.readline().strip()
        address = printed.partition("?")[0]
        tab = stack.enter_context(browser.new_context()).new_page()
        tab.set_default_timeout(PATIENCE)
        tab.on("pageerror", lambda error: errors.append(error.message))
        tab.on("request", lambda request: request.url.startswith(address) or strays.append(request.url))
        tab.goto(address if token else printed)
        return tab

    with ExitStack() as stack:
        yield open_dashboard
    assert (errors, strays) == ([], [])
