from hashlib import sha1

import numpy as np

from benchmarks.folds import fold_of
from blogtrawl.models.numeric.folds import group_folds


def test_the_standard_fold_is_the_site_s_sha1_modulo_five():
    sites = [f"site{number}.example" for number in range(50)]
    assert list(map(fold_of, sites)) == [int(sha1(site.encode()).hexdigest(), 16) % 5 for site in sites]


def test_a_group_stays_in_one_fold_and_the_folds_get_equally_many_groups():
    groups = list("abcdefabcaa")
    placed = set(zip(groups, group_folds(groups, 3, np.random.default_rng(0)), strict=True))
    assert sorted(fold for _, fold in placed) == [0, 0, 1, 1, 2, 2]
