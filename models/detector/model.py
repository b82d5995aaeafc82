"""The model that judges a page: linear machines over each view's words, then a network over those and the facts."""

import math
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from blogtrawl.models.detector.archive import Arrays, read_arrays, write_arrays
from blogtrawl.models.detector.evidence import Reason, explain
from blogtrawl.models.detector.fields import VIEWS, View
from blogtrawl.models.detector.hashing import Terms
from blogtrawl.models.detector.linear import TABLE_ROWS, Floats, view_matrix
from blogtrawl.models.detector.network import Network
from blogtrawl.models.detector.site import SiteEvidence
from blogtrawl.models.detector.vectors import FACTS_OF_URL, Vector, vectorise
from blogtrawl.models.reading.records import Reading
from blogtrawl.storage.records import Judgement, UserError, Verdict

__all__ = ["PageModel", "SiteEvidence"]

SHIPPED = Path(__file__).with_name("data") / "model.npz"

# "entry" asks, of a site that has a blog, whether the page belongs to it. It only helps to answer "blog".
QUESTIONS = ("blog", "index", "personal", "entry")
WEIGHT_UNIT = np.float32(1 / 4096)  # the terms' weights are whole multiples of this
INPUTS_OF_URL = np.concatenate((np.repeat([view == "url" for view in VIEWS], len(QUESTIONS)), FACTS_OF_URL))


class PageModel:
    def __init__(
        self, version: str, terms: Terms, weights: NDArray[np.int16], biases: Floats, network: Network
    ) -> None:
        self.version = version
        self.scores: dict[str, float] = {}  # accuracy and f1 on sites left out of training, where measured
        self.table = np.zeros((TABLE_ROWS, len(QUESTIONS)), np.int16)
        self.table[terms] = weights
        self.biases = biases
        self.network = network

    @classmethod
    def load(cls, path: Path | None = None) -> "PageModel":
        """The model in a file, or the shipped one."""
        arrays = read_arrays(path or SHIPPED)
        try:
            version, scores = msgspec.json.decode(arrays["notes"].tobytes(), type=tuple[str, dict[str, float]])
            network = Network(*(arrays[name] for name in Network._fields))
            model = cls(version, arrays["gaps"].cumsum(), arrays["weights"], arrays["biases"], network)
            network.log_odds(np.zeros(len(INPUTS_OF_URL), np.float32))
        except (KeyError, IndexError, TypeError, ValueError) as error:
            raise UserError(f"{path} is not a page model. Restore the file, or use another model.") from error
        model.scores = scores
        return model

    def save(self, path: Path) -> None:
        terms = np.flatnonzero(self.table.any(axis=1))
        arrays: Arrays = {
            "notes": np.frombuffer(msgspec.json.encode((self.version, self.scores)), np.uint8),
            "gaps": np.diff(terms, prepend=0).astype(np.uint32),
            "weights": self.table[terms],
            "biases": self.biases,
        }
        write_arrays(path, arrays | self.network._asdict())

    def judge(self, reading: Reading, verdict: Verdict, site: SiteEvidence | None = None) -> Judgement:
        """Judge a page alone or, given its site's evidence, in the light of the earlier pages too."""
        return self.judge_vector(vectorise(reading, verdict), site)

    def judge_vector(self, vector: Vector, site: SiteEvidence | None = None) -> Judgement:
        blog, index, personal, _ = self.log_odds(vector)
        if site is not None:
            blog, personal = site.weigh(vector, blog, personal)
        score = round(0.5 + 0.5 * math.tanh(blog / 2), 4)
        return Judgement(
            label="blog" if score > 0.5 else "non-blog",
            kind="index" if index > 0 else "post",
            score=score,
            model=self.version,
            author_type="personal" if personal > 0 else "organisation",
            spam=vector.spam,
        )

    def explain(self, reading: Reading, verdict: Verdict) -> list[Reason]:
        """The evidence on the page itself, in plain words."""
        return explain(self, reading, verdict)

    def view_margins(self, vector: Vector) -> dict[View, float]:
        """What each view says alone: above zero for a blog, and beyond one either way when it is sure."""
        return dict(zip(VIEWS, self._margins(vector.terms)[:, 0].tolist(), strict=True))

    def standardised(self, vector: Vector) -> Floats:
        return self.network.standardise(network_inputs(self._margins(vector.terms), vector))

    def log_odds(self, vector: Vector) -> list[float]:
        """For each of `QUESTIONS`."""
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
