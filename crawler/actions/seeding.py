"""Seeds as users give them: typed, or listed in a file, at a URL or on standard input."""

import logging
import sys
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from blogtrawl.crawler.actions.inputs.addresses import has_credentials
from blogtrawl.crawler.actions.inputs.seeds import parse_seeds, seed_url
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.base.text import MAX_INPUT_BYTES, read_input
from blogtrawl.models.urls.sites import site_of
from blogtrawl.storage.blocks import is_blocked, read_blocks
from blogtrawl.storage.commands import AddSeeds
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import Document, UserError

PROBLEMS_SHOWN = 20

log = logging.getLogger(__name__)


def gather_seeds(typed: Sequence[str], lists: Sequence[str], settings: Settings) -> list[AddSeeds]:
    """Raises `UserError` for a typed seed that is no address. A list's bad lines are reported and passed over."""
    commands = [AddSeeds([_typed(text) for text in typed])] if typed else []
    for name in lists:
        is_remote = name.lower().startswith(("http://", "https://"))
        if is_remote:
            source = seed_url(name)
            data = _download(source, settings)
        else:
            source = "standard input" if name == "-" else name
            data = _read(name)
        seeds = parse_seeds(data, source)
        report_problems(source, seeds.problems)
        if not seeds.urls:
            raise UserError(f"{source} holds no web address. List one a line, such as https://example.org/.")
        commands.append(AddSeeds(seeds.urls, typed=not is_remote))
    return commands


def pasted_seeds(folder: Folder, text: str) -> tuple[AddSeeds, list[str]]:
    """Also what is wrong with all that was passed over."""
    urls, problems = parse_seeds(text.encode(), "the list")
    if not urls:
        advice = "The list holds no web address. Write one a line, such as https://example.org/."
        raise UserError("\n".join([advice, *_abridged(problems)]))
    (seeds,), blocked = without_blocked(folder, [AddSeeds(urls)])
    if not seeds.urls:
        raise UserError("\n".join(["No seed was added.", *_abridged(blocked + problems)]))
    return seeds, _abridged(blocked + problems)


def without_blocked(folder: Folder, seeds: Sequence[AddSeeds]) -> tuple[list[AddSeeds], list[str]]:
    """The seeds that the crawl would take, and a line for each site whose seeds it would not."""
    with closing(folder.read()) as stored:
        blocks = read_blocks(stored)
    sites = {url: site_of(url) for each in seeds for url in each.urls} if blocks else {}
    barred = {url: site for url, site in sites.items() if is_blocked(site, blocks)}
    kept = [replace(each, urls=[url for url in each.urls if url not in barred]) for each in seeds]
    return kept, [f"{site} is blocked: unblock it, then add it again" for site in dict.fromkeys(barred.values())]


def report_problems(source: str, problems: Sequence[str]) -> None:
    for problem in _abridged(problems):
        log.warning(f"{source}: {problem}")


def _abridged(problems: Sequence[str]) -> list[str]:
    rest = len(problems) - PROBLEMS_SHOWN
    return [*problems[:PROBLEMS_SHOWN], f"and {rest:,} more such lines"] if rest > 0 else list(problems)


def _typed(text: str) -> str:
    if "://" not in text and Path(text[:200]).is_file():
        raise UserError(f"{text} is a file. To read seeds from it, write: --seeds {text}")
    url = seed_url(text)
    if has_credentials(text):
        log.warning(f"The user name and password in the seed {url} are not used or stored.")
    return url


def _read(name: str) -> bytes:
    return sys.stdin.buffer.read(MAX_INPUT_BYTES + 1) if name == "-" else read_input(Path(name))


def _download(url: str, settings: Settings) -> bytes:
    from blogtrawl.crawler.fetching.responses import LISTING_LIMIT
    from blogtrawl.crawler.fetching.single import fetch_documents

    result = next(fetch_documents([url], settings, LISTING_LIMIT))
    if not isinstance(result, Document):
        raise UserError(f"The seed list {url} cannot be fetched: {result[1].detail}. Save it, and pass the file.")
    time.sleep(settings.delay)  # the list's host may be among the seeds
    return result.body
