"""Count the citations of real crawls, and print a sample of each place to read beside its page.

    python -m benchmarks.citations CRAWL... [--sample N]

The sample comes from the sites of folds 3 and 4, from which no rule was written, with at most five rows of a site.
"""

import argparse
from collections import Counter, defaultdict

import blogtrawl
from benchmarks.folds import fold_of

HELD_OUT = (3, 4)
MOST_OF_SITE = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("crawls", nargs="+")
    parser.add_argument("--sample", type=int, default=100)
    arguments = parser.parse_args()
    citations = sorted(blogtrawl.citations(arguments.crawls), key=lambda citation: citation.id)  # ids are hashes
    for (place, kind), count in sorted(Counter((each.place, each.target_kind) for each in citations).items()):
        print(f"{place} to {kind}: {count:,}")
    blogs = list(blogtrawl.blogs(arguments.crawls))
    print(f"{sum(bool(blog.links_to) for blog in blogs)} of {len(blogs)} blogs have links_to")
    rolls = Counter(each.source for each in citations if each.place == "blogroll" and fold_of(each.source) in HELD_OUT)
    print("Blogrolls of the sites set aside:", dict(sorted(rolls.items())))

    samples = defaultdict(list)
    taken: Counter[tuple[str, str]] = Counter()
    for each in citations:
        taken[each.place, each.source] += 1
        if fold_of(each.source) in HELD_OUT and taken[each.place, each.source] <= MOST_OF_SITE:
            samples[each.place].append(each)
    for place, sample in samples.items():
        for each in sorted(sample[: arguments.sample], key=lambda citation: citation.source):
            print(place, each.source_url, each.target_url, each.anchor, sep="\t")


if __name__ == "__main__":
    main()
