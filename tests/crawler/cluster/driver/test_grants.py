import random

import pytest

from blogtrawl.crawler.cluster.driver.grants import Claim, divide


def test_what_an_absent_shard_may_have_used_stays_reserved():
    assert divide(100, [Claim(10, 40, has_work=False), Claim(20, 20, has_work=True)]) == [10, 60]


def test_a_lowered_grant_is_not_given_away_until_its_shard_has_answered():
    assert divide(100, [Claim(0, 100, has_work=True), Claim(0, 0, has_work=True)]) == [50, 0]
    assert divide(100, [Claim(0, 50, has_work=True), Claim(0, 0, has_work=True)]) == [50, 50]


@pytest.mark.parametrize("seed", range(10))
def test_the_budget_is_met_exactly_though_messages_are_lost_and_a_shard_is_stuck(seed):
    chance, budget, shards = random.Random(seed), 500, range(4)
    used, told, reported, held = ([0] * len(shards) for _ in range(4))
    for _ in range(600):
        for shard, grant in enumerate(divide(budget, [Claim(reported[n], held[n], True) for n in shards])):
            held[shard] = max(held[shard], grant)
            if chance.random() < 0.8:
                told[shard] = grant
                if chance.random() < 0.8:
                    reported[shard], held[shard] = used[shard], max(used[shard], grant)
        for shard in shards[1:]:
            used[shard] += max(0, min(told[shard] - used[shard], chance.randrange(20)))
        assert sum(used) <= budget
    assert sum(used) == budget
