"""Dividing a budget among the shards, so that their sum can never pass it."""

import random
from collections.abc import Sequence
from typing import NamedTuple

LARGEST_GRANT = 10_000  # more than a shard takes between two directives, and little to be stuck on a node that is away


class Claim(NamedTuple):
    used: int
    held: int  # the most that the shard can reach, by all that it may have been told
    has_work: bool  # false too for a shard that is away


def divide(budget: int, claims: Sequence[Claim]) -> list[int]:
    """The total that each shard may reach.

    What is left goes evenly to the shards with work. A grant that is lowered is free only once its shard has said so.
    """
    grants = [claim.used for claim in claims]
    working = [shard for shard, claim in enumerate(claims) if claim.has_work]
    if not working:
        return grants
    random.shuffle(working)  # the last pages must not wait for one shard whose hosts are slow
    left = budget - sum(claim.used if claim.has_work else claim.held for claim in claims)
    free = max(0, budget - sum(claim.held for claim in claims))
    each, remainder = divmod(max(0, left), len(working))
    for place, shard in enumerate(working):
        claim = claims[shard]
        wanted = claim.used + min(each + (place < remainder), LARGEST_GRANT)
        grants[shard] = min(wanted, claim.held + free)
        free -= max(0, grants[shard] - claim.held)
    return grants
