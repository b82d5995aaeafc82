"""Telling a host's trouble from its dead links.

A miss, such as a 404, a redirect to a notice or an error page, settles its URL only provisionally. A run of misses
that is too long for this host leads to a probe: a request for a canary, which is a page that the host gave before.
If that fails too the host is down, and the run's URLs wait until it is back. A run that ends by itself may have been a
short outage, so one or two of its URLs get a second look, and if that brings a page the whole run is asked for again.

Checks cost requests. A host has an allowance of them, which pages raise and dead links lower. Once that is spent, only
a run that is far longer than any before it is checked: dead links come in bursts, so their mere share says little.
"""

from enum import Enum, auto

from msgspec import Struct

from blogtrawl.storage.records import Fate
from blogtrawl.storage.rows import Trouble

FIRST_ALLOWANCE = 4.0  # requests
ALLOWANCE_PER_PAGE = 0.25
ALLOWANCE_PER_MISS = -1.0  # each but the first of a run
LEAST_ALLOWANCE = -10.0
FEWEST_BEFORE_PROBE = 3
RECORD_FACTOR = 4  # by which a run must beat the longest, or itself at its last good probe
MOST_SUSPECTS = 2
PROBES_IN_A_ROW = 3  # while a host is down; then a waiting URL has a turn, as the canaries may be gone for good
ECHOES_KEPT = DETOURS_KEPT = 8
PAGES_OF_MARGIN = 3  # a doubt reaches back past so many pages, since trouble often comes and goes
SEED_PAUSES = (2.0, 8.0)


class Sign(Enum):
    """What an answer says of its host."""

    PAGE = auto()
    THIN = auto()  # a page with so little on it that it may be a notice that we do not know
    MISS = auto()
    WALL = auto()  # a miss that speaks of the whole host: a challenge or a notice of an outage
    NOTHING = auto()  # such as a file or an ordinary redirect


class HostAnswer(Struct):
    sign: Sign
    url_id: int
    url: str
    asked_at: float
    fate: Fate
    detail: str = ""
    trouble: Trouble = Trouble.FAILING  # the host's, if it is to blame
    echo: int = 0  # equal for like thin pages and for redirects to one place; otherwise 0
    score: float = 0.0
    is_post: bool = False
    redirected_from: int | None = None
    is_dead_end: bool = False  # a page with no link to its own host
    may_be_canary: bool = False  # a full page, or a thin one that leads on
    came_by_chain: bool = False  # with cookies or a session id, which a probe has not
    is_way_in: bool = False  # such as a seed or a front page, without which the host may give nothing
    is_second_look: bool = False


class Canary(Struct, array_like=True):
    url: str
    echo: int
    is_post: bool


class Suspect(Struct, array_like=True):
    url_id: int
    score: float
    echo: int


