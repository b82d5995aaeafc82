"""URLs on their way into the frontier, with any fate that the URL alone decides."""

from blogtrawl.crawler.fetching.responses import MAX_HOPS
from blogtrawl.models.formats.tdmrep import TDMREP_PATH
from blogtrawl.models.screening.site_files import bare_host, is_site_file
from blogtrawl.models.urls.normalise import looks_like_file
from blogtrawl.models.urls.patterns import MAX_URL_LENGTH, trap_in
from blogtrawl.models.urls.sites import host_of, origin_of, site_of
from blogtrawl.storage.ids import host_id_range, name_id, url_id
from blogtrawl.storage.records import Fate, Refused
from blogtrawl.storage.rows import BULK_SCORE, TRIAL_SCORE, UrlRow

MAX_STALE_CHAIN = 60  # pages in a row that show nothing new
MAX_STALE_CHAIN_ACROSS_HOSTS = 2  # every new host starts with a clean record, so endless subdomains end here


def seed(url: str) -> UrlRow:
    return UrlRow(url_id(url), url, name_id(host_of(url)), score=1.0)


def linked(url: str, parent: UrlRow, score: float, stale: int = 0) -> UrlRow:
    if stale and site_of(url) != site_of(parent.url):
        stale = 0  # one site's dull pages say nothing of another
    row = UrlRow(url_id(url), url, name_id(host_of(url)), score=score, depth=parent.depth + 1, stale=stale)
    row.parent_id = parent.id
    if trap := trap_in(url):
        row.url, row.fate, row.detail = url[:MAX_URL_LENGTH], Fate.TRAP, trap
    elif looks_like_file(url):
        row.fate = Fate.NOT_HTML
    elif stale > (MAX_STALE_CHAIN if row.host_id == parent.host_id else MAX_STALE_CHAIN_ACROSS_HOSTS):
        row.fate, row.detail = Fate.TRAP, f"{stale} pages in a row with nothing new led to it"
    return row


def sequel(url: str, page: UrlRow) -> UrlRow:
    """Where more of the page's post lies. It goes first, and is no further from a seed than the page."""
    row = linked(url, page, score=1.0, stale=page.stale)
    row.depth = max(1, page.depth)
    return row


def in_bulk(url: str, parent: UrlRow, is_trial: bool = False) -> UrlRow:
    """A request in a series that reads a blog's archive. It goes before all of the blog's pages."""
    row = linked(url, parent, TRIAL_SCORE if is_trial else BULK_SCORE)
    row.depth = max(1, parent.depth)
    return row


def redirected(target: str, origin: UrlRow) -> UrlRow:
    """A redirect's target queues like any link, under its own host's rules. Raises `Refused` past the hop budget."""
    if target == origin.url:
        raise Refused(Fate.TOO_MANY_REDIRECTS, "it redirects to itself")
    if origin.hops >= MAX_HOPS:
        raise Refused(Fate.TOO_MANY_REDIRECTS, f"more than {MAX_HOPS} redirects in a row")
    row = linked(target, origin, origin.score, origin.stale)
    row.depth, row.hops, row.feed_of = origin.depth, origin.hops + 1, origin.feed_of
    return row


def tdmrep_for(blog_page: UrlRow) -> UrlRow:
    """It goes first, so that a budget does not end the crawl before the wish is known."""
    row = seed(origin_of(blog_page.url) + TDMREP_PATH)
    row.depth, row.parent_id = blog_page.depth + 1, blog_page.id
    return row


def is_tdmrep_request(row: UrlRow) -> bool:
    """Whether a page of the same host led to this tdmrep.json. No setting and no site's budget holds that back."""
    if not (row.url.endswith(TDMREP_PATH) and is_site_file(row.url) and row.parent_id is not None):
        return False
    ranges = (host_id_range(prefix + bare_host(row.url)) for prefix in ("", "www."))
    return any(lowest <= row.parent_id <= highest for lowest, highest in ranges)
