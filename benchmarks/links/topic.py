"""The share of posts that match `--topic` or `--lang`, with and without the option. Run it inside webbox.

python -m benchmarks.links.topic ../shared/data all-sites

A post is on a topic if its main text has the topic's words three times or more.
"""

import json
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from benchmarks.links.halves import Half, make_splits, split_parser
from benchmarks.links.saved import SavedSites
from blogtrawl.models.text.words import words
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.stored import PageReader

TOPICS = ("python", "music guitar song", "security password encryption", "flying pilot airport", "game games")
LANGUAGES = ("de", "es", "ja")
LEAST_MENTIONS = 3


def read_posts(crawl: Path, saved: SavedSites) -> dict[str, tuple[Counter[str], str | None]]:
    """Each post's counts of the topics' words, and its language."""
    wanted, posts = set(words(" ".join(TOPICS))), {}
    with closing(Folder.open(crawl).read()) as stored:
        for page in PageReader(stored).scan():
            if not page.row["is_feed"] and saved.label_of(page.row["url"]) == "post":
                mentions = Counter(word for word in words(page.content.text) if word in wanted)
                posts[saved.file_of(page.row["url"])] = mentions, page.content.lang
    return posts


def posts_fetched(saved: SavedSites, halves: list[Half], budget: int, *options: str) -> set[str]:
    share = budget // 2
    crawls = [saved.crawl(half.hosts, *half.options, "--max-pages", share, *options) for half in halves]
    return {request.file for requests in crawls for request in requests[:share] if request.label == "post"}


def main() -> None:
    parser = split_parser(__doc__, splits=1)
    parser.add_argument("--budget", type=int, default=600, help="requests")
    parser.add_argument("--delay", default="0")
    arguments = parser.parse_args()
    saved = SavedSites()
    splits = make_splits(arguments, saved)
    posts = read_posts(arguments.crawl, saved)

    def fetched(*options: str) -> list[str]:
        options = ("--delay", arguments.delay, *options)
        return [file for halves in splits for file in posts_fetched(saved, halves, arguments.budget, *options)]

    def report(option: str, value: str, matches: Callable[[Counter[str], str | None], bool]) -> None:
        matching = {file for file, post in posts.items() if matches(*post)}
        record: dict[str, object] = {option: value, "saved": len(matching)}
        for name, files in (("without", plain), ("with", fetched(f"--{option}", value))):
            found = sum(file in matching for file in files)
            record[name] = {"posts": len(files), "matching": found, "share": round(found / len(files), 3)}
        print(json.dumps(record), flush=True)

    plain = fetched()
    for topic in TOPICS:
        report(
            "topic", topic, lambda found, _, topic=topic: sum(map(found.__getitem__, words(topic))) >= LEAST_MENTIONS
        )
    for language in LANGUAGES:
        report("lang", language, lambda _, lang, language=language: lang == language)


if __name__ == "__main__":
    main()
