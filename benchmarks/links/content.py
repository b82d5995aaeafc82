"""What the predicted content adds to the link model's scores, on the saved sites. Run it inside webbox.

python -m benchmarks.links.content all-sites

Both models are trained on the other folds, with true labels. The correction is fitted on the links that it is scored
on, as in a round; it has three weights. "recalibrated" is the same correction with the content left out.
"""

import argparse
import json
import random
from collections import defaultdict
from contextlib import closing
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score

from benchmarks.links.build import posts_led_to, true_links, whole_crawl
from benchmarks.links.saved import SavedSites
from blogtrawl.crawler.workers.links.examples import sample_pages
from blogtrawl.crawler.workers.links.stored import LinkReader
from blogtrawl.crawler.workers.links.training import dataset_of, fit_models, validation_rows
from blogtrawl.models.links.content.likeness import Correction
from blogtrawl.models.links.model import LinkModel
from blogtrawl.models.links.training import loss, worth_odds
from blogtrawl.models.numeric.folds import FOLDS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("crawl", type=Path, help="a crawl of all the saved sites, made if it is not there")
    saved = SavedSites()
    with closing(whole_crawl(parser.parse_args().crawl, saved).read()) as stored:
        reader = LinkReader(stored)
        groups = list(true_links(reader, saved))
        random.Random(0).shuffle(groups)
        dataset = dataset_of(reader, sample_pages(reader, 10_000), groups, posts_led_to(groups))

    for split, groups in (("page", dataset.target_ids), ("site", dataset.vectors.links.site)):
        scores = defaultdict(list)
        for fold in range(FOLDS):
            is_held_out = groups % FOLDS == fold
            models = fit_models(dataset, LinkModel.prior(), is_held_out)
            rows = validation_rows(is_held_out)
            test = [dataset.examples[row] for row in rows]
            odds, nothing = worth_odds(models.model, test), np.zeros(len(test))
            likeness, correction = models.content
            like_posts = likeness.of_all(models.forecaster.chances(dataset.vectors.links[rows]))
            worths = np.array([example.worth for example in test])
            ways = {
                "link model": odds,
                "recalibrated": Correction.fit(odds, nothing, worths).apply(odds, nothing),
                "with content": correction.apply(odds, like_posts),
                "content alone": Correction.fit(nothing, 5 * like_posts, worths).apply(nothing, 5 * like_posts),
            }
            for way, log_odds in ways.items():
                scores[way].append((loss(log_odds, test), average_precision_score([e.is_post for e in test], log_odds)))
        for way, of_folds in scores.items():
            mean_loss, precision = np.mean(of_folds, axis=0).round(4).tolist()
            print(json.dumps({"split": split, "score": way, "log_loss": mean_loss, "average_precision": precision}))


if __name__ == "__main__":
    main()
