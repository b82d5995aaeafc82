"""What goes into an export: one description for the command line, the Python API and the dashboard."""

import datetime
import re
import unicodedata
from collections.abc import Mapping
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

import msgspec
from msgspec import Meta, Struct

from blogtrawl.storage.export.records import LabelSource, TextForm, Unit
from blogtrawl.storage.records import AuthorType, Kind, UserError

Count = Annotated[int, Meta(ge=0, le=2**53)]
Probability = Annotated[float, Meta(ge=0, le=1)]


class Filters(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The defaults give all but teasers and the pages whose authors asked to be left out."""

    label: Annotated[Literal["blog", "non-blog", "all"], "only pages with this label"] = "all"
    kind: Annotated[Kind | None, "only posts or only index pages, or the entries read from them"] = None
    author_type: Annotated[AuthorType | None, "only personal blogs, or only those of organisations"] = None
    min_confidence: Annotated[
        Probability | None, "the least probability of the label, 0 to 1; a user's has 1, the heuristic's has none"
    ] = None
    label_source: Annotated[tuple[LabelSource, ...], "only labels from these sources"] = ()
    lang: Annotated[tuple[str, ...], "only these languages, such as en,de"] = ()
    published_from: Annotated[str | None, "published in or after this year, month or day, such as 2020-03"] = None
    published_to: Annotated[str | None, "published in or before this year, month or day"] = None
    site: Annotated[tuple[str, ...], "only these sites, by name or by any of their addresses"] = ()
    not_site: Annotated[tuple[str, ...], "leave these sites out"] = ()
    tag: Annotated[tuple[str, ...], "only posts with one of these tags or categories"] = ()
    not_tag: Annotated[tuple[str, ...], "leave out the posts with any of these tags"] = ()
    licence: Annotated[tuple[str, ...], "only these licences, such as CC-BY,CC0; open means all without NC or ND"] = ()
    min_length: Annotated[Count | None, "the least length of the text, in characters"] = None
    max_length: Annotated[Count | None, "the greatest length of the text, in characters"] = None
    max_per_site: Annotated[Count | None, "a repeatable sample of at most this many from each site"] = None
    max_per_author: Annotated[Count | None, "a repeatable sample of at most this many by each author"] = None
    max_per_year: Annotated[Count | None, "a repeatable sample of at most this many from each year"] = None
    balanced: Annotated[bool, "as many blog as non-blog pages, by sampling the larger class"] = False
    dedupe: Annotated[bool, "of a text that several sites have, only the likeliest original"] = False
    no_spam: Annotated[bool, "leave out what the model takes for spam"] = False
    no_seeds: Annotated[bool, "leave out the sites that were seeds"] = False
    licensed: Annotated[bool, "only pages that carry a Creative Commons mark"] = False
    include_teasers: Annotated[bool, "keep entries of which only the start was seen"] = False
    include_listed: Annotated[bool, "keep entries that a blog lists, though their page was judged non-blog"] = False
    include_noindex: Annotated[bool, "keep pages marked noindex"] = False
    include_opted_out: Annotated[bool, "keep what authors refuse to AI training or text mining"] = False
    include_private: Annotated[bool, "keep what only a seed's secret token opens; the token is never shown"] = False
    mask: Annotated[bool, "replace e-mail addresses and phone numbers with [email] and [phone]"] = False
    real_names: Annotated[bool, "give commenters' names and home pages, and not pseudonyms"] = False
    no_predictions: Annotated[bool, "leave out what is predicted behind links, which is far quicker"] = False
    text: Annotated[TextForm, "write texts as plain text, or as Markdown with their structure"] = "plain"


class Option(NamedTuple):
    """One field of `Filters`, as a form or a command line offers it."""

    name: str
    description: str
    shape: Literal["flag", "number", "text", "list"]
    choices: tuple[str, ...]
    type: Any


def _describe(name: str, annotation: Any) -> Option:
    declared, description = get_args(annotation)
    inner = declared if get_origin(declared) in (None, Literal) else get_args(declared)[0]
    choices = get_args(inner) if get_origin(inner) is Literal else ()
    if declared is bool:
        return Option(name, description, "flag", choices, declared)
    if get_origin(declared) is tuple:
        return Option(name, description, "list", choices, declared)
    return Option(name, description, "number" if inner in (Count, Probability) else "text", choices, declared)


OPTIONS = {name: _describe(name, annotation) for name, annotation in Filters.__annotations__.items()}

_DATE = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?", re.ASCII)
_LICENCE = re.compile(r"(CC0|CC-PDM|CC-BY(?:-NC)?(?:-ND|-SA)?)(-\d\.\d(?:-[A-Z]{2,3})?)?")
_OPEN_LICENCES = ("CC-BY", "CC-BY-SA", "CC0", "CC-PDM")
_SAMPLES = ("max_per_site", "max_per_author", "max_per_year")
_SPELLINGS = {"organization": "organisation", "nonblog": "non-blog", "non_blog": "non-blog"}


def flag(name: str) -> str:
    """A field's name as the command line spells it."""
    return "--" + name.replace("_", "-")


def tag_key(tag: str) -> str:
    """Blogs spell one tag as "Open Source", "open-source" and "#open_source"."""
    return " ".join(re.split(r"[-_,;\s]+", unicodedata.normalize("NFKC", tag).casefold().lstrip("#"))).strip()


def parse_filters(given: Mapping[str, object]) -> Filters:
    """Filters from values as people type them. A list may be text with commas; None and "" mean "not given"."""
    values = {}
    for name, value in given.items():
        if name not in OPTIONS:
            raise UserError(f"{name!r} is not a filter. The filters are: {', '.join(OPTIONS)}.")
        if value is not None and value != "":
            values[name] = _parse_value(OPTIONS[name], value)
    filters = Filters(**values)
    _check_ranges(filters)
    return filters


def check_fit(filters: Filters, unit: Unit) -> None:
    """Refuse a filter that could only give nothing, or would silently do nothing, for this unit."""
    if filters.balanced and filters.label != "all":
        raise UserError(f"--balanced needs both labels. Leave out --label {filters.label}.")
    if unit not in ("pages", "links") and (filters.balanced or filters.label == "non-blog"):
        option = "--balanced" if filters.balanced else "--label non-blog"
        raise UserError(f"{option} does not apply to {unit}, which all come from blog pages. Use --unit pages.")
    if filters.include_listed and unit in ("pages", "links"):
        raise UserError(f"--include-listed keeps entries, and does not apply to {unit}. Use --unit entries.")
    if filters.real_names and unit in ("pages", "entries", "blogs", "links"):
        raise UserError(f"--real-names concerns commenters, and does not apply to {unit}. Use --unit comments.")
    if filters.no_predictions and unit != "links":
        raise UserError(f"--no-predictions does not apply to {unit}, which have none. Use --unit links.")
    for name in _SAMPLES if unit == "blogs" else ():
        if getattr(filters, name) is not None:
            raise UserError(f"{flag(name)} does not apply to blogs: each site is one record. Leave it out.")


def _parse_value(option: Option, value: Any) -> Any:
    if option.name in ("published_from", "published_to"):
        return _parse_date(option.name, str(value))
    tidy = value
    if option.shape == "list":
        parts = value if isinstance(value, list | tuple | set | frozenset) else [value]
        tidy = [word for part in parts for word in _items(option, str(part))]
        if not tidy and any(str(part).strip() for part in parts):  # it would keep everything
            raise UserError(f"{flag(option.name)} cannot be {value!r}. Give at least one name, or leave it out.")
    elif isinstance(value, str):
        tidy = _tidy(option, value.strip())
    try:
        return msgspec.convert(tidy, option.type, strict=False)
    except msgspec.ValidationError:
        wanted = f"one of {', '.join(option.choices)}" if option.choices else _expected(option)
        raise UserError(f"{flag(option.name)} cannot be {value!r}. Give {wanted}.") from None


def _items(option: Option, text: str) -> list[str]:
    """Only tags and licences have spaces in their names."""
    if option.name not in ("tag", "not_tag", "licence"):
        return [_tidy(option, word) for word in re.findall(r"[^,;\s]+", text)]
    names = [name.strip() for name in re.split("[,;]", text) if name.strip()]
    return [each for name in names for each in _licences(name)] if option.name == "licence" else names


def _licences(name: str) -> tuple[str, ...]:
    if name.lower() == "open":
        return _OPEN_LICENCES
    spelled = re.sub(r"^(?=BY|PDM)", "CC-", re.sub(r"[-_\s]+", "-", name.upper())).replace("CC-0", "CC0")
    if not _LICENCE.fullmatch(spelled):
        raise UserError(f"--licence cannot be {name!r}. Give open, or names such as CC-BY,CC-BY-SA-4.0,CC0.")
    return (spelled,)


def _expected(option: Option) -> str:
    if option.shape == "flag":
        return "true or false"
    return "a number from 0 to 1, such as 0.9" if Probability in get_args(option.type) else "a whole number, 0 or more"


def _tidy(option: Option, word: str) -> str:
    if option.choices:
        return _SPELLINGS.get(word.lower(), word.lower())
    if option.name == "lang":
        code = re.split("[-_]", word.lower())[0]
        if not re.fullmatch("[a-z]{2}", code):
            raise UserError(f"--lang cannot be {word!r}. Give two-letter codes, such as en,de.")
        return code
    return word


def _parse_date(name: str, text: str) -> str:
    """A year, month or day as the start of an ISO 8601 date."""
    try:
        match = _DATE.fullmatch(text.strip())
        year, month, day = match.groups() if match else ()
        date = datetime.date(int(year), int(month or 1), int(day or 1))
    except ValueError:
        raise UserError(f"{flag(name)} cannot be {text!r}. Put the year first: 2020, 2020-03 or 2020-03-31.") from None
    parts_given = 1 + bool(month) + bool(day)
    return "-".join(date.isoformat().split("-")[:parts_given])


def _check_ranges(filters: Filters) -> None:
    first, last = filters.published_from, filters.published_to
    if first and last and first[: len(last)] > last:
        raise UserError(f"--published-from {first} is after --published-to {last}. Swap them.")
    if filters.max_length is not None and (filters.min_length or 0) > filters.max_length:
        raise UserError(f"--min-length {filters.min_length} is above --max-length {filters.max_length}. Swap them.")
