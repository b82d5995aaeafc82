"""A crawl's status in words: one line, the whole of it, and the close of a run."""

import shlex

from blogtrawl.crawler.actions.why import first_fates
from blogtrawl.crawler.base.fates import EXPLANATIONS
from blogtrawl.crawler.base.progress import ProgressView
from blogtrawl.crawler.base.quantities import counted, spell_size, spell_time
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.folder.status import Status, read_status
from blogtrawl.storage.export.summary import OPT_OUTS
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import Fate, OptOut
from blogtrawl.storage.rows import Trouble

EXAMPLES_SHOWN = 5
_ENDINGS = {
    None: "it was stopped without warning; nothing that it had committed is lost",
    "nothing-left": "nothing is left to fetch",
    "max-pages": "it reached --max-pages",
    "until-posts": "it reached --until-posts",
    "max-time": "it reached --max-time",
    "max-disk": "it reached --max-disk",
    "offline": "no host that had answered could be reached for an hour",
    "interrupted": "it was asked to stop",
}
_TROUBLES: dict[str, str] = {
    Trouble.FAILING: "is failing",
    Trouble.REFUSING: "refuses us",
    Trouble.ASKED_TO_WAIT: "asks us to wait",
    Trouble.CRAWL_DELAY: "is slow",
}


def progress_line(status: Status) -> str:
    parts = [
        counted(status.pages, "page"),
        f"{counted(status.posts, 'post')} from {counted(status.blogs, 'blog')}",
        f"{status.waiting:,} waiting",
        f"{status.pages_per_second:,.1f} pages/s",
    ]
    if status.seconds_left is not None:
        parts.append(f"about {spell_time(status.seconds_left)} left")
    return ", ".join(parts) + (f" ({status.activity})" if status.activity else "")


def progress_of(status: Status, settings: Settings) -> ProgressView:
    if settings.until_posts:
        done, goal, unit = status.usable_posts, settings.until_posts, "posts"
    elif settings.max_pages:
        done, goal, unit = status.pages, settings.max_pages, "pages"
    else:
        done, goal, unit = status.requests, status.requests + status.waiting, "requests known so far"
    live = [f"{headline(status)} Ctrl-C stops; nothing is lost.", *totals(status), f"{done:,} of {goal:,} {unit}"]
    return ProgressView(progress_line(status), done, goal, "\n".join(live))


def headline(status: Status) -> str:
    if status.state == "new":
        return "Not crawled yet."
    if status.state == "paused" and not status.activity:
        return f"Paused, as process {status.pid}."
    if status.state in ("running", "paused"):
        return f"Running as process {status.pid}{f', {status.activity}' if status.activity else ''}."
    if status.ending == "nothing-left" and status.waiting:
        cause = "hosts that fail or refuse us" if status.troubled_hosts else "the next run"
        return f"Finished: what is left waits for {cause}."
    return f"{status.state.capitalize()}: {_ENDINGS[status.ending]}."


def after_lifting_a_pause(folder: Folder) -> str:
    """A crawl also pauses itself, as for a low disk. A cluster shows the lifted pause for one step more."""
    status = read_status(folder)
    if status.state != "paused" or "by request" in (status.activity or ""):
        return "Going on."
    return f"The crawl cannot go on yet; {status.activity}."


def totals(status: Status) -> list[str]:
    disk = spell_size(status.disk_bytes)
    if status.projected_disk_bytes:
        disk += f", heading for about {spell_size(status.projected_disk_bytes)}"
    time_left = f"; about {spell_time(status.seconds_left)} left" if status.seconds_left is not None else ""
    blogs_left_out = f"; an export leaves out {counted(status.left_out_blogs, 'blog')}" if status.left_out_blogs else ""
    rows = {
        "Pages": f"{status.pages:,} from {counted(status.sites, 'site')}: "
        f"{status.blog_pages:,} blog, {status.non_blog_pages:,} non-blog",
        "Posts": f"{status.posts:,} from {counted(status.blogs, 'blog')}{blogs_left_out}",
        "Corpus": f"{counted(status.exported_pages, 'page')} and {counted(status.exported_posts, 'post')}; "
        f"an export leaves out {counted(status.left_out_pages, 'page')} and {counted(status.left_out_posts, 'post')}",
        "Requests": f"{status.requests:,} in {spell_time(status.seconds)} "
        f"({spell_size(status.bytes_received)}, {status.pages_per_second:,.1f} pages/s){time_left}",
        "Waiting": counted(status.waiting, "URL"),
        "Disk": disk,
    }
    return [f"  {name:<9} {value}" for name, value in rows.items()] + _opt_outs(status) + _troubles(status)


def _opt_outs(status: Status) -> list[str]:
    return [
        f"  {counted(count, 'post')} opted out by {OPT_OUTS[OptOut(signal)]}"
        for signal, count in status.opted_out_posts.items()
    ]


def _troubles(status: Status) -> list[str]:
    lines = []
    for host in status.troubled_hosts:
        aside = ", set aside" if host.set_aside else ""
        lines.append(
            f"  {host.host} {_TROUBLES[host.trouble]}{aside}, {counted(host.waiting, 'URL')} waiting: {host.problem}"
        )
    if more := status.troubled_host_count - len(lines):
        lines.append(f"  and {counted(more, 'more host')}; `blogtrawl why` tells of any URL's")
    return lines


def fate_table(status: Status) -> list[str]:
    rows = [f"  {count:>10,}  {fate:<18} {EXPLANATIONS[Fate(fate)]}" for fate, count in status.fates.items()]
    if status.bad_links:
        rows.append(f"  {status.bad_links:>10,}  {'(bad links)':<18} malformed, and so no URLs at all")
    return ["URLs by fate:", *rows] if rows else []


def closing_summary(folder: Folder, status: Status) -> list[str]:
    return [headline(status), *totals(status), *next_steps(folder, status)]


def next_steps(folder: Folder, status: Status) -> list[str]:
    path = shlex.quote(str(folder.path))
    lines = []
    if status.state == "interrupted":
        return [f"Go on with: blogtrawl resume {path}"]
    if not status.pages:
        return ["No page was stored:", *_why_nothing(folder), f"For any URL: blogtrawl why {path} URL"]
    if status.ending != "nothing-left" and status.waiting:
        lines.append(f"To go further: blogtrawl resume {path} --{status.ending} none")
    elif status.waiting:
        lines.append(f"To try those hosts again: blogtrawl resume {path}")
    return [*lines, f"Next: blogtrawl export {path} -o corpus.jsonl"]


def _why_nothing(folder: Folder) -> list[str]:
    rows = first_fates(folder, EXAMPLES_SHOWN)
    return [f"  {url}: {EXPLANATIONS[Fate(fate)]}{f' ({detail})' if detail else ''}" for url, fate, detail in rows]
