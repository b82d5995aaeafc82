"""`evaluate` and `reproduce`."""

import argparse
from pathlib import Path

from blogtrawl.crawler.base.exits import FINISHED
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.crawler.cli.commands import Subparsers, add_command
from blogtrawl.crawler.folder.opening import open_folder
from blogtrawl.storage.records import UserError

STARTS = 10
MOST_STARTS = 100
CHART = "resampling.svg"


def add_parsers(subparsers: Subparsers) -> None:
    evaluate = add_command(
        subparsers,
        "evaluate",
        _evaluate,
        "score a folder's model, or run one of the papers' experiments on its pages",
        "blogtrawl evaluate classifiers corpus",
    )
    evaluate.add_argument(
        "experiment",
        choices=("classifiers", "resampling", "links", "model"),
        help="the paper's learners on the labelled pages; learning from unlabelled pages; predicting a link's target; "
        "or the model that labels the corpus, against your labels",
    )
    evaluate.add_argument("folder", metavar="DIR", help="the crawl's folder")
    evaluate.add_argument("--chart", metavar="FILE", type=Path, help=f"resampling: an SVG file (DIR/{CHART})")
    evaluate.add_argument("--lang", metavar="CODE", help="links: only those between pages in this language")
    reproduce = add_command(
        subparsers, "reproduce", _reproduce, "run both papers' experiments on packaged data", "blogtrawl reproduce"
    )
    for parser in (evaluate, reproduce):
        parser.add_argument("--starts", metavar="N", type=int, help=f"resampling: how many random starts ({STARTS})")
        parser.add_argument("--json", action="store_true", help="print JSON")


def _evaluate(arguments: argparse.Namespace) -> int:
    for option, experiment in (("chart", "resampling"), ("starts", "resampling"), ("lang", "links")):
        if getattr(arguments, option) is not None and arguments.experiment != experiment:
            raise UserError(f"--{option} belongs to `evaluate {experiment}`. Leave it out.")
    folder = open_folder(arguments.folder)
    if arguments.experiment == "classifiers":
        from blogtrawl.crawler.actions.evaluation.classifiers import evaluate_classifiers

        evaluate_classifiers(folder, arguments.json)
    elif arguments.experiment == "model":
        from blogtrawl.crawler.actions.evaluation.model import evaluate_model

        evaluate_model(folder, arguments.json)
    elif arguments.experiment == "resampling":
        from blogtrawl.crawler.actions.evaluation.resampling import evaluate_resampling

        evaluate_resampling(folder, arguments.json, _starts(arguments), arguments.chart or folder.path / CHART)
    else:
        from blogtrawl.crawler.actions.evaluation.links import report_evaluation

        report_evaluation(folder, arguments.json, _language(arguments))
    return FINISHED


def _reproduce(arguments: argparse.Namespace) -> int:
    from blogtrawl.crawler.actions.evaluation.links import report_reproduction
    from blogtrawl.crawler.actions.evaluation.reproduction import reproduce_blog_paper

    reproduce_blog_paper(arguments.json, _starts(arguments))
    report_reproduction(arguments.json)
    return FINISHED


def _starts(arguments: argparse.Namespace) -> int:
    starts: int = STARTS if arguments.starts is None else arguments.starts
    if not 1 <= starts <= MOST_STARTS:
        raise UserError(f"--starts cannot be {starts}. Give a number from 1 to {MOST_STARTS}.")
    return starts


def _language(arguments: argparse.Namespace) -> str | None:
    codes = Settings().changed({"lang": arguments.lang}).lang
    if len(codes) > 1:
        raise UserError(f"--lang cannot be {arguments.lang!r} here. Give one language, such as en.")
    return codes[0] if codes else None
