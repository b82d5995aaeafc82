"""How good are the words that `predict` shows? The titles of another crawl's posts are typed in as links.

python -m benchmarks.links.typed CRAWL OTHER_CRAWL
"""

import argparse
from collections import defaultdict
from statistics import fmean

import blogtrawl
from blogtrawl.crawler.actions.predicting import load_predictor, typed_link
from blogtrawl.crawler.folder.opening import open_folder
from blogtrawl.models.text.words import content_words, words

POSTS_PER_SITE = 20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("crawl", type=open_folder)
    parser.add_argument("other")
    arguments = parser.parse_args()
    predictor, shares = load_predictor(arguments.crawl), defaultdict(list)
    for entry in blogtrawl.entries(arguments.other, filters=blogtrawl.Filters(max_per_site=POSTS_PER_SITE)):
        if not (entry.title and words(entry.title)):
            continue
        (prediction,) = predictor.predict([typed_link(entry.title)])
        own, text = set(content_words(entry.title)), set(content_words(entry.text))
        shown = set(content_words(" ".join(prediction.words))) - own
        shares["links that get words beyond their own"].append(bool(shown))
        shares["such words that are in the post"] += [word in text for word in shown]
        if entry.lang == "en":
            shares["those of English posts that are not ASCII"] += [not word.isascii() for word in shown]
    for name, found in shares.items():
        print(f"{fmean(found):6.1%} of {len(found):,} {name}")


if __name__ == "__main__":
    main()
