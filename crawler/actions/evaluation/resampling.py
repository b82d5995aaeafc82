"""`evaluate resampling`: the paper's two methods and ours, round by round."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path

from blogtrawl.crawler.actions.evaluation.curves import check_chart_path, draw_curves
from blogtrawl.crawler.actions.evaluation.pages import labelled_ids, read_both_ways, unlabelled_ids
from blogtrawl.crawler.actions.evaluation.tables import SCORE_NAMES, rounded
from blogtrawl.crawler.base.terminal import say, show, show_json, show_table
from blogtrawl.models.learning import agreement, experiment
from blogtrawl.models.learning.experiment import CurvePoint, RoundOutcome, Split
from blogtrawl.models.learning.sizes import BATCH, DEFAULT_METHOD, PAPER_METHODS, START
from blogtrawl.models.paper.pages import PaperPage, labels_of
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import UserError

MOST_BATCHES = 133  # as many as the paper had
LEAST_SITES = 20

Curves = Mapping[str, list[CurvePoint]]


def evaluate_resampling(folder: Folder, as_json: bool, starts: int, chart: Path) -> None:
    check_chart_path(chart)
    pages, ours = read_both_ways(folder, _page_ids(folder))
    splits = [experiment.draw_split(pages, seed) for seed in range(starts)]
    if not all(len(split.start) == START and split.batches for split in splits):
        raise UserError(
            f"With a quarter of its sites kept for testing, {folder.path} has no {START} labelled pages to start from, "
            f"or no other page to learn from. Label pages of more sites: blogtrawl label {folder.path} TABLE"
        )
    curves = curves_of(pages, splits, run_methods(pages, ours, splits))
    for method, points in curves.items():
        if as_json:
            for point in points:
                show_json(record_of(method, point))
        else:
            _show_rounds(method, points)
    if not as_json:
        show(f"Per cent on unseen sites: the mean and the standard deviation of {starts} starts from {START} labels.\n")
        show_summary(curves)
    draw_curves(curves, chart)
    say(f"The curves are in {chart}")


def _page_ids(folder: Folder) -> list[int]:
    with closing(folder.read()) as stored:
        ids = labelled_ids(folder, stored, least_pages=2 * START, least_sites=LEAST_SITES)
        return ids + unlabelled_ids(stored, MOST_BATCHES * BATCH - len(ids))


def run_methods(
    pages: Sequence[PaperPage], ours: Sequence[agreement.Page] | None, splits: Sequence[Split]
) -> dict[str, list[list[RoundOutcome]]]:
    """Each method's run from each start. Without `ours`, only the paper's methods."""
    runs: dict[str, list[list[RoundOutcome]]] = {}
    for number, split in enumerate(splits, 1):
        say(f"Start {number} of {len(splits)}: {len(split.batches)} rounds, {len(split.test):,} test pages")
        for method in PAPER_METHODS:
            runs.setdefault(method, []).append(experiment.run_paper_method(method, pages, split))
        if ours:
            runs.setdefault(DEFAULT_METHOD, []).append(experiment.run_our_method(pages, ours, split))
    return runs


def curves_of(
    pages: Sequence[PaperPage], splits: Sequence[Split], runs: Mapping[str, list[list[RoundOutcome]]]
) -> Curves:
    truths = [labels_of([pages[row] for row in split.test]) for split in splits]
    return {method: experiment.curve(truths, of_method) for method, of_method in runs.items()}


def record_of(method: str, point: CurvePoint) -> dict[str, object]:
    about = {"method": method, "round": point.round, "training_pages": point.training_pages}
    return {**about, **rounded(point.mean), "spread": rounded(point.spread)}


def show_summary(curves: Curves) -> None:
    rows = []
    for method, points in curves.items():
        best = max(points, key=lambda point: point.mean.accuracy)
        accuracies = (
            _with_spread(point.mean.accuracy, point.spread.accuracy) for point in (points[0], points[-1], best)
        )
        rows.append((method, *accuracies, best.round, f"{experiment.errors_removed(points):.1%}"))
    show_table(("method", "accuracy at the start", "at the end", "at best", "in round", "errors removed"), rows)


def _show_rounds(method: str, points: Sequence[CurvePoint]) -> None:
    show(f"{method}, scored by {'the SVM' if method in PAPER_METHODS else 'our model'}")
    rows = [(each.round, f"{each.training_pages:,}", *map(_with_spread, each.mean, each.spread)) for each in points]
    show_table(("round", "training pages", *SCORE_NAMES), rows)
    show()


def _with_spread(mean: float, spread: float) -> str:
    return f"{100 * mean:.1f} ± {100 * spread:.1f}"
