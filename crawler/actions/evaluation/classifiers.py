"""`evaluate classifiers`: the paper's table of learners."""

from contextlib import closing

from blogtrawl.crawler.actions.evaluation.pages import labelled_ids, read_with_progress
from blogtrawl.crawler.base.terminal import say, show, show_json, show_table
from blogtrawl.crawler.workers.pages.stored import Rereader
from blogtrawl.models.paper.experiment import FOLDS, LearnerResult, cross_validate, rules_of
from blogtrawl.models.paper.scores import Scores
from blogtrawl.storage.folder import Folder

SCORE_NAMES = [name.replace("non_", "non-").replace("_", " ") for name in Scores._fields]
_SPLITS = {"site": "grouped by site", "page": "ungrouped, as in the paper"}


def evaluate_classifiers(folder: Folder, as_json: bool) -> None:
    with closing(folder.read()) as stored:
        ids = labelled_ids(folder, stored, least_pages=2 * FOLDS, least_sites=FOLDS)
        pages = [page.for_paper() for page in read_with_progress(Rereader(stored), ids)]
    blogs, sites = sum(bool(page.is_blog) for page in pages), len({page.site for page in pages})
    for split, description in _SPLITS.items():
        say(f"Cross-validating, {description}.")
        results = cross_validate(pages, by_site=split == "site")
        if as_json:
            for result in results:
                show_json({"split": split, "pages": len(pages)} | _record(result))
        else:
            show(f"{len(pages):,} pages ({blogs:,} of blogs) from {sites:,} sites; {FOLDS} folds, {description}")
            show_table(("learner", *SCORE_NAMES), map(_row, results))
            show()
    if not as_json:
        show("Per cent, with 95% confidence intervals from resampling whole sites.\n")
        show("\n  ".join(["JRip's rules, from all the pages:", *rules_of(pages)]))


def rounded(scores: Scores) -> dict[str, float]:
    return {name: round(value, 4) for name, value in scores._asdict().items()}


def _record(result: LearnerResult) -> dict[str, object]:
    low, high = rounded(result.low), rounded(result.high)
    return {
        "learner": result.learner,
        **rounded(result.scores),
        "intervals": {name: [low[name], high[name]] for name in low},
    }


def _row(result: LearnerResult) -> list[str]:
    limits = zip(result.scores, result.low, result.high, strict=True)
    return [result.learner, *(f"{100 * value:.1f} ({100 * low:.1f}-{100 * high:.1f})" for value, low, high in limits)]
