"""A redirect's target queues like a link. What its chain carries waits for it here, in memory only."""

from ada_url import join_url
from yarl import URL

from blogtrawl.crawler.analysis.messages import Analysis
from blogtrawl.crawler.engine.outcomes import Outcome
from blogtrawl.crawler.engine.visits.answers import PERMANENT_REDIRECTS, keeps_its_path
from blogtrawl.crawler.fetching import responses
from blogtrawl.crawler.fetching.chains import Chain
from blogtrawl.crawler.frontier import candidates
from blogtrawl.crawler.frontier.bounds import Bounds
from blogtrawl.crawler.frontier.hosts.host import Host
from blogtrawl.models.screening.site_files import is_site_file
from blogtrawl.models.urls.sites import origin_of
from blogtrawl.storage.records import Document, Fate, Refused
from blogtrawl.storage.rows import UrlRow

CHAINS_KEPT = 2000
TURNS_ON_THE_SPOT = 2  # redirects of a URL to itself


class Redirects:
    def __init__(self, bounds: Bounds) -> None:
        self._bounds = bounds
        self._chains: dict[int, Chain] = {}  # by the id of the URL that comes next

    def chain_to(self, row: UrlRow) -> Chain | None:
        return self._chains.pop(row.id, None)

    def follow(self, host: Host, outcome: Outcome, response: Document) -> Analysis:
        """Raises `Refused` for a redirect that leads nowhere."""
        row, url = outcome.url, responses.redirect_target(response)
        outcome.chain = chain = outcome.chain or Chain()
        chain.take_cookies(response)
        if url == row.url or is_site_file(row.url):  # such a file speaks for the address that was asked for
            return self._ask_again(row, chain, response)
        target = candidates.redirected(url, row)
        is_move = response.status in PERMANENT_REDIRECTS or keeps_its_path(row.url, url)
        if not (is_move or target.depth) and self._bounds.is_out_of_scope(url):
            target.depth = 1  # a seed that is sent to a login or to its hoster's notice has not moved there
        if chain.has_cookies:
            chain.address = None
            self._keep(target, chain)
            if not is_move:
                target.score, host.awaits_redirect = 1.0, True
        return Analysis(Fate.REDIRECTED, url, found=[target])

    def _ask_again(self, row: UrlRow, chain: Chain, response: Document) -> Analysis:
        """With the cookie that it has set, or under the spelling that it names, such as one with a session id."""
        address = URL(join_url(row.url, responses.location_of(response)), encoded=True)
        chain.address = str(address.with_user(None).with_fragment(None))
        is_same_request = chain.address == row.url and not chain.has_cookies
        if is_same_request or origin_of(chain.address) != origin_of(row.url) or row.attempts >= TURNS_ON_THE_SPOT:
            raise Refused(Fate.TOO_MANY_REDIRECTS, "it redirects to itself")
        row.attempts += 1
        self._keep(row, chain)
        return Analysis(Fate.WAITING)

    def _keep(self, row: UrlRow, chain: Chain) -> None:
        self._chains[row.id] = chain
        if len(self._chains) > CHAINS_KEPT:
            del self._chains[next(iter(self._chains))]
