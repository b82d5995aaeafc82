from blogtrawl.crawler.blocking import run_blocking
from blogtrawl.crawler.fetching.client import Client
from tests.web import Reply


def get(site, path, **options):
    async def ask():
        async with Client() as client:
            return await client.get(site.at(path), await client.router.route(site.host, True), **options)

    return run_blocking(ask())


def test_only_a_redirect_keeps_its_cookies(web):
    cookie = {"Set-Cookie": "id=1"}
    site = web({"/": Reply("Home", headers=cookie), "/set": Reply(status=302, headers=cookie | {"Location": "/"})})

    assert get(site, "/set").header("set-cookie") == "id=1"
    assert get(site, "/", headers={"Cookie": "id=1"}).header("set-cookie") == ""
    assert site.log[-1].headers["Cookie"] == "id=1"
