import gzip
import ssl
import time

import pytest
import trustme

from tests.web import Reply, page, redirect


def endless(media_type, chunk, pause):
    def route(request):
        request.wfile.write(f"HTTP/1.1 200 OK\r\nContent-Type: {media_type}\r\n\r\n".encode())
        while True:
            request.wfile.write(chunk)
            time.sleep(pause)

    return route


def raw(data):
    return lambda request: request.wfile.write(data) and None


def test_no_response_can_stop_the_crawl_and_each_has_its_fate(web, crawl, brisk):
    bomb = gzip.compress(b" " * 64_000_000, 1)
    wall = "<html><head><title>{0}</title></head><body><h1>{0}</h1><p>{1}</p></body></html>".format
    cases = {
        "not-html": endless("audio/mpeg", b"\xff" * 4096, 0.001),
        "too-slow": endless("text/html", b" ", 0.2),
        "too-large": Reply(bomb, headers={"Content-Encoding": "gzip"}),
        "too-nested": "<html><body>" + "<div>" * 400_000,
        "network-error": raw(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 900\r\n\r\n<html>cut"),
        "unreadable": Reply(gzip.compress(page("Cut").encode())[:-60], headers={"Content-Encoding": "gzip"}),
        "http-error": Reply(status=302),
        "too-many-redirects": redirect("/#again"),
        "soft-not-found": wall("Page not found", "Sorry, the page you are looking for does not exist."),
        "parked": wall("example.org", "This domain is for sale. Buy this domain."),
        "bot-challenge": wall("Just a moment...", "Checking your browser before accessing the site."),
        "consent-wall": wall("Before you continue", "We use cookies and data. Accept all. Reject all."),
        "stored": Reply(page("Fine"), headers={"Content-Type": "text/html; charset*", "X-Odd": "\xe9" * 20_000}),
    }
    sites = {fate: web({"/": route}) for fate, route in cases.items()}

    crawl.run(*(site.url for site in sites.values()), timeout=1.5)

    assert crawl.fates == {site.url: fate for fate, site in sites.items()}
    assert crawl.corpus == {sites["stored"].url}


def test_the_hop_count_survives_the_queue(web, crawl, brisk):
    site = web({"*": lambda request: redirect(f"{request.path}&n{len(site.log)}=1"), "/robots.txt": ""})

    status = crawl.run(site.at("/?a=1"))

    assert status.fates == {"redirected": 10, "too-many-redirects": 1}


def test_a_meta_refresh_and_a_non_ascii_location_are_followed(web, crawl, brisk):
    site = web(
        {
            "/": '<html><head><meta http-equiv="refresh" content="0; url=/old"></head></html>',
            "/old": redirect("/café".encode().decode("latin-1")),
            "/caf%C3%A9": page("Café"),
        }
    )

    crawl.run(site.url)

    assert crawl.corpus == {site.at("/caf%C3%A9")}


def test_a_dropped_request_is_tried_again_only_after_a_pause(web, crawl):
    site = web({"/": lambda _: page("Home") if len(site.paths) > 1 else None})

    assert crawl.run(site.url).pages == 1
    assert site.gaps[-1] >= 1


def test_failed_urls_can_be_retried(web, crawl, cli, monkeypatch):
    monkeypatch.setattr("blogtrawl.crawler.engine.visits.pages.RETRY_SECONDS", ())
    site = web({"/": page("Home", "/a", "/gone"), "/a": Reply(status=500)})
    assert crawl.run(site.url).fates["http-error"] == 1
    site.routes["/a"] = page("A")

    assert "3 failed URLs" in cli("retry", crawl.path)[1]  # and the seed, a short page that was all its site gave

    assert crawl.run().pages == 2


@pytest.mark.parametrize("is_trusted", [True, False])
def test_tls_is_verified_against_ssl_cert_file(web, crawl, tmp_path, monkeypatch, is_trusted):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    site = web({"/a": page("A")}, tls=context, address="127.0.0.1")
    site.routes["/"] = page("Home", f"http://{site.host}/a")
    (authority if is_trusted else trustme.CA()).cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))

    crawl.run(site.url)

    assert crawl.fates == ({site.url: "stored", site.at("/a"): "stored"} if is_trusted else {site.url: "tls-error"})


def test_the_proxy_variables_work_and_the_password_is_stored_nowhere(web, crawl, monkeypatch):
    direct = web({"/": page("Direct")}, address="127.0.0.1")
    behind = web({}, address="127.0.0.1")
    proxy = web({behind.url: page("Through the proxy")})
    monkeypatch.setenv("http_proxy", f"http://ann:hunter2@{proxy.host}")
    monkeypatch.setenv("no_proxy", direct.host)

    crawl.run(direct.url, behind.url)

    assert crawl.corpus == {direct.url, behind.url}
    assert behind.log == []
    assert proxy.log[-1].headers["Proxy-Authorization"] == "Basic YW5uOmh1bnRlcjI="
    assert not any(b"hunter2" in file.read_bytes() for file in crawl.path.iterdir())


def test_a_session_id_that_the_server_insists_on_is_sent_and_not_kept(web, crawl):
    with_id = "/?PHPSESSID=0123456789abcdef0123456789abcdef"
    site = web({"/": redirect(with_id), with_id: page("Home")})

    crawl.run(site.url)

    assert crawl.fates == {site.url: "stored"}
    assert crawl.corpus == {site.url}
