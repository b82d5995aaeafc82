"""What an export wrote and what it left out."""

from msgspec import Struct

from blogtrawl.storage.export.filters import flag
from blogtrawl.storage.export.records import Unit

# Reasons that are no filter of the user's.
_BY_DEFAULT = {
    "opted_out": "opted out by noai, TDM reservation or Content-Signal (--include-opted-out keeps them)",
    "noindex": "marked noindex (--include-noindex keeps them)",
    "private": "seen only at an address with a seed's secret token (--include-private keeps them)",
    "teaser": "seen only as teasers (--include-teasers keeps them)",
    "empty": "have no text (--min-length 0 keeps them)",
    "not_blog": "listed by a blog, but their own page is labelled non-blog",
}


class Summary(Struct):
    output: str
    format: str
    unit: Unit
    records: int  # those written
    left_out: dict[str, int]  # by the first reason that applied; for links, it counts the pages that they stand on
    changes: dict[str, int] | None = None  # since an earlier export: added, changed, deleted and unchanged

    def lines(self) -> list[str]:
        if self.changes is None:
            lines = [f"Wrote {self.records:,} {_noun(self.unit, self.records)} to {self.output}."]
        else:
            detail = ", ".join(f"{count:,} {change}" for change, count in self.changes.items())
            lines = [f"Wrote the changes to {self.output}. Of the {self.unit}: {detail}."]
        if self.left_out:
            lines.append(f"{'Pages' if self.unit == 'links' else self.unit.capitalize()} left out:")
            lines += [f"{count:>10,}  {explain_reason(reason)}" for reason, count in self.left_out.items()]
        return lines


def explain_reason(reason: str) -> str:
    return _BY_DEFAULT.get(reason) or f"by {flag(reason)}"


def _noun(unit: Unit, count: int) -> str:
    return unit if count != 1 else "entry" if unit == "entries" else unit.removesuffix("s")
