"""The model that judges a page: linear machines over each view's words, then trees over their scores and the facts."""

import math
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from blogtrawl.models.detector.archive import read_arrays, write_arrays
from blogtrawl.models.detector.fields import VIEWS, View
from blogtrawl.models.detector.hashing import Terms
from blogtrawl.models.detector.linear import TABLE_ROWS, Floats, spans_of, view_sums
from blogtrawl.models.detector.site import SiteEvidence
from blogtrawl.models.detector.trees import Forest
from blogtrawl.models.detector.vectors import Vector, vectorise
from blogtrawl.models.reading.records import Reading
from blogtrawl.storage.records import Judgement, UserError, Verdict

__all__ = ["PageModel", "SiteEvidence"]

SHIPPED = Path(__file__).with_name("data") / "model.npz"

# The model's three questions, and the trees that it spends on each.
QUESTIONS = {"blog": 300, "index": 60, "personal": 60}
WEIGHT_UNIT = 1 / 4096  # the terms' weights are whole multiples of this

_FIRST_TREES = np.cumsum([0, *QUESTIONS.values()])[:-1]


class PageModel:
    def __init__(
        self, version: str, terms: Terms, weights: NDArray[np.int16], biases: Floats, forest: Forest, typical: Floats
    ) -> None:
        self.version = version
        self.scores: dict[str, float] = {}  # accuracy and f1 on sites left out of training, where measured
        self.table = np.zeros((TABLE_ROWS, len(QUESTIONS)), np.int16)
        self.table[terms] = weights
        self.biases = biases
        self.forest = forest
        self.typical = typical  # the trees' inputs on a middling page

    @classmethod
    def load(cls, path: Path | None = None) -> "PageModel":
        """The model in a file, or the shipped one."""
        arrays = read_arrays(path or SHIPPED)
        try:
            version, scores = msgspec.json.decode(arrays["notes"].tobytes(), type=tuple[str, dict[str, float]])
            forest = Forest(*(arrays[name] for name in Forest._fields))
            model = cls(
                version, arrays["gaps"].cumsum(), arrays["weights"], arrays["biases"], forest, arrays["typical"]
            )
            model.log_odds(model.typical)
        except (KeyError, IndexError, TypeError, ValueError) as error:
            raise UserError(f"{path} is not a page model. Restore the file, or use another model.") from error
        model.scores = scores
        return model

    def save(self, path: Path) -> None:
        terms = self.table.any(axis=1).nonzero()[0]
        arrays = {
            "notes": np.frombuffer(msgspec.json.encode((self.version, self.scores)), np.uint8),
            "gaps": np.diff(terms, prepend=0).astype(np.uint32),
            "weights": self.table[terms],
            "biases": self.biases,
            "typical": self.typical,
        }
        write_arrays(path, arrays | self.forest._asdict())

    def judge(self, reading: Reading, verdict: Verdict, site: SiteEvidence | None = None) -> Judgement:
        """Judge a page alone or, given its site's evidence, in the light of the earlier pages too."""
        return self.judge_vector(vectorise(reading, verdict), site)

    def judge_vector(self, vector: Vector, site: SiteEvidence | None = None) -> Judgement:
        blog, index, personal = self.log_odds(self.inputs(vector))
        if site is not None:
            blog, personal = site.weigh(vector.shape, blog, personal)
        score = round(0.5 + 0.5 * math.tanh(blog / 2), 4)
        return Judgement(
            label="blog" if score > 0.5 else "non-blog",
            kind="index" if index > 0 else "post",
            score=score,
            model=self.version,
            author_type="personal" if personal > 0 else "organisation",
            spam=vector.spam,
        )

    def view_margins(self, vector: Vector) -> dict[View, float]:
        """What each view says alone: above zero for a blog, and beyond one either way when it is sure."""
        return dict(zip(VIEWS, self._margins(vector.terms)[:, 0].tolist(), strict=True))

    def inputs(self, vector: Vector) -> Floats:
        """What the trees see: each view's margin on each question, then the facts."""
        return np.concatenate((self._margins(vector.terms).ravel(), vector.facts))

    def log_odds(self, inputs: Floats) -> list[float]:
        """For each of `QUESTIONS`."""
        sums: list[float] = np.add.reduceat(self.forest.votes(inputs), _FIRST_TREES).tolist()
        return sums

    def _margins(self, terms: Terms) -> Floats:
        return view_sums(self.table.take(terms, axis=0), spans_of(terms)) * np.float32(WEIGHT_UNIT) + self.biases
