"""The blog paper's half of `reproduce`: both its experiments on the packaged pages, beside its own figures."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from blogtrawl.crawler.actions.evaluation.resampling import curves_of, record_of, run_methods, show_summary
from blogtrawl.crawler.base.terminal import say, show, show_json, show_table
from blogtrawl.models.learning.experiment import draw_split, errors_removed
from blogtrawl.models.paper.experiment import predict_by_folds
from blogtrawl.models.paper.pages import KEPT_TERMS, PaperPage, labels_of, load_pages

PAPER = "Elgersma and de Rijke (2006)"
PAPER_PAGES = 201
PAPER_ACCURACY = {"Heuristic": "about 80", "ZeroR": "73", "SMO": "94.75"}
PAPER_SAYS_OF_LEARNERS = (
    'Of its other learners "most" topped 90%; on 700 more pages the best scored "in excess of 90%".'
)
PAPER_FINDINGS = {
    "bootstrapping": "declined slowly over 36 rounds; best at the start",
    "co-training": "above the start in some of 30 rounds; generally above bootstrapping",
}
DEVIATIONS = (
    "The paper's pages, from 2005, are not published. Ours are from 2006 to 2026 and model-labelled, and were not "
    "chosen for resembling blogs.",
    "Its attribute table is lost. Ten of our 15 attributes beside the 30 hosts are named in its text, one is the "
    "document-frequency profile of its section 5, and four are our guesses.",
    "Term lists and hosts are learned from the training pages of each fold or start. The paper took its lists from "
    "another set and its hosts from the whole collection.",
    f"The packaged pages keep only the {KEPT_TERMS} most widespread terms, so the term lists are chosen among those.",
    "The heuristic also knows the platforms and engines that came after the paper's.",
    "SMO is Weka's optimisation problem solved by liblinear, with a slightly penalised intercept.",
    "J48 splits by information gain, not gain ratio, and prunes as C4.5 does but without subtree raising.",
    "JRip tries at most 63 thresholds of an attribute, prices exceptions by Quinlan's plain formula, and judges a "
    "rule's variants against all the other rules.",
    "The paper's list of learners is lost, but for ZeroR, SMO, J48, JRip and nearest neighbour. We chose the rest.",
    "The paper had one sample and one start, and tested resampling on 101 pages. We give means, and test on a "
    "quarter of the sites, kept apart.",
    "Our unlabelled pages come mostly from 138 sites and fill fewer batches than the paper's 36 and 30 rounds.",
    "The folds grouped by site are our addition.",
)


def reproduce_blog_paper(as_json: bool, starts: int) -> None:
    pages = load_pages()
    if as_json:
        reported = {"accuracy": PAPER_ACCURACY, "learners": PAPER_SAYS_OF_LEARNERS, **PAPER_FINDINGS}
        show_json({"paper": PAPER, "reported": reported, "deviations": DEVIATIONS})
    else:
        show(f"{PAPER}: learning to recognize blogs\n")
    _classification([page for page in pages if page.is_blog is not None], as_json, starts)
    _resampling(pages, as_json, starts)
    if not as_json:
        show("\n- ".join(["Deviations:", *DEVIATIONS]) + "\n")


def _classification(labelled: Sequence[PaperPage], as_json: bool, samples: int) -> None:
    say("Cross-validating the learners.")
    random = np.random.default_rng(0)
    drawn = [[labelled[row] for row in random.permutation(len(labelled))[:PAPER_PAGES]] for _ in range(samples)]
    columns = {
        f"{PAPER_PAGES} pages": _mean_accuracy(drawn, by_site=False),
        f"{len(labelled):,} pages": _mean_accuracy([labelled], by_site=False),
        "grouped by site": _mean_accuracy([labelled], by_site=True),
    }
    learners = list(columns["grouped by site"])
    if as_json:
        for learner in learners:
            accuracies = {setting: round(column[learner], 4) for setting, column in columns.items()}
            show_json({"paper": PAPER, "learner": learner, "accuracy": accuracies})
        return
    show(f"Ten-fold accuracy in per cent. Ours on {PAPER_PAGES} pages is the mean of {samples} samples.")
    rows = [
        (learner, PAPER_ACCURACY.get(learner, "lost"), *(f"{100 * column[learner]:.1f}" for column in columns.values()))
        for learner in learners
    ]
    show_table(("learner", "the paper", *columns), rows)
    show(f"{PAPER_SAYS_OF_LEARNERS}\n")


def _mean_accuracy(samples: Sequence[Sequence[PaperPage]], by_site: bool) -> dict[str, float]:
    accuracies = defaultdict(list)
    for pages in samples:
        for learner, predicted in predict_by_folds(pages, by_site).items():
            accuracies[learner].append((predicted == labels_of(pages)).mean())
    return {learner: fmean(of_learner) for learner, of_learner in accuracies.items()}


def _resampling(pages: Sequence[PaperPage], as_json: bool, starts: int) -> None:
    splits = [draw_split(pages, seed) for seed in range(starts)]
    curves = curves_of(pages, splits, run_methods(pages, None, splits))
    if as_json:
        for method, points in curves.items():
            for point in points:
                show_json({"paper": PAPER} | record_of(method, point))
        return
    show(f"Resampling from 100 labels: the SVM on unseen sites, mean and standard deviation of {starts} starts.")
    show_summary(curves)
    for method, points in curves.items():
        better = sum(point.mean.accuracy > points[0].mean.accuracy for point in points)
        ending = "above" if errors_removed(points) > 0 else "not above"
        show(f"{method}\n  the paper: {PAPER_FINDINGS[method]}")
        show(f"  ours: above the start in {better} of {len(points) - 1} rounds; {ending} it at the end")
    show()
