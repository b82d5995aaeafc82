"""The filters as SQL. Each expression gives the name of the first reason to leave a row out, or NULL."""

import json

from msgspec.structs import asdict

from blogtrawl.storage.export.filters import Filters

SPAM_THRESHOLD = 0.5

_CONFIDENCE = "iif(label_source = 'user', 1, iif(label = 'blog', score, 1 - score))"

# What a row must satisfy when the filter is set. A value that is unknown satisfies nothing.
_OF_SITE = {
    "site": "site IN (SELECT value FROM json_each(:site))",
    "not_site": "site NOT IN (SELECT value FROM json_each(:not_site))",
    "no_seeds": "site_id NOT IN (SELECT site_id FROM seeded)",
}
_OF_PAGE = _OF_SITE | {
    "label": "label = :label",
    "kind": "kind = :kind",
    "author_type": "author_type = :author_type",
    "min_confidence": f"{_CONFIDENCE} >= :min_confidence",
    "label_source": "label_source IN (SELECT value FROM json_each(:label_source))",
    "no_spam": f"coalesce(spam, 0) < {SPAM_THRESHOLD}",
    "licensed": "licence NOT NULL",
    # CC-BY stands for all its versions but not for CC-BY-NC, and CC-BY-3.0 for all its countries.
    "licence": """EXISTS (SELECT 1 FROM json_each(:licence) WHERE licence = value
        OR licence GLOB value || iif(value GLOB '*.*', '-*', '-[0-9]*'))""",
}
_OF_TEXT = {
    "lang": "{row}.lang IN (SELECT value FROM json_each(:lang))",
    "published_from": "{row}.published >= :published_from",
    "published_to": "substr({row}.published, 1, length(:published_to)) <= :published_to",
    "min_length": "{row}.length >= :min_length",
    "max_length": "{row}.length <= :max_length",
}

OF_OTHER_SITE = f"coalesce(filtered, '') IN {tuple(_OF_SITE)}"  # of a row of `pages`


def parameters(filters: Filters) -> dict[str, object]:
    """The values that the expressions name."""
    return {name: json.dumps(value) if isinstance(value, tuple) else value for name, value in asdict(filters).items()}


def against_wishes(filters: Filters) -> str:
    """The schema's `withheld`, less what the filters let in. An opt-out's reason is its signal."""
    reason = "iif(hidden, 'noindex', NULL)" if filters.include_opted_out else "withheld"
    return f"nullif({reason}, 'noindex')" if filters.include_noindex else reason


def against_page(filters: Filters) -> str:
    return _first_failed(_in_use(_OF_PAGE, filters))


def against_text(filters: Filters, row: str, needs_text: bool = False) -> str:
    """`row` names a table of pages or of the entries that they list."""
    tests = {"empty": "{row}.length > 0"} if needs_text else {}
    return _first_failed(tests | _in_use(_OF_TEXT, filters)).format(row=row)


def _in_use(tests: dict[str, str], filters: Filters) -> dict[str, str]:
    unset = Filters()
    return {name: test for name, test in tests.items() if getattr(filters, name) != getattr(unset, name)}


def _first_failed(tests: dict[str, str]) -> str:
    branches = " ".join(f"WHEN ({test}) IS NOT TRUE THEN '{name}'" for name, test in tests.items())
    return f"CASE {branches} END" if tests else "NULL"
