"""Unanimous co-training over the 133 rounds that the paper planned, on generated batches: its time and memory.

python -m benchmarks.cotraining_scale [--rounds N]

A generated row is a packaged page's row with each numeric attribute scaled by random noise, so no two are the same.
"""

import argparse
import resource
import time
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from blogtrawl.models.learning.resampling import resample
from blogtrawl.models.learning.sizes import BATCH, START
from blogtrawl.models.paper.attributes import PaperAttributes
from blogtrawl.models.paper.pages import labels_of, load_pages

NOISE = 0.2


def generate(real: NDArray[np.float64], numeric: list[bool], rounds: int) -> Iterator[NDArray[np.float64]]:
    random = np.random.default_rng(0)
    for _ in range(rounds):
        batch = random.choice(real, BATCH)
        batch[:, numeric] *= random.lognormal(sigma=NOISE, size=(BATCH, sum(numeric)))
        yield batch


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=133)
    rounds = parser.parse_args().rounds

    pages = load_pages()
    labelled = [page for page in pages if page.is_blog is not None]
    start = [labelled[row] for row in np.random.default_rng(0).choice(len(labelled), START, replace=False)]
    observations = [page.observation for page in start]
    attributes = PaperAttributes.learn(observations, labels_of(start))
    real = attributes.rows([page.observation for page in pages])
    batches = generate(real, [not column.binary for column in attributes.columns], rounds)

    print("round  training rows  CPU seconds  peak MB")
    for number, stage in enumerate(resample("co-training", attributes.rows(observations), labels_of(start), batches)):
        if number % 10 == 0 or number == rounds:
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # Linux counts in kB
            print(f"{number:5}  {stage.training_rows:13,}  {time.process_time():11.0f}  {peak:7.0f}", flush=True)


if __name__ == "__main__":
    main()
