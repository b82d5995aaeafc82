"""Work on one page, as a generator that pauses between its steps.

The pages of a batch take each step together, because code and tables that are still in the processor's cache run much
faster. Each page is still computed alone, so its result does not depend on its batch.
"""

from collections.abc import Generator
from typing import TypeVar

Result = TypeVar("Result")
Steps = Generator[None, None, Result]


def finish(steps: Steps[Result]) -> Result:
    """Take the steps that are left, with no pause."""
    try:
        while True:
            next(steps)
    except StopIteration as end:
        result: Result = end.value
        return result


def in_step(batch: list[Steps[Result]]) -> list[Result]:
    results: dict[int, Result] = {}
    while len(results) < len(batch):
        for place, steps in enumerate(batch):
            if place not in results:
                try:
                    next(steps)
                except StopIteration as end:
                    results[place] = end.value
    return [results[place] for place in range(len(batch))]
