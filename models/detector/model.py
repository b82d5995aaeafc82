"""The model that judges a page: linear SVMs over each view's words, then a network over those and the facts."""

import math
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from blogtrawl.models.detector.evidence import Reason, explain
from blogtrawl.models.detector.features.fields import VIEWS
from blogtrawl.models.detector.features.hashing import Terms
from blogtrawl.models.detector.features.vectors import FACTS_OF_URL, Vector, vectorise
from blogtrawl.models.detector.layout import LAYOUT, check_layout
from blogtrawl.models.detector.linear import TABLE_ROWS, view_matrix
from blogtrawl.models.detector.scaling import Scaler
from blogtrawl.models.numeric.arrays import Arrays, Floats, open_arrays, save_arrays
from blogtrawl.models.numeric.network import Network
from blogtrawl.models.reading.records import Reading
from blogtrawl.storage.records import Judgement, OwnEvidence, Verdict

SHIPPED = Path(__file__).with_name("data") / "model.npz"

# "entry" asks, of a site that has a blog, whether the page belongs to it. Only the SVMs answer it, as a
# feature for the network.
QUESTIONS = ("blog", "index", "personal", "entry")
WEIGHT_UNIT = np.float32(1 / 4096)  # the terms' weights are whole multiples of this
_STEPS = 1024  # log odds are kept in whole steps, so that their sums are the same in any order
INPUTS_OF_URL = np.concatenate((np.repeat([view == "url" for view in VIEWS], len(QUESTIONS)), FACTS_OF_URL))


class PageModel:
    def __init__(
        self, version: str, terms: Terms, weights: NDArray[np.int16], biases: Floats, scaler: Scaler, network: Network
    ) -> None:
        self.version = version
        self.scores: dict[str, float] = {}  # shares by name, on sites left out of training, where measured
        self.table = np.zeros((TABLE_ROWS, len(QUESTIONS)), np.int16)
        self.table[terms] = weights
        self.biases = biases
        self.scaler = scaler
        self.network = network

    @classmethod
    def load(cls, path: Path | None = None) -> "PageModel":
        """The model in a file, or the shipped one."""
        path = path or SHIPPED
        with open_arrays(path, "a page model") as arrays:
            check_layout(arrays, path)
            version, scores = msgspec.json.decode(arrays["notes"].tobytes(), type=tuple[str, dict[str, float]])
            scaler = Scaler(*(arrays[name] for name in Scaler._fields))
            network = Network(*(arrays[name] for name in Network._fields))
            model = cls(version, arrays["gaps"].cumsum(), arrays["weights"], arrays["biases"], scaler, network)
            network.log_odds(np.zeros(len(INPUTS_OF_URL), np.float32))  # which fails if the shapes do not fit
        model.scores = scores
        return model

    def save(self, path: Path) -> None:
        terms = np.flatnonzero(self.table.any(axis=1))
        arrays: Arrays = {
            "layout": np.array(LAYOUT),
            "notes": np.frombuffer(msgspec.json.encode((self.version, self.scores)), np.uint8),
            "gaps": np.diff(terms, prepend=0).astype(np.uint32),
            "weights": self.table[terms],
            "biases": self.biases,
        }
        save_arrays(path, {**arrays, **self.scaler._asdict(), **self.network._asdict()})

    def judge(self, reading: Reading, verdict: Verdict) -> Judgement:
        """Of the page alone. `sections` judges it among its site's other pages."""
        return self.judge_vector(vectorise(reading, verdict))

    def judge_vector(self, vector: Vector) -> Judgement:
        blog, index, personal = [round(each * _STEPS) / _STEPS for each in self.log_odds(vector)[:3]]
        score = round(0.5 + 0.5 * math.tanh(blog / 2), 4)
        return Judgement(
            label="blog" if score > 0.5 else "non-blog",
            kind="index" if index > 0 else "post",
            score=score,
            model=self.version,
            author_type="personal" if personal > 0 else "organisation",
            spam=vector.spam,
            own=OwnEvidence(blog, index, personal, vector.traits) if vector.traits else None,
        )

    def explain(self, reading: Reading, verdict: Verdict) -> list[Reason]:
        """The evidence on the page itself, in plain words."""
        vector = vectorise(reading, verdict)
        return explain(reading, vector, self.standardised(vector), self.network, self.table[:, 0])

    def standardised(self, vector: Vector) -> Floats:
        return self.scaler.standardise(network_inputs(self._margins(vector.terms), vector))

    def log_odds(self, vector: Vector) -> list[float]:
        """Of "blog", "index" and "personal", in that order."""
        answers: list[float] = self.network.log_odds(self.standardised(vector)).tolist()
        return answers

    def _margins(self, terms: Terms) -> Floats:
        weights = self.table.take(terms, axis=0).astype(np.float32)
        return view_matrix(terms) @ weights * WEIGHT_UNIT + self.biases


def network_inputs(margins: Floats, vector: Vector) -> Floats:
    """Each view's margin on each question, then the facts."""
    inputs = np.concatenate((margins.ravel(), vector.facts))
    if not vector.has_address():
        inputs[INPUTS_OF_URL] = np.nan
    return inputs
