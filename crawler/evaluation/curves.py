"""Drawing the resampling curves."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from blogtrawl.crawler.evaluation.classifiers import SCORE_NAMES
from blogtrawl.models.learning.experiment import Point
from blogtrawl.storage.records import UserError

FORMATS = (".svg", ".png", ".pdf")


def check_chart_path(path: Path) -> None:
    """Before the work, so that none is lost."""
    if path.suffix.lower() not in FORMATS or path.is_dir():
        raise UserError(f"The curves cannot be drawn to {path}. Name a file that ends in {', '.join(FORMATS)}.")
    if not path.parent.is_dir():
        raise UserError(f"There is no folder {path.parent} for the curves. Make it, or name another file.")


def draw_curves(curves: Mapping[str, Sequence[Point]], path: Path) -> None:
    """One panel for each score: the mean of the starts, in a band of one standard deviation."""
    figure = Figure(figsize=(12, 6.5), layout="constrained")
    accuracy, *others = SCORE_NAMES
    panels = figure.subplot_mosaic([[accuracy, *others[:2]], [accuracy, *others[2:]]], width_ratios=[2, 1, 1])
    for column, name in enumerate(SCORE_NAMES):
        panel = panels[name]
        for method, points in curves.items():
            numbers = [point.round for point in points]
            mean, spread = 100 * np.array([(point.mean[column], point.spread[column]) for point in points]).T
            panel.plot(numbers, mean, label=method)
            panel.fill_between(numbers, (mean - spread).clip(0), (mean + spread).clip(max=100), alpha=0.2)
        panel.set(title=f"{name} (%)", xlabel="round")
        panel.xaxis.set_major_locator(MaxNLocator(integer=True))
        panel.grid(alpha=0.3)
    panels[accuracy].legend(title="mean ± one standard deviation")
    figure.savefig(path)
