import asyncio
import gzip
import ssl
import threading
import time
import zlib

import pytest
import trustme

from blogtrawl.crawler.base.blocking import run_blocking
from blogtrawl.crawler.fetching import spool
from blogtrawl.crawler.fetching.client import Client
from blogtrawl.crawler.fetching.failures import Broken, Unreachable
from blogtrawl.crawler.fetching.responses import decoded
from blogtrawl.storage.records import Refused
from tests.web import Reply, page, wait_for

PAGE = page("Home").encode()
HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
LENGTH = b"Content-Length: %d\r\n" % len(PAGE)
CHUNKED = b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%b\r\n0\r\n\r\n" % (len(PAGE), PAGE)
LARGE = b"x" * 1_500_000


async def ask(client, site, path="/", **options):
    return await client.get(site.at(path), await client.router.route(site.host, True), **options)


def get(site, path="/", **options):
    async def once():
        async with Client() as client:
            return decoded(await ask(client, site, path, **options))

    return run_blocking(once())


def raw(*pieces):
    def route(request):
        for piece in pieces:
            request.wfile.write(piece)
            time.sleep(0.005)

    return route


def encoded(body, encoding="gzip"):
    return Reply(body, headers={"Content-Encoding": encoding})


def test_only_a_redirect_keeps_its_cookies(web):
    cookie = {"Set-Cookie": "id=1"}
    site = web({"/": Reply("Home", headers=cookie), "/set": Reply(status=302, headers=cookie | {"Location": "/"})})

    assert get(site, "/set").header("set-cookie") == "id=1"
    assert get(site, "/", headers={"Cookie": "id=1"}).header("set-cookie") == ""
    assert site.log[-1].headers["Cookie"] == "id=1"


ODD_RESPONSES = {
    "bytes after the length": raw(HEAD + LENGTH + b"\r\n" + PAGE + b"<!-- cached -->\r\n\r\n"),
    "bytes after a later body": raw(HEAD + LENGTH + b"\r\n", PAGE[:9], PAGE[9:] + b"<!-- cached -->"),
    "bytes after the last chunk": raw(HEAD + CHUNKED + b"more"),
    "a repeated length": raw(HEAD + LENGTH + LENGTH + b"\r\n" + PAGE),
    "a listed length": raw(HEAD + b"Content-Length: %d, %d\r\n\r\n" % (len(PAGE), len(PAGE)) + PAGE),
    "a length beside chunks": raw(HEAD + b"Content-Length: 5\r\n" + CHUNKED),
    "a space before a colon": raw(b"HTTP/1.1 200 OK\r\nContent-Type : text/html\r\n\r\n" + PAGE),
    "a line that is no header": raw(HEAD + b"PHP Warning in line 3\r\nA: b\r\n c\r\n\r\n" + PAGE),
    "bare line feeds": raw(b"HTTP/1.0 200 OK\nContent-Type: text/html\n\n" + PAGE),
    "a head in pieces": raw(HEAD[:5], HEAD[5:], b"\r", b"\n" + PAGE),
    "early hints": raw(b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + HEAD + LENGTH * 2 + b"\r\n" + PAGE),
    "many headers": Reply(PAGE, headers={f"X-{number}": "1" for number in range(500)}),
    "raw deflate": encoded(zlib.compress(PAGE, wbits=-15), "deflate"),
    "gzip with no trailer": encoded(gzip.compress(PAGE)[:-8]),
    "gzip of two members": encoded(gzip.compress(PAGE[:99]) + gzip.compress(PAGE[99:])),
    "status 203": Reply(PAGE, 203),
}


@pytest.mark.parametrize("case", ODD_RESPONSES)
def test_an_odd_response_gives_the_whole_page(web, case):
    response = get(web({"/": ODD_RESPONSES[case]}))

    assert response.body == PAGE
    assert response.header("content-type").startswith("text/html")


@pytest.mark.parametrize(
    "head", [LENGTH + b"Content-Length: 5\r\n", b"A: %b\r\n" % (b"b" * 1000) * 300], ids=["two lengths", "endless"]
)
def test_a_head_that_cannot_be_trusted_is_a_failure(web, head):
    with pytest.raises(Broken, match="not valid HTTP"):
        get(web({"/": raw(HEAD + head + b"\r\n" + PAGE)}))


@pytest.mark.parametrize("media_type", ["application/x-download", "text/x-php", "image/gif"])
def test_a_body_of_any_type_is_read_if_it_opens_like_a_feed(web, media_type):
    feed, typed = b'<?xml version="1.0"?><rss version="2.0">' + b" " * 9000, {"Content-Type": media_type}
    site = web({"/feed": Reply(feed, headers=typed), "/file": Reply(PAGE, headers=typed)})

    assert get(site, "/feed").body == feed
    with pytest.raises(Refused, match=media_type):
        get(site, "/file")


def test_http_1_1_is_offered_in_the_handshake(web, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    context.set_alpn_protocols(["h2", "http/1.1"])
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    site = web({"/": lambda request: request.connection.selected_alpn_protocol()}, tls=context, address="127.0.0.1")

    assert get(site).body == b"http/1.1"


async def test_a_large_body_waits_on_disk_past_the_timeout_while_small_ones_pass(web, tmp_path, monkeypatch):
    monkeypatch.setattr(spool, "MOST_IN_MEMORY", 100_000)
    site = web({"/large": Reply(LARGE), "/": Reply(PAGE)})
    async with Client(timeout=1, spool_in=tmp_path) as client:
        client.spool.has_room = lambda is_large: not is_large
        large = asyncio.create_task(ask(client, site, "/large"))
        await asyncio.sleep(1.2)

        assert (await ask(client, site)).body == PAGE
        assert not large.done()
        client.spool.has_room = lambda _: True
        assert (await large).body == LARGE
        assert client.spool.size == 0


async def test_slow_senders_hold_up_no_other_body(web):
    go_on = threading.Event()
    slow = web({"/": lambda request: raw(HEAD + b"\r\n" + LARGE)(request) or (go_on.wait(20) and None)})
    async with Client() as client:
        waiting = asyncio.gather(*(ask(client, slow) for _ in range(12)))
        await asyncio.to_thread(wait_for, lambda: client.spool.size == 12 * len(LARGE))

        assert (await ask(client, web({"/": Reply(LARGE)}))).body == LARGE
        go_on.set()
        assert all(response.body == LARGE for response in await waiting)


async def test_a_full_spool_is_no_fault_of_the_url(web, monkeypatch):
    monkeypatch.setattr(spool, "MOST_IN_MEMORY", 0)
    site = web({"/large": Reply(LARGE), "/": Reply(PAGE)})
    async with Client() as client:
        client.spool.capacity = 0

        with pytest.raises(Unreachable, match="no room"):
            await ask(client, site, "/large")
        assert (await ask(client, site)).body == PAGE
