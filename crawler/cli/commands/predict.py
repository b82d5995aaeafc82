"""`predict`: what is expected behind a link."""

import argparse

from blogtrawl.crawler.base.exits import FINISHED
from blogtrawl.crawler.base.terminal import say, show, show_json
from blogtrawl.crawler.cli.commands import Subparsers, add_command
from blogtrawl.crawler.folder.opening import open_folder


def add_parsers(subparsers: Subparsers) -> None:
    parser = add_command(
        subparsers,
        "predict",
        run,
        "print the words expected behind a link, and its chance of being a blog post",
        'blogtrawl predict my-crawl "Baking rye bread" --url https://example.org/2024/05/rye',
    )
    parser.add_argument("folder", metavar="DIR", help="the crawl to learn from")
    parser.add_argument("text", metavar="LINK_TEXT", nargs="+", help="the text of the link")
    parser.add_argument("--url", help="the address that it leads to")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(arguments: argparse.Namespace) -> int:
    from blogtrawl.crawler.actions.predicting import caveats, load_predictor, typed_link

    folder = open_folder(arguments.folder)
    typed = typed_link(" ".join(arguments.text), arguments.url)
    predictor = load_predictor(folder)
    (prediction,) = predictor.predict([typed])
    for caveat in caveats(predictor, prediction):
        say(caveat)
    if arguments.json:
        link = {"text": typed.link.anchor, "url": typed.link.url or None}
        show_json(link | prediction._asdict() | {"post_chance": round(prediction.post_chance, 4)})
    else:
        if prediction.knows_enough:
            show(f"Expected words: {', '.join(prediction.words)}")
        show(f"Chance of a blog post: {prediction.post_chance:.0%}")
    return FINISHED
