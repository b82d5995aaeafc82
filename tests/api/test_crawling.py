import asyncio
import signal
import subprocess
import sys

import pytest

import blogtrawl
from tests.web import QUICK, page, wait_for

IN_A_NOTEBOOK = """
import asyncio, sys, blogtrawl

async def cell():
    blogtrawl.crawl(sys.argv[1], sys.argv[2], **{settings})

asyncio.new_event_loop().run_until_complete(cell())
"""


@pytest.fixture
def slow_site(web):
    return web({"/": page("Home", *(f"/page-{number}" for number in range(500))), "*": page("Another")})


def test_a_script_crawls_one_address_and_resumes_with_new_settings(web, tmp_path):
    site = web({"/": page("Home", "/a"), "/a": page("A", "/b"), "/b": page("B")})
    assert blogtrawl.crawl(tmp_path, site.url, max_pages=1, **QUICK).pages == 1
    assert blogtrawl.resume(tmp_path, max_pages=None).pages == blogtrawl.status(tmp_path).pages == 3
    assert [path for path in site.paths if path in site.routes] == ["/", "/a", "/b"]


@pytest.mark.parametrize(
    ("urls", "settings", "message"),
    [((), {}, "needs seeds"), ("no address", {}, "not a web address"), ((), {"max_page": 1}, "Did you mean")],
)
def test_bad_input_is_refused_before_a_folder_is_made(tmp_path, urls, settings, message):
    with pytest.raises(blogtrawl.UserError, match=message):
        blogtrawl.crawl(tmp_path / "crawl", urls, **settings)
    assert not list(tmp_path.iterdir())


async def test_cancelling_stops_the_crawl_and_keeps_its_pages(slow_site, tmp_path):
    task = asyncio.create_task(blogtrawl.crawl_async(tmp_path, [slow_site.url], **QUICK | {"delay": 0.5}))
    await asyncio.to_thread(wait_for, lambda: len(slow_site.paths) > 1)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    status = blogtrawl.status(tmp_path)
    assert (status.state, status.pages > 0) == ("interrupted", True)


def test_a_notebooks_interrupt_stops_the_crawl(slow_site, tmp_path):
    script = IN_A_NOTEBOOK.format(settings=QUICK | {"delay": 1})
    with subprocess.Popen([sys.executable, "-c", script, tmp_path, slow_site.url], stderr=subprocess.PIPE) as kernel:
        try:
            wait_for(lambda: slow_site.paths)
            kernel.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in kernel.communicate(timeout=30)[1]
        finally:
            kernel.kill()
    assert blogtrawl.status(tmp_path).state == "interrupted"
