"""The shipped detector on real pages, from their HTML. It was trained on them, so this guards the reading, and says
nothing of its accuracy on new sites. Where a change in reading is meant, rebuild the model with benchmarks/build_model.
"""

import numpy as np
import pytest

from benchmarks.labelled import example_of, labelled_pages, read_all
from blogtrawl.models.detector.examples import load_examples
from blogtrawl.models.detector.features.vectors import FACTS
from blogtrawl.models.detector.model import PageModel
from blogtrawl.models.numeric.folds import site_number


def is_sampled(site, is_blog):
    return site_number(site) % (4 if is_blog else 12) == 0


@pytest.fixture(scope="module")
def examples(shared):
    pages = (page for page in labelled_pages(shared / "data") if is_sampled(page.site, page.label != "no"))
    return [example_of(page, reading) for page, reading in read_all(pages)]


def test_real_pages_are_judged_rightly_and_read_as_they_were_in_training(examples):
    model = PageModel.load()
    is_blog = np.array([each.label == "blog" for each in examples])
    scores = np.array([model.judge_vector(each.vector).score for each in examples])
    assert min(is_blog.sum(), (~is_blog).sum()) > 120
    assert (scores[is_blog] > 0.5).mean() > 0.97
    assert (scores[~is_blog] < 0.5).mean() > 0.97
    assert np.mean((scores - is_blog) ** 2) < 0.01

    # The model knows these pages so well that it would survive the loss of their dates or their class names.
    sampled = {(each.site, each.label) for each in examples}
    in_training = [each for each in load_examples() if (each.site, each.label) in sampled]
    now, then = (
        np.mean([model.standardised(each.vector) for each in some], axis=0) for some in (examples, in_training)
    )
    names = ["a view's margin"] * (len(now) - len(FACTS)) + FACTS
    assert {name: drift for name, drift in zip(names, now - then, strict=True) if abs(drift) > 0.25} == {}
