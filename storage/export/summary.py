"""What an export wrote and what it left out."""

from collections import Counter

from msgspec import Struct

from blogtrawl.storage.export.filters import flag
from blogtrawl.storage.export.records import Unit
from blogtrawl.storage.records import OptOut

OPT_OUTS = {
    OptOut.DELETED: "deleting the page",
    OptOut.NOAI: "a noai mark",
    OptOut.TDM_RESERVATION: "a tdm-reservation mark",
    OptOut.CONTENT_SIGNAL: "a Content-Signal mark with ai-train=no",
    OptOut.CONTENT_USAGE: "a Content-Usage header with train-ai=n",
    OptOut.ROBOTS_DISALLOW: "a robots.txt that forbids the address to blogtrawl",
    OptOut.ROBOTS_AI_AGENTS: "a robots.txt that shuts out AI-training agents",
    OptOut.ROBOTS_CONTENT_SIGNAL: "a robots.txt with Content-Signal: ai-train=no",
    OptOut.ROBOTS_CONTENT_USAGE: "a robots.txt with Content-Usage: train-ai=n",
    OptOut.TDMREP: "a reservation in /.well-known/tdmrep.json",
    OptOut.ORIGINAL: "a wish on another site's post, of which this is a copy",
    OptOut.ARCHIVE_EXCLUSION: "an exclusion from the web archive",
}

# Reasons that are no filter of the user's.
_BY_DEFAULT = {
    "opted_out": "opted out by their authors (--include-opted-out keeps them)",
    "noindex": "marked noindex (--include-noindex keeps them)",
    "private": "seen only at an address with a seed's secret token (--include-private keeps them)",
    "dedupe": "copies of another site's text (by --dedupe)",
    "other_split": "copies of a text that is in another split",
    "shows_withheld": "show the text of a post that is left out",
    "teaser": "seen only as teasers (--include-teasers keeps them)",
    "locked": "behind a password on their own page",
    "empty": "have no text (--min-length 0 keeps them)",
    "undated": "have no date, which --max-per-year needs",
    "not_blog": "listed by a blog, but labelled non-blog (--include-listed keeps all but those that you labelled)",
}
_CHOSEN_BY = {"links": "pages", "citations": "entries"}


class Summary(Struct):
    output: str
    format: str
    unit: Unit
    records: int  # those written
    left_out: dict[str, int]  # by the first reason that applied; links count by page, and citations by entry
    changes: dict[str, int] | None = None  # since an earlier export: added, changed, deleted and unchanged
    opt_outs: dict[str, int] = {}  # the records under "opted_out", by the first signal that applied
    missing_comments: int = 0  # in an export of comments, those that its entries claim and the crawl lacks

    def lines(self) -> list[str]:
        if self.changes is None:
            lines = [f"Wrote {self.records:,} {_noun(self.unit, self.records)} to {self.output}."]
        else:
            detail = ", ".join(f"{count:,} {change}" for change, count in self.changes.items())
            lines = [f"Wrote the changes to {self.output}. Of the {self.unit}: {detail}."]
        if self.left_out:
            lines.append(f"{_CHOSEN_BY.get(self.unit, self.unit).capitalize()} left out:")
            lines += [f"{count:>10,}  {reason}" for reason, count in explain(self.left_out, self.opt_outs)]
        elif self.unit == "comments" and not self.records and self.changes is None:
            lines.append("If an earlier release made the crawl, `blogtrawl reread DIR` finds the comments in it.")
        if self.missing_comments:
            lines.append(
                f"The posts claim {self.missing_comments:,} more than the crawl holds. Comments that a script brings "
                "cannot be had. If the crawl ran with --entries-only, `blogtrawl resume DIR --no-entries-only` fetches "
                "the others."
            )
        return lines


def explain(left_out: dict[str, int], opt_outs: dict[str, int]) -> list[tuple[str, int]]:
    """Each reason in words with its count. The opt-outs' total is followed by each signal's share."""
    rows = []
    for reason, count in left_out.items():
        rows.append((_BY_DEFAULT.get(reason) or f"by {flag(reason)}", count))
        if reason == "opted_out":
            rows += [(f"of these, by {OPT_OUTS[OptOut(signal)]}", share) for signal, share in opt_outs.items()]
    return rows


def group_opt_outs(by_reason: dict[str, int]) -> tuple[dict[str, int], dict[str, int]]:
    """The counts with all signals summed as "opted_out", the largest first, and the signals' own."""
    opt_outs = {reason: count for reason, count in by_reason.items() if reason in OPT_OUTS}
    left_out = Counter({reason: count for reason, count in by_reason.items() if reason not in OPT_OUTS})
    left_out += Counter(opted_out=sum(opt_outs.values()))
    return dict(left_out.most_common()), opt_outs


def _noun(unit: Unit, count: int) -> str:
    if count != 1:
        return unit
    return "entry" if unit == "entries" else unit.removesuffix("s")
