"""The most that a known template could save, by replaying a crawl with the work that it might spare simply left out.

python -m benchmarks.crawl.shortcuts FOLDER

Every page but an index is taken to fit, from its site's first, and nothing checks the fit or reads its fields.
"""

import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from copy import copy
from unittest.mock import patch

from benchmarks.crawl.stages import job_for
from blogtrawl.crawler.analysis.analyser import Analyser
from blogtrawl.crawler.analysis.messages import BATCH_SIZE, Setup
from blogtrawl.crawler.base.settings import Settings
from blogtrawl.models.reading import page
from blogtrawl.models.reading.tree import walk
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.queries.stored import PageReader

SEARCHES = {"find_listing": None, "find_clues": [], "take_off_pager": None, "take_off_gate": None}


def without_searches(stack, fitting):
    def skipping(search, nothing):
        return lambda reading, *rest: nothing if reading.url in fitting else search(reading, *rest)

    for name, nothing in SEARCHES.items():
        stack.enter_context(patch.object(page, name, skipping(getattr(page, name), nothing)))
    stack.enter_context(patch.object(page, "detect_language", lambda *_: "en"))


def without_menus(stack, fitting):
    def enter(walker, node, box, depth, original=walk._Walker.enter):
        is_around = box.roles & walk._AROUND and box.tag != "body" and walker.reading.url in fitting
        return bool(is_around and node.css_first("h1, article, main") is None) or original(walker, node, box, depth)

    stack.enter_context(patch.object(walk._Walker, "enter", enter))


WAYS = {"as it is": [], "no menus": [without_menus], "no searches": [without_searches]}
WAYS["neither"] = [without_menus, without_searches]


def main(folder):
    stored = list(PageReader(Folder.open(folder).read()).scan())
    fitting = {each.document.url for each in stored if each.row["kind"] != "index"}
    spent = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        setup = Setup(str(Folder.create(scratch).path), Settings())
        ways = [(name, shortcuts, Analyser(setup)) for name, shortcuts in WAYS.items()]
        for start in range(0, len(stored), BATCH_SIZE):
            ways.append(ways.pop(0))  # the first to see a batch fills the caches for the others
            for name, shortcuts, analyser in ways:
                jobs = [job_for(copy(each.document)) for each in stored[start : start + BATCH_SIZE]]
                with ExitStack() as stack:
                    for shortcut in shortcuts:
                        shortcut(stack, fitting)
                    began = time.thread_time()
                    analyser.analyse(jobs)
                    spent[name] += time.thread_time() - began
    for name in WAYS:
        print(f"{name:<12} {spent[name] / spent['as it is']:.0%}")
    bodies = Counter(each.document.body for each in stored)
    print(f"bodies that repeat an earlier one byte for byte: {1 - len(bodies) / len(stored):.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
