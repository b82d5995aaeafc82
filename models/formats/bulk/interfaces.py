"""Which interfaces a page's blog has."""

import tomllib
from pathlib import Path

from blogtrawl.models.reading.records import Reading
from blogtrawl.models.urls.sites import origin_of, site_of
from blogtrawl.storage.records import Interface

_ROWS: dict[str, list[dict[str, str]]] = tomllib.loads(Path(__file__).with_name("interfaces.toml").read_text("utf-8"))
_API_REL = "https://api.w.org/"


def interfaces_of(reading: Reading) -> list[Interface]:
    """Only those on the blog's own site."""
    api = next((link.get("href") for link in reading.head_links if link.get("rel") == _API_REL), None)
    rows = _ROWS.get("wordpress" if api else reading.content.platform or "")
    if not rows:
        return []
    roots = {"api": reading.resolve(api), "origin": f"{origin_of(reading.url)}/", "feed": reading.content.feed}
    site = site_of(reading.url)
    return [_at(root, row) for row in rows if (root := roots[row["root"]]) and site_of(root) == site]


def _at(root: str, row: dict[str, str]) -> Interface:
    """A root may have a query of its own, as /?rest_route=/ and /?feed=rss2 do."""
    series = {name: row[name] for name in ("posts", "changes", "roll", "comments") if name in row}
    urls = {name: root + (path.replace("?", "&") if "?" in root else path) for name, path in series.items()}
    return Interface(**urls, since=row.get("since"))
