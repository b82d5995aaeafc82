"""Drawing the resampling curves."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from blogtrawl.crawler.actions.evaluation.charts import Series, write_chart
from blogtrawl.crawler.actions.evaluation.tables import SCORE_NAMES
from blogtrawl.models.learning.experiment import CurvePoint
from blogtrawl.storage.records import UserError


def check_chart_path(path: Path) -> None:
    """Before the work, so that none is lost."""
    if path.suffix.lower() != ".svg" or path.is_dir():
        raise UserError(f"The curves cannot be drawn to {path}. Name a file that ends in .svg.")
    if not path.parent.is_dir():
        raise UserError(f"There is no folder {path.parent} for the curves. Make it, or name another file.")


def draw_curves(curves: Mapping[str, Sequence[CurvePoint]], path: Path) -> None:
    """One panel for each score: the mean of the starts, in a band of one standard deviation."""
    panels = {
        f"{name} (%)": {method: _series(points, column) for method, points in curves.items()}
        for column, name in enumerate(SCORE_NAMES)
    }
    write_chart(path, panels, "round", "mean ± one standard deviation")


def _series(points: Sequence[CurvePoint], column: int) -> Series:
    scores = [(100 * point.mean[column], 100 * point.spread[column]) for point in points]
    return Series(
        x=[point.round for point in points],
        y=[mean for mean, _ in scores],
        low=[max(mean - spread, 0) for mean, spread in scores],
        high=[min(mean + spread, 100) for mean, spread in scores],
    )
