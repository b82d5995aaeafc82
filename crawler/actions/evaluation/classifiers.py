"""`evaluate classifiers`: the paper's table of learners."""

from contextlib import closing

from blogtrawl.crawler.actions.evaluation.model import show_model_beside_learners
from blogtrawl.crawler.actions.evaluation.pages import labelled_ids, read_both_ways
from blogtrawl.crawler.actions.evaluation.tables import SCORE_NAMES, record_of, row_of
from blogtrawl.crawler.base.terminal import say, show, show_json, show_table
from blogtrawl.models.paper.experiment import FOLDS, cross_validate, rules_of
from blogtrawl.storage.folder import Folder

_SPLITS = {"site": "grouped by site", "page": "ungrouped, as in the paper"}


def evaluate_classifiers(folder: Folder, as_json: bool) -> None:
    with closing(folder.read()) as stored:
        ids = labelled_ids(folder, stored, least_pages=2 * FOLDS, least_sites=FOLDS)
    pages, _ = read_both_ways(folder, ids)
    blogs, sites = sum(bool(page.is_blog) for page in pages), len({page.site for page in pages})
    for split, description in _SPLITS.items():
        say(f"Cross-validating, {description}.")
        results = cross_validate(pages, by_site=split == "site")
        if as_json:
            for result in results:
                show_json({"split": split, "pages": len(pages)} | record_of(result))
        else:
            show(f"{len(pages):,} pages ({blogs:,} of blogs) from {sites:,} sites; {FOLDS} folds, {description}")
            show_table(("learner", *SCORE_NAMES), map(row_of, results))
            show()
    if not as_json:
        show_model_beside_learners(folder)
        show("Per cent, with 95% confidence intervals from resampling whole sites.\n")
        show("\n  ".join(["JRip's rules, from all the pages:", *rules_of(pages)]))
