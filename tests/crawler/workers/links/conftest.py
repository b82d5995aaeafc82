import shutil
from functools import partial

import pytest

from blogtrawl.crawler.base.settings import Settings, save_settings
from blogtrawl.models.links.content.blend import BlendedWords
from tests.links import blog_routes, listing
from tests.web import Crawl, Site, page, redirect


@pytest.fixture(scope="package")
def stopped_crawl(tmp_path_factory):
    """A site with posts under /docs/ and other pages under dates, against all custom. Some of both still wait."""
    others = {f"/2024/03/17/a-plain-page-{number}": f"Read this page of mine {number}" for number in range(160)}
    posts = blog_routes(160, folder="/docs", more={"/moved": "Moved bread"} | others)
    later = {"/docs/later-entry-one": "A later entry on it", "/2024/03/17/later-page-one": "A later page on it"}
    later |= {"/docs/later-entry-two": "Notes on my violin", "/docs/later-entry-three": "Notes on my bread"}
    routes = posts | {path: page(path) for path in others} | {"/moved": redirect("/docs/entry-number-0")}
    routes["/docs/entry-number-1"] = listing("Later", later)
    site, crawl = Site(routes), Crawl(tmp_path_factory.mktemp("links") / "crawl")
    try:
        crawl.run(site.url, max_pages=321)
    finally:
        site.stop()
    save_settings(crawl.folder, Settings())
    return crawl


@pytest.fixture
def short_training(monkeypatch):
    for module in ("forecast", "experiments"):
        monkeypatch.setattr(f"blogtrawl.models.links.content.{module}.BlendedWords", partial(BlendedWords, steps=50))


@pytest.fixture
def copy(stopped_crawl, tmp_path):
    return Crawl(shutil.copytree(stopped_crawl.path, tmp_path / "copy"))
