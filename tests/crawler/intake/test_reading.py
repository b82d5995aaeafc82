import asyncio
import time

import pytest

from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.intake.reading import Bookmark, Reader
from blogtrawl.crawler.intake.run import Request, open_downloader
from blogtrawl.crawler.intake.sources import SourceFile
from blogtrawl.storage.records import UserError
from tests.archives import ranged
from tests.storage.sources.test_warc import CONTAINERS
from tests.web import Reply, redirect

URLS = [f"https://example.org/{number}" for number in range(6)]


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr("blogtrawl.crawler.fetching.downloads.FIRST_PAUSE", 0.001)
    monkeypatch.setattr("blogtrawl.crawler.intake.reading.STRETCH_DOCUMENTS", 2)


async def read_anew(site, start):
    """One stretch, as after a restart."""
    async with open_downloader(Request(Settings(), False, frozenset([site.host]))) as downloader:
        reader = Reader(downloader, blogs_only=False)
        try:
            return await reader.read(SourceFile(site.at("/file")), start)
        finally:
            reader.close()


@pytest.mark.parametrize("name", ["members.warc.gz", "dictionary.warc.zst", "package.wacz"])
@pytest.mark.parametrize("serve", [lambda data: ranged(data, most=900), Reply], ids=["drops", "no-ranges"])
async def test_a_download_goes_on_from_each_mark(web, name, serve):
    site, mark, urls = web({"/file": serve(CONTAINERS[name]())}), Bookmark(), []
    while not mark.is_end:
        stretch = await read_anew(site, mark)
        mark, urls = stretch.end, urls + [document.url for document in stretch.documents]
    assert urls == URLS


async def test_a_file_that_has_changed_starts_again(web):
    site = web({"/file": ranged(CONTAINERS["members.warc.gz"]())})
    first = await read_anew(site, Bookmark())
    site.routes["/file"] = ranged(CONTAINERS["plain.warc"]())
    second = await read_anew(site, first.end)
    assert (second.documents, second.end) == ([], Bookmark())


async def test_pauses_double_until_patience_ends(web, monkeypatch):
    monkeypatch.setattr("blogtrawl.crawler.fetching.downloads.FIRST_PAUSE", 0.02)
    monkeypatch.setattr("blogtrawl.crawler.fetching.downloads.PATIENCE", 0.2)
    site = web({"/file": Reply(status=503)})
    with pytest.raises(UserError, match="status 503"):
        await read_anew(site, Bookmark())
    assert [gap >= least for gap, least in zip(site.gaps, (0.02, 0.04, 0.08), strict=True)] == [True] * 3


async def test_retry_after_is_obeyed_and_an_interrupt_does_not_wait_for_it(web):
    site, started = web({"/file": Reply(status=503, headers={"Retry-After": "600"})}), time.monotonic()
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(read_anew(site, Bookmark()), 0.5)
    await asyncio.get_running_loop().shutdown_default_executor()
    assert len(site.log) <= 1
    assert time.monotonic() - started < 30


async def test_a_change_is_seen_by_its_date_where_the_size_is_the_same(web):
    data = CONTAINERS["members.warc.gz"]()
    site = web({"/file": Reply(data, headers={"Last-Modified": "Mon, 01 Apr 2024 00:00:00 GMT"})})
    first = await read_anew(site, Bookmark())
    site.routes["/file"] = Reply(data, headers={"Last-Modified": "Tue, 02 Apr 2024 00:00:00 GMT"})
    assert (await read_anew(site, first.end)).end == Bookmark()


async def test_a_broken_answer_of_no_stated_size_does_not_finish_its_file(web):
    data = CONTAINERS["members.warc.gz"]()

    def unsized(handler):
        handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + data[: len(data) * 7 // 12])

    site = web({"/file": unsized})
    first = await read_anew(site, Bookmark())
    assert (await read_anew(site, first.end)).end is None
    site.routes["/file"] = ranged(data)
    assert [document.url for document in (await read_anew(site, first.end)).documents] == URLS[2:4]


async def test_a_redirect_keeps_the_query_that_signs_it(web):
    signed = "/signed?sid=0123456789abcdef0123456789abcdef&utm_source=a&sig=a%2Fb"
    site = web({"/file": redirect(signed), signed: Reply(CONTAINERS["plain.warc"]())})
    assert [document.url for document in (await read_anew(site, Bookmark())).documents] == URLS[:2]
