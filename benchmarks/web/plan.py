"""The plan of a generated web: what each site is, and where its links lead.

Everything derives from a site's number and the web's seed, so a web of any size takes no memory.
"""

import random
from dataclasses import dataclass
from functools import lru_cache

# A site's kind is its number's remainder by 20, so one in ten is a blog.
KINDS = ("blog",) * 2 + ("news",) * 3 + ("shop",) * 5 + ("docs",) * 3 + ("forum",) * 2 + ("company",) * 5
_SYLLABLES = [consonant + vowel for consonant in "dfhkmnprstvz" for vowel in "aeiou"]
_ITEM_PATHS = {
    "blog": ("/{year}/{month:02}/{slug}/", "/posts/{slug}/", "/{slug}/", "/{slug}.html", "/?p={number}"),
    "news": ("/{year}/{month:02}/{slug}/", "/news/{slug}", "/{slug}/", "/article/{number}"),
    "shop": ("/products/{slug}", "/{slug}.html", "/?p={number}"),
    "docs": ("/docs/{slug}/", "/{slug}.html", "/guide/{slug}"),
    "forum": ("/t/{slug}/{number}", "/viewtopic.php?t={number}", "/posts/{number}"),
    "company": ("/services/{slug}/", "/{slug}/", "/press/{year}/{slug}"),
}
# Blogs and other sites head their lists of links alike, but for the first choice.
_LIST_HEADINGS = ("Links", "Friends", "Elsewhere", "Recommended", "")


@dataclass(frozen=True)
class Site:
    number: int
    kind: str
    name: str  # the first label of its host
    items: int  # posts, articles, products, threads...
    item_path: str
    has_feed: bool
    list_heading: str
    listed: tuple[int, ...]  # the sites in its side bar
    credited: tuple[int, ...]  # the sites in its footer


@dataclass(frozen=True)
class Plan:
    sites: int = 2000
    seed: int = 0
    affinity: float = 0.25  # the share of links that seek a site of their own kind; twice that in side bars
    most_items: int = 150

    def dice(self, *key: object) -> random.Random:
        return random.Random(f"{self.seed} {key}")

    @lru_cache(maxsize=4096)  # noqa: B019
    def site(self, number: int) -> Site:
        chance, kind = self.dice("site", number), KINDS[number % len(KINDS)]
        has_list = chance.random() < 0.4
        return Site(
            number=number,
            kind=kind,
            name=self.name(number),
            items=round(10 * (self.most_items / 10) ** chance.random()),
            item_path=chance.choice(_ITEM_PATHS[kind]),
            has_feed=chance.random() < {"blog": 0.8, "news": 0.8, "forum": 0.4}.get(kind, 0.1),
            list_heading=chance.choice(("Blogroll" if kind == "blog" else "Partners", *_LIST_HEADINGS)),
            listed=tuple(self.target(kind, chance, 2) for _ in range(chance.randint(3, 15) * has_list)),
            credited=tuple(self.target(kind, chance, 0) for _ in range(chance.randint(1, 4))),
        )

    def name(self, number: int) -> str:
        """It tells nothing of the site, but that one blog in ten has "blog" in it. It ends in the site's number."""
        chance = self.dice("name", number)
        says_blog = KINDS[number % len(KINDS)] == "blog" and chance.random() < 0.1
        return "".join(chance.choices(_SYLLABLES, k=3)) + "blog" * says_blog + f"-{number}"

    def target(self, kind: str, chance: random.Random, strength: float = 1) -> int:
        """Where a link from a site of this kind leads. Low numbers are popular, whatever their kind."""
        number = int(self.sites * chance.random() ** 2)
        if chance.random() < self.affinity * strength:
            remainder = chance.choice([place for place, other in enumerate(KINDS) if other == kind])
            number += remainder - number % len(KINDS)
        return number % self.sites
