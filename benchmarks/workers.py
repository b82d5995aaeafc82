"""The same crawl with the workers off and on: the accuracy of its labels, its speed and its memory.

tools/webbox data/sites.tar.xz python -m benchmarks.workers [--delay 0.5] [--half 0]

It crawls half of the saved sites, from a model and a starter set that hold none of them. One pair of crawls is
paced, so that rounds have time to finish; the other runs flat out, where the worker competes for the processor.
"""

import argparse
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path
from zlib import crc32

from benchmarks.crawl.measure import BLOGTRAWL, run
from benchmarks.links.saved import SavedSites
from blogtrawl.models.detector.examples import load_examples, save_examples
from blogtrawl.models.detector.training import train
from blogtrawl.models.urls.sites import site_of
from blogtrawl.storage import rounds
from blogtrawl.storage.folder import Folder

PAGES = 7000


def prepare(scratch: Path, seeds: list[str]) -> None:
    crawled = set(map(site_of, seeds))
    starter = [example for example in load_examples() if site_of(f"https://{example.site}/") not in crawled]
    save_examples(scratch / "starter.npz", starter)
    train(starter, "unseen").save(scratch / "model.npz")
    (scratch / "seeds.txt").write_text("\n".join(seeds))


def crawl(scratch: Path, delay: float, workers: bool) -> tuple[float, dict[str, str]]:
    """Returns its pages a second, and its labels by URL."""
    folder = Folder(scratch / f"crawl-{delay}-{workers}")
    folder.models.mkdir(parents=True)
    (folder.models / "starter.npz").hardlink_to(scratch / "starter.npz")
    options = ["--seeds", scratch / "seeds.txt", "--scope", "seeds", "--allow-private", "--max-pages", PAGES]
    options += ["--delay", delay, "--page-model", scratch / "model.npz", "--workers" if workers else "--no-workers"]
    usage = run([*BLOGTRAWL, "crawl", folder.path, *options], every=1.0)
    with closing(folder.read()) as stored, closing(folder.read_control()) as control:
        labels = dict(map(tuple, stored.execute("SELECT url, label FROM pages WHERE in_corpus")))
        decisions = Counter(each.decision for each in rounds.read_rounds(control))
    print(
        f"delay {delay}, workers {'on' if workers else 'off'}: {len(labels):,} pages in {usage.seconds:.1f} s, "
        f"{usage.cpu_seconds:.0f} CPU s, {usage.peak_mb} MB, rounds {dict(decisions)}",
        flush=True,
    )
    return len(labels) / usage.seconds, labels


def compare(scratch: Path, saved: SavedSites, delay: float) -> None:
    (speed_off, off), (speed_on, on) = (crawl(scratch, delay, workers) for workers in (False, True))
    truth = {url: saved.label_of(url) for url in off.keys() & on.keys()}
    is_blog = {url: label != "no" for url, label in truth.items() if label not in (None, "unsure")}
    right = [sum((labels[url] == "blog") == blog for url, blog in is_blog.items()) for labels in (off, on)]
    print(
        f"  accuracy on the {len(is_blog):,} pages of both: off {right[0] / len(is_blog):.2%}, "
        f"on {right[1] / len(is_blog):.2%}; speed on / off {speed_on / speed_off:.2f}",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--delay", type=float, nargs="+", default=[0.5, 0], help="a pair of crawls for each")
    parser.add_argument("--half", type=int, choices=(0, 1), default=0)
    arguments = parser.parse_args()
    saved = SavedSites()
    seeds = [seed for seed in saved.seeds.values() if crc32(site_of(seed).encode()) % 2 == arguments.half]
    with tempfile.TemporaryDirectory() as scratch:
        prepare(Path(scratch), seeds)
        for delay in arguments.delay:
            compare(Path(scratch), saved, delay)


if __name__ == "__main__":
    main()
