"""A dashboard under test, on a real loopback port."""

from contextlib import asynccontextmanager

from aiohttp.test_utils import TestClient, TestServer
from playwright.sync_api import expect

from blogtrawl.crawler.dashboard.app import make_app
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.ids import public_id, url_id

TOKEN = "a-token-of-enough-length"


class Dashboard(TestClient):
    async def read(self, path, **query):
        return await self._answer(await self.get(f"/api/{path}", params=query))

    async def send(self, path, **body):
        return await self._answer(await self.post(f"/api/{path}", json=body))

    async def refusal(self, path, **body):
        response = await self.post(f"/api/{path}", json=body)
        assert response.status == 400
        return await response.text()

    async def _answer(self, response):
        assert response.status == 200, await response.text()
        return await response.json()


@asynccontextmanager
async def serving(path, holds_token=True, is_on_loopback=True):
    headers = {"Authorization": f"Bearer {TOKEN}"} if holds_token else {}
    async with Dashboard(
        TestServer(make_app(Folder.create(path), TOKEN, is_on_loopback)), headers=headers
    ) as dashboard:
        yield dashboard


def click(tab, name, role="button"):
    tab.get_by_role(role, name=name, exact=True).click()


def stat(tab, name):
    return tab.locator(".stat", has=tab.get_by_text(name, exact=True)).locator("strong")


def answer(tab, key):
    """Press a key, and return the address of the page that it was for."""
    address = tab.locator(".address")
    url = address.inner_text()
    tab.keyboard.press(key)
    expect(address).not_to_have_text(url)
    return url


def page_id(url):
    return public_id(url_id(url))
