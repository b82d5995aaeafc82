import numpy as np

from blogtrawl.models.learning.experiment import draw_split
from blogtrawl.models.learning.resampling import resample
from blogtrawl.models.paper.learners import fit
from blogtrawl.models.paper.pages import PaperPage

RANDOM = np.random.default_rng(0)
START, *BATCHES = RANDOM.normal(size=(4, 100, 3))
LABELS = START[:, 0] + START[:, 1] > 0


def test_bootstrapping_adds_every_page_under_the_svms_label():
    stages = list(resample("bootstrapping", START, LABELS, BATCHES))
    assert [stage.training_rows for stage in stages] == [100, 200, 300, 400]
    expected = fit("SMO", np.vstack([START, BATCHES[0]]), np.append(LABELS, stages[0].svm.predict(BATCHES[0])))
    assert (stages[1].svm[-1].coef_ == expected[-1].coef_).all()


def test_co_training_adds_only_the_pages_on_which_all_three_agree():
    votes = sum(fit(name, START, LABELS).predict(BATCHES[0]).astype(int) for name in ("SMO", "J48", "JRip"))
    unanimous = np.isin(votes, (0, 3)).sum()
    _, first = resample("co-training", START, LABELS, BATCHES[:1])
    assert 0 < unanimous < 100
    assert first.training_rows == 100 + unanimous


def test_a_split_keeps_test_sites_apart_and_uses_every_other_page_once():
    pages = [PaperPage(f"site{row % 80}", None, False, row % 3 == 0 if row < 900 else None) for row in range(4000)]
    start, batches, test = draw_split(pages, seed=1)
    used = start + [row for batch in batches for row in batch]
    test_sites = {pages[row].site for row in test}
    assert sorted(used) == [row for row, page in enumerate(pages) if page.site not in test_sites]
    assert (len(start), len(test_sites), [len(batch) for batch in batches]) == (100, 20, [1000, 1000, 900])
    assert all(pages[row].is_blog is not None for row in start + test)
    assert draw_split(pages, seed=2).start != start
