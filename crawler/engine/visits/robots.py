"""A request for robots.txt, and what follows from it (RFC 9309, 2.3.1)."""

from blogtrawl.crawler.analysis.messages import Job
from blogtrawl.crawler.analysis.pool import AnalysisPool
from blogtrawl.crawler.base.clock import now
from blogtrawl.crawler.engine.visits.answers import WALLS, trouble_of
from blogtrawl.crawler.engine.visits.requesting import Outage, Requester
from blogtrawl.crawler.fetching import responses
from blogtrawl.crawler.fetching.chains import Chain
from blogtrawl.crawler.fetching.challenges import challenge_in
from blogtrawl.crawler.fetching.failures import Broken, Unreachable
from blogtrawl.crawler.frontier import candidates
from blogtrawl.crawler.frontier.frontier import Frontier
from blogtrawl.crawler.frontier.hosts.host import STRIKES_AWAITED, Host, RobotsFile, RobotsRequest
from blogtrawl.models.formats.robots import ROBOTS_PATH
from blogtrawl.models.screening.walls import has_challenge_mark
from blogtrawl.storage.records import Document, Fate, Refused
from blogtrawl.storage.rows import Trouble

ROBOTS_HOPS = 5  # RFC 9309, 2.3.1.2


class RobotsVisitor:
    def __init__(self, frontier: Frontier, requester: Requester, pool: AnalysisPool) -> None:
        self._frontier = frontier
        self._window = frontier.window
        self._requester = requester
        self._pool = pool

    async def find_route(self, host: Host) -> None:
        """A host with no route cannot serve the robots.txt of others either."""
        if failure := await self._requester.find_route(host):
            for request in host.robots_requests:
                self._end(request, None if request.owner is host else Broken(failure.fate, failure.detail))
            host.robots_requests.clear()

    async def fetch(self, host: Host, request: RobotsRequest) -> None:
        cookies = request.chain.headers_for(request.url) if request.chain else {}
        try:
            async with self._frontier.ownership.turn_at(request.url):
                response = await self._requester.get(host, request.url, cookies, responses.ROBOTS_LIMIT)
            await self._read(host, request, response)
        except Outage:
            host.robots_requests.append(request)
        except Refused as failure:
            if failure.fate is Fate.HTTP_ERROR:  # a redirect to nowhere: there is no robots.txt
                self._take(request, "")
            else:
                self._end(request, failure)

    async def _read(self, host: Host, request: RobotsRequest, response: Document) -> None:
        wall = challenge_in(response)
        if not wall and response.status in responses.REDIRECTS and request.hops < ROBOTS_HOPS:
            request.url, request.hops = responses.redirect_target(response), request.hops + 1
            request.chain = request.chain or Chain()
            request.chain.take_cookies(response)
            self._window.hand_over(request)
            return
        wall = wall or await self._wall_in(request.owner, response)
        if not wall and (text := responses.robots_text(response)) is not None:
            answer = Document(request.origin + ROBOTS_PATH, text.encode(), [], response.fetched_at, response.status)
            self._window.keep_wishes(answer)
            self._take(request, text)
            return
        failure = Broken(Fate.HTTP_ERROR, f"robots.txt answered {response.status}")
        if wall:
            failure = Broken(wall.fate, f"in the place of robots.txt: {wall.detail}")
        trouble, asked_pause = trouble_of(failure.fate, response.status), responses.retry_after(response)
        self._end(request, failure, trouble, asked_pause)
        if asked_pause and host is not request.owner:
            self._requester.strike(host, failure, trouble, asked_pause)

    async def _wall_in(self, owner: Host, response: Document) -> Refused | None:
        """A challenge or a notice of an outage says nothing of the rules. A plain 403 says there are none."""
        if response.status == 404 or responses.media_type_of(response) not in responses.PAGE_TYPES:
            return None
        copy = Document(response.url, response.body, response.headers)
        try:
            body = responses.decoded(copy, responses.ROBOTS_LIMIT).body
        except Refused:
            return None
        if has_challenge_mark(body):
            return Refused(Fate.BOT_CHALLENGE, "a bot challenge")
        if response.status >= 300 or b"<" not in body[:100]:
            return None
        page = Document(response.url, body, [("Content-Type", response.header("content-type"))])
        analysis = await self._pool.analyse(Job(candidates.seed(response.url), page, only_screen=True))
        owner.health.last_echo = analysis.echo  # a notice that we do not know gives itself away if a page repeats it
        return Refused(analysis.fate, analysis.detail or "") if analysis.fate in WALLS else None

    def _take(self, request: RobotsRequest, text: str) -> None:
        self._window.keep_robots(request.owner, request.origin, text)
        self._requester.pause(request.owner)  # its Crawl-delay counts from this response
        self._end(request, None)

    def _end(
        self,
        request: RobotsRequest,
        failure: Refused | None,
        trouble: Trouble = Trouble.FAILING,
        asked_pause: float = 0,
    ) -> None:
        owner = request.owner
        owner.awaits_robots = False
        # A host that answers by one scheme and goes on refusing the other has that port closed.
        is_closed = owner.strikes >= STRIKES_AWAITED and any(origin != request.origin for origin in owner.robots)
        if isinstance(failure, Broken) or (isinstance(failure, Unreachable) and not is_closed):
            self._requester.strike(owner, failure, trouble, asked_pause)
            if owner.urls:
                owner.urls.insert(0, owner.urls.pop())  # another of its URLs may use the other scheme
        elif failure:
            owner.robots[request.origin], owner.doubts_robots = RobotsFile(failure, now()), False
        self._window.touch(owner)
