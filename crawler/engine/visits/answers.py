"""What the outcome of a request says of its host's health."""

from blogtrawl.crawler.analysis.messages import Analysis
from blogtrawl.crawler.frontier.hosts.health import HostAnswer, Sign
from blogtrawl.models.urls.sites import host_of, origin_of
from blogtrawl.storage.ids import name_id
from blogtrawl.storage.queries.frontier import PASSING_FATES
from blogtrawl.storage.records import Fate
from blogtrawl.storage.rows import TRIAL_SCORE, Again, Trouble, UrlRow

WALLS = (Fate.BOT_CHALLENGE, Fate.UNAVAILABLE)
PERMANENT_REDIRECTS = (301, 308)


def trouble_of(fate: Fate, status: int) -> Trouble:
    return Trouble.REFUSING if fate is Fate.BOT_CHALLENGE or status in (401, 403, 429) else Trouble.FAILING


def answer_of(row: UrlRow, analysis: Analysis, status: int, asked_at: float) -> HostAnswer:
    """`status` is 0 where no response came."""
    fate, detail = analysis.fate, analysis.detail or ""
    answer = HostAnswer(
        Sign.NOTHING, row.id, row.url, asked_at, fate, detail, trouble_of(fate, status), score=row.score
    )
    answer.is_second_look = row.again is Again.SECOND_LOOK
    answer.redirected_from = row.parent_id if row.hops else None
    is_way_in = row.depth == 0 or row.url == f"{origin_of(row.url)}/" or fate is Fate.UNAVAILABLE
    answer.is_way_in = is_way_in and 0 < status < 500 and status != 429  # the others have been tried again
    if fate in (Fate.STORED, Fate.NO_RESEMBLANCE):
        answer.sign, answer.echo = Sign.THIN if analysis.echo else Sign.PAGE, analysis.echo
        answer.is_post = bool(analysis.page and analysis.page.row.kind == "post") and not analysis.echo
        answer.is_dead_end = analysis.is_dead_end
        answer.may_be_canary = not analysis.echo or any(link.host_id == row.host_id for link in analysis.found)
    elif fate is Fate.REDIRECTED and not keeps_its_path(row.url, detail):
        answer.sign = Sign.NOTHING if status in PERMANENT_REDIRECTS else Sign.MISS
        answer.echo, answer.detail = name_id(detail.partition("?")[0]), f"a redirect to {detail[:200]}"
        answer.is_way_in &= host_of(detail) == host_of(row.url)
    elif row.score >= TRIAL_SCORE and fate in (Fate.NOT_FOUND, Fate.HTTP_ERROR) and status < 500:
        answer.trouble = Trouble.FAILING  # and no refusal of the crawl
    elif fate in PASSING_FATES and fate is not Fate.ROBOTS:
        answer.sign = Sign.WALL if fate in WALLS else Sign.MISS
    return answer


def keeps_its_path(url: str, target: str) -> bool:
    """Whether a redirect leads to the same page somewhere else: its name is still in the path."""
    path, target_path = (address.partition("?")[0].split("/", 3)[3].lower() for address in (url, target))
    name = path.rstrip("/").rpartition("/")[2].partition(".")[0]
    return name in target_path if name else not target_path
