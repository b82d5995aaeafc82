import pytest

from blogtrawl.crawler.base.settings import Settings, save_settings
from blogtrawl.storage.folder import Folder
from tests.web import QUICK, page, post, prose

POSTS = ["Garden", "Bread", "River", "Train", "Window"]


@pytest.fixture
def seeded(web, tmp_path, monkeypatch):
    """A working directory with `blogs.txt`, which lists three small blogs, and settings that crawl them quickly."""
    sites = [
        web(
            {"/": page(f"Shop {number}", "/about", *(f"/2024/03/{name}" for name in POSTS))}
            | {"/about": page(f"About {number}")}
            | {f"/2024/03/{name}": post(f"{name} {number}", "/about") for name in POSTS}
        )
        for number in range(3)
    ]
    for site in sites[1:]:
        site.routes["/2024/03/Bread"] = post(
            "Bread", "/about", text=f'{prose(site.url)} <a href="{sites[0].url}">Rye</a>'
        )
    monkeypatch.chdir(tmp_path)
    (tmp_path / "blogs.txt").write_text("\n".join(site.url for site in sites))
    (tmp_path / "my-crawl").mkdir()
    save_settings(Folder("my-crawl"), Settings().changed(QUICK))
    return sites
