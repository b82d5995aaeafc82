"""Working out which format is meant, and refusing an export that could not be what the user wants."""

from contextlib import ExitStack, closing
from difflib import get_close_matches
from pathlib import Path

from blogtrawl.storage.export.destination import is_stream
from blogtrawl.storage.export.filters import Filters
from blogtrawl.storage.export.formats import FORMATS, format_of
from blogtrawl.storage.export.records import Unit
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.sites import knows_site, site_names
from blogtrawl.storage.records import UserError


def choose_format(path: Path | None, given: str | None) -> str:
    """`path` is None for an open stream."""
    is_streamed = path is None or is_stream(path)
    if given is not None:
        if given not in FORMATS:
            raise UserError(f"{given!r} is not a format. Choose from: {', '.join(FORMATS)}.")
        if is_streamed and FORMATS[given].is_folder:
            raise UserError(f"--format {given} writes a folder, which cannot be streamed. Name one: -o corpus")
        return given
    if named := path and format_of(path):
        return named
    if path is None or is_streamed:
        return "jsonl"
    if not path.suffix:
        return "dataset"
    extensions = ", ".join(f".{name}" for name, each in FORMATS.items() if not each.is_folder)
    raise UserError(
        f"No format ends in {path.suffix}. End the name in one of {extensions}; "
        "or ask for a folder with --format dataset or --format text."
    )


def check_request(format: str, unit: Unit, filters: Filters, since: list[Path]) -> None:
    if unit not in FORMATS[format].units:
        raise UserError(f"The format {format} holds {' or '.join(FORMATS[format].units)}. Leave out --unit {unit}.")
    if since and not FORMATS[format].holds_changes:
        raise UserError(f"The format {format} cannot hold changes. With --since, write .jsonl, .csv or .parquet.")
    if filters.text != "plain" and FORMATS[format].markup:
        raise UserError(f"The format {format} marks up texts in its own way. Leave out --text {filters.text}.")
    if filters.mask and format.startswith("warc"):
        raise UserError("A WARC holds the responses as they arrived, so --mask cannot apply. Choose another format.")


def check_target(path: Path, folders: list[Folder], since: list[Path]) -> None:
    target = path.resolve()
    if any(target.is_relative_to(earlier.resolve()) for earlier in since):
        raise UserError(f"{path} would change the export that --since names, which a replay needs. Choose a new name.")
    for folder in folders:
        own = (folder.crawl_file, folder.control_file, folder.settings_file, folder.models)
        if any(target.is_relative_to(file.resolve()) for file in own):
            raise UserError(f"{path} is part of the crawl itself. Choose another name.")


def check_sites(folders: list[Folder], sites: tuple[str, ...]) -> None:
    """A misspelt site would give an export that only looks whole."""
    with ExitStack() as stack:
        readers = [stack.enter_context(closing(folder.read())) for folder in folders if sites]
        unknown = [site for site in sites if not any(knows_site(stored, site) for stored in readers)]
        if not unknown:
            return
        names = {name for stored in readers for name in site_names(stored)}
    near = get_close_matches(unknown[0], names, cutoff=0.7) or sorted(name for name in names if unknown[0] in name)[:3]
    advice = f"Did you mean {' or '.join(near)}?" if near else "An export with --unit blogs lists the blogs."
    others = f" Also unknown: {', '.join(unknown[1:10])}." if unknown[1:] else ""
    raise UserError(f"--site {unknown[0]}: the crawl holds no page of that site. {advice}{others}")
