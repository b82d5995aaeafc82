"""The sitemaps that robots.txt names. Only a seed's and a blog's are read: a newspaper's would flood the frontier."""

from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.frontier import candidates
from blogtrawl.crawler.frontier.hosts.host import Host
from blogtrawl.crawler.frontier.priority import SITEMAP_SCORE, link_score
from blogtrawl.models.formats.records import resolve
from blogtrawl.models.formats.robots import Robots
from blogtrawl.models.urls.sites import origin_of, scope_of, site_of
from blogtrawl.storage.records import Fate
from blogtrawl.storage.rows import UrlRow

MOST_SITEMAPS = 50


def sitemaps_to_queue(host: Host | None, page: UrlRow, settings: Settings) -> list[UrlRow]:
    if host is None or host.sitemaps_queued or page.fate not in (Fate.STORED, Fate.DUPLICATE):
        return []
    file = host.robots.get(origin_of(page.url))
    shares_its_host = "/" in scope_of(page.url)  # the platform's sitemaps list everyone's blogs
    if shares_its_host or not (page.depth == 0 or host.yields.blog_pages):
        return []
    host.sitemaps_queued = True
    named = file.rules.sitemaps[:MOST_SITEMAPS] if file and isinstance(file.rules, Robots) else []
    found = filter(None, (resolve(address, f"{origin_of(page.url)}/") for address in named))
    score = 1.0 if settings.entries_only else link_score(SITEMAP_SCORE, page.depth + 1, settings)
    return [candidates.linked(url, page, score) for url in found if site_of(url) == site_of(page.url)]
