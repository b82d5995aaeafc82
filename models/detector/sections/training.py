"""Training the section model. Its pages' own log odds must come from page models that never saw their sites."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from blogtrawl.models.detector.features.vectors import Example
from blogtrawl.models.detector.sections.groups import Pages
from blogtrawl.models.detector.sections.model import SectionModel, answer
from blogtrawl.models.detector.sections.signals import TABLE, Signals
from blogtrawl.models.numeric.arrays import Floats
from blogtrawl.models.numeric.fitting import fit_logistic
from blogtrawl.storage.records import Member

PRIOR_STRENGTH = {"kind": 10.0, "entry": 30.0, "index": 10.0, "author": 3.0}


def train_sections(members: Sequence[Member], truths: Mapping[int, Example]) -> SectionModel:
    """`truths` are by page id. The other members only show what their sites hold."""
    model = SectionModel({})
    examples = [truths.get(member.id) for member in members]

    def fit(question: str, shown: Signals) -> Floats:
        answers = [each and _answer_to(question, each, member) for each, member in zip(examples, members, strict=True)]
        rows = [row for row, each in enumerate(answers) if each is not None]
        keys = [(members[row].site_id, answers[row]) for row in rows]
        sizes = Counter(keys)
        # A site's pages of one sort are much alike, and all have one author type.
        weights = np.array([sizes[key] for key in keys]) ** (-1.0 if question == "author" else -0.5)
        weights *= [truths[members[row].id].weight for row in rows]
        features = csr_array(np.column_stack([*shown.values(), np.ones(len(members))])[rows])
        prior = np.array([*(TABLE[question][name]["prior"] for name in shown), 0], float)
        targets = np.array([answers[row] for row in rows], float)
        fitted = fit_logistic(features, targets, weights, prior, PRIOR_STRENGTH[question])
        model.weights[question] = dict(zip([*shown, "bias"], fitted.round(3).tolist(), strict=True))
        return model.log_odds(question, shown)

    answer(Pages(members), fit)
    return model


def _answer_to(question: str, truth: Example, member: Member) -> bool | None:
    """None where the page teaches nothing on the question."""
    if question == "kind":
        return truth.kind == "index" if truth.kind else None
    if question == "author":
        return truth.author_type == "personal" if truth.author_type else None
    is_index = truth.kind == "index" if truth.kind else member.index > 0
    return truth.label == "blog" if is_index == (question == "index") else None
