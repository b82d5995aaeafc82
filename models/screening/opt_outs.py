"""The one rule for opt-outs. It looks only at the latest that is known, never at the order in which that arrived.

A page has opted out if any of these refuses, whatever the others permit: its own marks, the front page above it, its
host's robots.txt or tdmrep.json, a copy of it under another address, or another part of its post. To delete a page is
to refuse too.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from blogtrawl.models.formats.path_patterns import path_of
from blogtrawl.models.formats.robots import ROBOTS_PATH, read_preferences, spell_preferences
from blogtrawl.models.formats.tdmrep import TDMREP_PATH, TdmRep
from blogtrawl.models.screening.site_files import RobotsWishes, bare_host, is_site_file, parse_robots, parse_tdmrep
from blogtrawl.models.urls.normalise import fold
from blogtrawl.models.urls.sites import origin_of, platform_of, scope_of, site_of
from blogtrawl.storage.records import REFUSALS, OptOut, PageMarks, Ruling, SiteFile, Wishes

# A site that has moved to https or to www is no longer asked under its old spelling. What was seen there yields to
# what is seen this much later under the new one. Within one visit, each spelling speaks for itself.
OUTDATED_SECONDS = 12 * 3600

# Content-Usage's names for training, from the IETF's drafts. A wider use decides where no narrower one is named.
_TRAINING_USES = ("train-genai", "train-ai")
_WIDER_USES = ("ai", "tdm", "bots", "all")


class Fronts(NamedTuple):
    """What a site's front pages ask for the pages beneath them, by the names that `_reach_of` gives."""

    opt_outs: dict[str, OptOut]
    noindex: list[str]


class _Files(NamedTuple):
    access: RobotsWishes  # what may be fetched
    robots: RobotsWishes  # what it may be used for
    tdmrep: TdmRep
    excluded: set[str]  # folded addresses


class OptOutRule:
    def __init__(self, files_of: Callable[[str], Sequence[SiteFile]]) -> None:
        """`files_of` gives the files that are known of a bare host, in any order."""
        self._files_of = files_of
        self._files_at = lru_cache(maxsize=256)(self._choose_files)

    def on_pages(self, pages: Sequence[PageMarks]) -> list[Ruling]:
        """For pages of one site. With each must come its other spellings and copies, and what `fronts_of` needs."""
        marks, fronts = _latest_marks(pages), fronts_of(pages)
        rulings = [self._on_page(page, marks[page.url], fronts) for page in pages]
        of_copies = {
            page.duplicate_of: ruling.opt_out
            for page, ruling in sorted(zip(pages, rulings, strict=True), key=lambda pair: pair[0].url)
            if ruling.opt_out in REFUSALS
        }
        for ruling in rulings:
            ruling.opt_out = ruling.opt_out or of_copies.get(ruling.id)
        _share_among_parts(pages, rulings)
        return rulings

    def on_entry(self, url: str, site: str) -> OptOut | None:
        """For an entry that a page of the site lists. What a blogger writes about another site's page is their own."""
        opt_out = self._by_files(url.partition("#")[0])
        return opt_out if opt_out and site_of(url) == site else None

    def _on_page(self, page: PageMarks, marks: PageMarks, fronts: Fronts) -> Ruling:
        above = [*_fronts_above(page.url), site_of(page.url)] if fronts.opt_outs or fronts.noindex else []
        by_front = next(filter(None, map(fronts.opt_outs.get, above)), None)
        signals = self._files_at(origin_of(page.url)).robots.content_signal(page.url)
        if marks.content_signal:
            signals = spell_preferences(read_preferences(f"{signals or ''}, {marks.content_signal}"))
        return Ruling(
            id=page.id,
            opt_out=OptOut.DELETED if page.gone else opt_out_by(marks) or by_front or self._by_files(page.url),
            hidden=marks.noindex or any(front in fronts.noindex for front in above),
            signals=signals,
        )

    def _by_files(self, url: str) -> OptOut | None:
        access, robots, tdmrep, excluded = self._files_at(origin_of(url))
        if excluded and fold(url) in excluded:
            return OptOut.ARCHIVE_EXCLUSION
        if not access.allows(url):
            return OptOut.ROBOTS_DISALLOW
        if robots.bars_training(url):
            return OptOut.ROBOTS_AI_AGENTS
        if _signal_refuses(robots.signals.at(url)):
            return OptOut.ROBOTS_CONTENT_SIGNAL
        if _usage_refuses(robots.usage.at(url)):
            return OptOut.ROBOTS_CONTENT_USAGE
        return OptOut.TDMREP if tdmrep.reserves(url) else None

    def _choose_files(self, origin: str) -> _Files:
        known = sorted(self._files_of(bare_host(origin)), key=lambda file: (file.fetched_at, file.body))
        own_robots, robots = _texts(known, origin, ROBOTS_PATH)
        _, tdmrep = _texts(known, origin, TDMREP_PATH)
        excluded = {fold(file.url) for file in known if not is_site_file(file.url)}
        return _Files(parse_robots(own_robots), parse_robots(robots), parse_tdmrep(tdmrep), excluded)


