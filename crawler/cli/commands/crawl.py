"""`crawl` and `resume`."""

import argparse
import os
from pathlib import Path

from blogtrawl.crawler.base import settings
from blogtrawl.crawler.cli.commands import Subparsers, add_command
from blogtrawl.crawler.folder.opening import open_folder
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import UserError

_SEED_KEYS = ("seeds", "urls")


def add_parsers(subparsers: Subparsers) -> None:
    crawl = add_command(
        subparsers,
        "crawl",
        _crawl,
        "crawl from seeds into a folder; the same command again resumes",
        "blogtrawl crawl corpus --seeds blogs.txt --max-pages 10000 --contact you@example.org",
    )
    resume = add_command(
        subparsers,
        "resume",
        _resume,
        "go on with a crawl, under its own settings or changed ones",
        "blogtrawl resume corpus --max-pages 50000",
    )
    for parser in (crawl, resume):
        add_seed_arguments(parser)
        parser.add_argument("--config", metavar="FILE", type=Path, help="a TOML file of these options")
        _add_settings(parser)
        parser.add_argument("--page-model", metavar="FILE", type=Path, help="label pages with this model")
        parser.add_argument("--link-model", metavar="FILE", type=Path, help="score links with this model")
        parser.add_argument("--ray", metavar="ADDRESS", help="run on this Ray cluster; `local` starts one here")
        parser.add_argument("--shards", metavar="N", help="with --ray: divide the sites among N shards")


def add_seed_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="the crawl's folder")
    parser.add_argument("urls", metavar="URL", nargs="*", help="a seed: a page, a feed or a sitemap")
    parser.add_argument(
        "--seeds",
        metavar="FILE",
        action="append",
        default=[],
        help="a list, a spreadsheet's CSV or an OPML file of seeds; a URL fetches it, and - is standard input",
    )


def _add_settings(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("settings", "The folder keeps them. The value `none` restores a default.")
    for name, option in settings.OPTIONS.items():
        flag = f"--{name.replace('_', '-')}"
        if option.read is settings.switch:
            group.add_argument(flag, action=argparse.BooleanOptionalAction, help=option.help)
        else:
            repeats = option.read in (settings.patterns, settings.languages)
            group.add_argument(flag, action="append" if repeats else "store", metavar=option.metavar, help=option.help)


def _crawl(arguments: argparse.Namespace) -> int:
    from blogtrawl.crawler.actions.crawling import ModelRole, prepare_crawl
    from blogtrawl.crawler.cli.foreground import crawl_in_foreground

    if "://" in arguments.folder:
        raise UserError(f"The first argument names the crawl's folder: blogtrawl crawl DIR {arguments.folder}")
    options = _read_config(arguments) if arguments.config else {}
    options |= {name: _given(value) for name in settings.OPTIONS if (value := getattr(arguments, name)) is not None}
    folder = Folder(arguments.folder)
    models: dict[ModelRole, Path | None] = {"page_model": arguments.page_model, "link_model": arguments.link_model}
    start = prepare_crawl(folder, arguments.urls, arguments.seeds, options, models, arguments.ray, arguments.shards)
    if start is None:
        raise UserError(f"A new crawl needs seeds: blogtrawl crawl {folder.path} URL, or --seeds FILE.")
    return crawl_in_foreground(start, options)


def _resume(arguments: argparse.Namespace) -> int:
    open_folder(arguments.folder)
    return _crawl(arguments)


def _given(value: object) -> object:
    return None if value == ["none"] else value


def _read_config(arguments: argparse.Namespace) -> dict[str, object]:
    """The file's settings. Its `urls` and `seeds` join those of the command line."""
    options = {}
    for key, value in settings.read_settings_file(arguments.config).items():
        if settings.plain_name(key) not in _SEED_KEYS:
            options[key] = value
            continue
        for item in map(str, value if isinstance(value, list) else [value]):
            is_address = "://" in item
            names_a_list = settings.plain_name(key) == "seeds" and not isinstance(value, list)
            file = arguments.config.parent / os.path.expanduser(item)  # noqa: PTH111 - pathlib's raises for ~unknown
            if not is_address and (names_a_list or file.is_file()):
                arguments.seeds.append(str(file))
            else:
                (arguments.seeds if names_a_list else arguments.urls).append(item)
    try:
        settings.Settings().changed(options)
    except UserError as error:
        raise UserError(f"In {arguments.config}: {error}") from None
    return options
