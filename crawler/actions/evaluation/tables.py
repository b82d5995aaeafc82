"""Scores as rows and as JSON."""

from blogtrawl.models.paper.experiment import LearnerResult
from blogtrawl.models.paper.scores import Scores

SCORE_NAMES = [name.replace("non_", "non-").replace("_", " ") for name in Scores._fields]


def rounded(scores: Scores) -> dict[str, float]:
    return {name: round(value, 4) for name, value in scores._asdict().items()}


def record_of(result: LearnerResult) -> dict[str, object]:
    low, high = rounded(result.low), rounded(result.high)
    return {
        "learner": result.learner,
        **rounded(result.scores),
        "intervals": {name: [low[name], high[name]] for name in low},
    }


def row_of(result: LearnerResult) -> list[str]:
    limits = zip(result.scores, result.low, result.high, strict=True)
    return [result.learner, *(f"{100 * value:.1f} ({100 * low:.1f}-{100 * high:.1f})" for value, low, high in limits)]