def is_front_page(url: str, is_index: bool) -> bool:
    """A host's front page, a blog's on a shared host, or an index page such as /blog/."""
    _, *folders = _fronts_above(url)
    return is_home(url) or (is_index and fold(url) in folders)


def is_home(url: str) -> bool:
    root, *folders = _fronts_above(url)
    return fold(url) == root or (fold(url) in folders and "/" in scope_of(url))


def fronts_of(pages: Sequence[PageMarks]) -> Fronts:
    """From the site's marked front pages in all their spellings, and its newest post.

    Many blogs mark only their index pages noindex. So that mark speaks for the site only if the newest post has it too.
    """
    marks = _latest_marks(pages)
    fronts = [marks[url] for url in sorted({page.url for page in pages if page.is_front})]
    newest = max(((page.posted_on, page.url) for page in pages if page.posted_on), default=None)
    hides_posts = newest is not None and marks[newest[1]].noindex
    return Fronts(
        opt_outs={_reach_of(front.url): opt_out for front in fronts if (opt_out := opt_out_by(front))},
        noindex=[_reach_of(front.url) for front in fronts if hides_posts and front.noindex and is_home(front.url)],
    )


def _share_among_parts(pages: Sequence[PageMarks], rulings: list[Ruling]) -> None:
    """Many sites mark the later pages of any list noindex, so that mark passes only among the parts of a dated post."""
    posts = defaultdict(list)
    for page, ruling in zip(pages, rulings, strict=True):
        if page.joined_to is not None:
            posts[page.joined_to].append((page, ruling))
    for parts in posts.values():
        opt_out = min((ruling.opt_out for _, ruling in parts if ruling.opt_out), default=None)
        hidden = any(ruling.hidden for _, ruling in parts) and any(page.posted_on for page, _ in parts)
        for _, ruling in parts:
            ruling.opt_out, ruling.hidden = ruling.opt_out or opt_out, ruling.hidden or hidden


def _reach_of(front: str) -> str:
    """The front page of a blog on a platform speaks for all the blog's addresses. Any other, for what lies under it."""
    is_blogs_home = platform_of(front) and fold(front).rstrip("/") == fold(f"https://{scope_of(front)}/").rstrip("/")
    return site_of(front) if is_blogs_home else fold(front)


def opt_out_by(marks: PageMarks | Wishes) -> OptOut | None:
    if marks.noai:
        return OptOut.NOAI
    if marks.tdm_reserved:
        return OptOut.TDM_RESERVATION
    if marks.content_signal and _signal_refuses(read_preferences(marks.content_signal)):
        return OptOut.CONTENT_SIGNAL
    if marks.content_usage and _usage_refuses(read_preferences(marks.content_usage)):
        return OptOut.CONTENT_USAGE
    return None


def _signal_refuses(answers: dict[str, str]) -> bool:
    return answers.get("ai-train", "").startswith("n")


def _usage_refuses(answers: dict[str, str]) -> bool:
    of_training = [answers[use] for use in _TRAINING_USES if use in answers]
    of_wider_uses = [answers[use] for use in _WIDER_USES if use in answers]
    return any(answer.startswith("n") for answer in of_training or of_wider_uses[:1])


def _latest_marks(pages: Iterable[PageMarks]) -> dict[str, PageMarks]:
    """For each URL, the state whose marks count."""
    by_address: dict[str, dict[str, PageMarks]] = defaultdict(dict)
    for page in sorted(pages, key=lambda page: (page.checked_at, opt_out_by(page) or "", page.noindex)):
        by_address[bare_host(page.url) + path_of(page.url)][page.url] = page
    latest = {}
    for spellings in by_address.values():
        newest = max(spellings.values(), key=lambda page: page.checked_at)
        for url, page in spellings.items():
            latest[url] = newest if newest.checked_at > page.checked_at + OUTDATED_SECONDS else page
    return latest


def _texts(oldest_first: Sequence[SiteFile], origin: str, path: str) -> tuple[str, str]:
    """The origin's own file, and the one in force. Another spelling's stands in where there is none."""
    own = other = None
    for file in oldest_first:
        if file.url == origin + path:
            own = file
        elif file.url.endswith(path):
            other = file
    if own is None or other is None:
        text = only.body if (only := own or other) else ""
        return text, text
    is_outdated = other.body and other.fetched_at > own.fetched_at + OUTDATED_SECONDS
    return own.body, other.body if is_outdated else own.body


def _fronts_above(url: str) -> list[str]:
    """The folded addresses of the host's front page and, if there is one, of the first folder of the path."""
    _, _, host, folder, *_ = fold(url).partition("?")[0].split("/")
    return [f"https://{host}/", f"https://{host}/{folder}"] if folder else [f"https://{host}/"]
