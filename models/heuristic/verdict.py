"""From a sign of a blog and the page's dated entries to a verdict."""

from blogtrawl.models.heuristic.rules import first_sign
from blogtrawl.models.reading.records import Reading
from blogtrawl.storage.records import Kind, Verdict


def detect(reading: Reading) -> Verdict:
    """A page is a blog's if it bears a sign of one and pairs a date with an entry."""
    sign = first_sign(reading)
    if sign is None:
        return Verdict("non-blog", None, "no sign of a blog", promising=False)
    name, found = sign
    kind = _dated_kind(reading)
    if kind is None:
        return Verdict("non-blog", None, f"{name}: {found}, but no dated entry", promising=True, matched=name)
    return Verdict("blog", kind, f"{name}: {found}", promising=True, matched=name)


def _dated_kind(reading: Reading) -> Kind | None:
    content = reading.content
    if any(entry.published for entry in content.listed):
        return "index"
    return "post" if content.published and content.text else None