class HostHealth(Struct, omit_defaults=True):
    canaries: list[Canary] = []  # the next to be asked for comes first
    allowance: float = FIRST_ALLOWANCE
    longest_run: int = 0  # of those that were taken for dead links
    page_times: list[float] = []  # of the last few
    last_echo: int = 0
    last_was_thin: bool = False
    pages_lead_on: bool = False  # the last full page was no dead end
    detours: list[int] = []  # the last URLs that redirected to some other page

    # The present run.
    misses: int = 0
    vouched: int = 0  # its length at the last good probe
    suspects: list[Suspect] = []  # its likeliest pages
    missed_seed: bool = False
    is_down: bool = False
    failed_probes: int = 0

    # The last run that was given a second look.
    doubted_since: float | None = None
    looks_under_way: int = 0
    look_missed_at: float = -1.0
    doubted_echoes: list[int] = []  # a thin page that says the same again was no outage
    before_doubt: tuple[float, int] = (FIRST_ALLOWANCE, 0)  # the allowance and the longest run
    seed_looks: int = 0

    # What is to be done, before any other request.
    needs_probe: bool = False
    second_looks: list[int] = []
    reopen_since: float | None = None
    is_new_doubt: bool = False  # one that counts against its URLs' allowance
    stand_in: int = 0  # the echo of what was served in a canary's place

    @property
    def wants_reopening(self) -> bool:
        return bool(self.second_looks) or self.reopen_since is not None

    def has_chores(self, is_drained: bool) -> bool:
        """Whether the host must stay in memory until `note_reopened` or `note_drained` has been called."""
        has_open_run = bool(self.is_down or self.misses) if self.canaries else self._owes_seed_look
        return self.wants_reopening or (is_drained and has_open_run)

    @property
    def patience(self) -> int:
        """The length of a run that calls for a probe."""
        record = RECORD_FACTOR * max(self.vouched, self.longest_run)
        return max(FEWEST_BEFORE_PROBE, self.longest_run + 1 if self.allowance >= 1 and not self.vouched else record)

    def note(self, answer: HostAnswer) -> bool:
        """Take in an answer, in the order of the requests. Returns whether it shows the host to be at fault."""
        sign = self._sign_in_context(answer)
        if answer.fate is Fate.REDIRECTED and answer.echo:
            self.detours = [answer.url_id, *self.detours][:DETOURS_KEPT]
        if answer.fate is Fate.NOT_FOUND:  # a post that was deleted would fail every probe
            self.canaries = [each for each in self.canaries if each.url != answer.url] or self.canaries
        if answer.is_second_look:
            self.looks_under_way = max(0, self.looks_under_way - 1)
            self.look_missed_at = self.look_missed_at if sign is Sign.PAGE else answer.asked_at
        if sign is Sign.PAGE:
            self._take_page(answer)
        elif self.is_down:
            self.needs_probe = True
            return sign in (Sign.MISS, Sign.WALL)
        elif sign in (Sign.MISS, Sign.WALL):
            self._take_miss(answer)
            return sign is Sign.WALL and not self.canaries
        elif sign is Sign.THIN and not self.canaries:
            self._adopt(answer)
        return False

    def note_probe(self, answer: HostAnswer) -> bool:
        """The same for a canary's answer."""
        if answer.sign is Sign.NOTHING and not answer.echo:  # it has moved
            self.drop_canary()
            return False
        self.canaries.append(canary := self.canaries.pop(0))
        self.needs_probe = False
        is_as_before = answer.echo == canary.echo or bool(canary.echo and answer.echo != self.last_echo)
        if not (answer.sign is Sign.PAGE or (answer.sign is Sign.THIN and is_as_before)):
            self.is_new_doubt, self.is_down, self.stand_in = not self.is_down, True, answer.echo
            self.failed_probes += 1
            self.needs_probe = self.failed_probes % PROBES_IN_A_ROW != 0
            return True
        if self.is_down:
            self._recover()
        else:
            self.allowance -= 1
        self.vouched = self.misses
        return False

    def drop_canary(self) -> None:
        del self.canaries[0]
        self.needs_probe = False
        self.is_down &= bool(self.canaries)

    def note_drained(self) -> float:
        """Nothing else will show how the run ends. Returns a pause to keep before the next request."""
        if self.canaries and (self.is_down or self.misses > self.vouched):
            self.needs_probe = True
        elif self.canaries:
            self._end_run()
        elif self._owes_seed_look:  # the trouble may have begun before we came
            self.missed_seed, self.misses = False, 0
            self.seed_looks += 1
            self.doubt_run()
            return SEED_PAUSES[self.seed_looks - 1]
        return 0.0

    def doubt_run(self) -> None:
        self._reopen(self._margin())

    def note_reopened(self) -> None:
        self.second_looks, self.reopen_since, self.is_new_doubt = [], None, False

    @property
    def _owes_seed_look(self) -> bool:
        return self.missed_seed and self.seed_looks < len(SEED_PAUSES)

    def _sign_in_context(self, answer: HostAnswer) -> Sign:
        """The same thin page or the same redirect twice is a miss, and so is a dead end among linked pages.

        Two different thin pages are as good as a page.
        """
        is_repeat = answer.echo and answer.echo == self.last_echo
        follows_thin = self.last_was_thin
        self.last_echo = answer.echo or self.last_echo
        self.last_was_thin = answer.sign is Sign.THIN and not is_repeat
        is_odd = answer.sign is Sign.THIN and answer.is_dead_end and self.pages_lead_on
        if answer.sign is Sign.PAGE:
            self.pages_lead_on = not answer.is_dead_end
        if (is_repeat or is_odd) and answer.sign is not Sign.WALL:
            return Sign.MISS
        return Sign.PAGE if self.last_was_thin and follows_thin and not self.is_down else answer.sign

    def _take_page(self, answer: HostAnswer) -> None:
        if self.is_down:
            self._recover()
        elif answer.is_second_look and self.doubted_since is not None and answer.echo not in self.doubted_echoes:
            self._reopen(self.doubted_since)
            self.is_new_doubt, self.doubted_since = True, None
            self.allowance, self.longest_run = self.before_doubt
        self._end_run()
        self.allowance += ALLOWANCE_PER_PAGE
        self.page_times = [*self.page_times, answer.asked_at][-PAGES_OF_MARGIN - 1 :]
        self._adopt(answer)

    def _take_miss(self, answer: HostAnswer) -> None:
        if answer.is_second_look and not self.misses:
            return  # right after a page, so it is a dead link
        self.misses += 1
        self.missed_seed |= answer.is_way_in and not answer.may_be_canary
        if not answer.is_second_look:
            # Where a redirect has led to a miss, it is the redirect that may be false.
            url_id = answer.redirected_from if answer.redirected_from in self.detours else None
            suspect = Suspect(url_id or answer.url_id, answer.score, answer.echo)
            others = [each for each in self.suspects if each.url_id != suspect.url_id]
            self.suspects = sorted([suspect, *others], key=lambda each: -each.score)
            del self.suspects[MOST_SUSPECTS:]
        is_first_wall = answer.sign is Sign.WALL and not self.vouched
        self.needs_probe = bool(self.canaries) and (is_first_wall or self.misses >= self.patience)

    def _end_run(self) -> None:
        if not self.misses:
            return
        affordable = max(int(self.allowance), self.misses >= RECORD_FACTOR * self.longest_run)
        if looks := self.suspects[:affordable]:
            self.second_looks += [look.url_id for look in looks]
            echoes = [look.echo for look in looks if look.echo]
            self.doubted_echoes = list(dict.fromkeys(echoes + self.doubted_echoes))[:ECHOES_KEPT]
            self.doubted_since, self.before_doubt = self._margin(), (self.allowance, self.longest_run)
            self.looks_under_way = len(looks)
        self.allowance = max(LEAST_ALLOWANCE, self.allowance - len(looks) + ALLOWANCE_PER_MISS * (self.misses - 1))
        self.longest_run = max(self.longest_run, self.misses)
        self._forget_run()

    def _recover(self) -> None:
        self.is_down, self.failed_probes = False, 0
        self.doubt_run()
        self._forget_run()

    def _forget_run(self) -> None:
        self.misses = self.vouched = 0
        self.suspects, self.missed_seed, self.needs_probe = [], False, False

    def _adopt(self, answer: HostAnswer) -> None:
        """Keep two canaries. Posts are best: a front page may come from a cache while all else fails."""
        self.missed_seed &= not answer.may_be_canary
        if answer.may_be_canary and not answer.came_by_chain:
            others = [canary for canary in self.canaries if canary.url != answer.url]
            ranked = sorted([Canary(answer.url, answer.echo, answer.is_post), *reversed(others)], key=_demerit)
            self.canaries = [canary for canary in ranked[:2] if _demerit(canary) == _demerit(ranked[0])]

    def _reopen(self, since: float) -> None:
        self.reopen_since = since if self.reopen_since is None else min(since, self.reopen_since)

    def _margin(self) -> float:
        """Where a doubt begins. It takes in the last doubt, if the trouble may have spoiled that one's second look."""
        margin = min(self.page_times) if len(self.page_times) > PAGES_OF_MARGIN else 0.0
        if self.doubted_since is not None and (self.looks_under_way or self.look_missed_at > self._last_page_at):
            return min(margin, self.doubted_since)
        return margin

    @property
    def _last_page_at(self) -> float:
        return max(self.page_times, default=0.0)


def _demerit(canary: Canary) -> tuple[bool, bool]:
    return not canary.is_post, bool(canary.echo)
