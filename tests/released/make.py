"""Write folder.tar.xz and scores.json: a crawl folder of commit 8ffbd9a, and what that commit read from it.

Run it in a checkout of that commit, whose code and test helpers it uses:

    PYTHONPATH=. .venv/bin/python PATH/TO/tests/released/make.py

Three generated blogs on loopback are crawled until a budget stops the crawl, and generated blogs and shops are
imported. A user labels four pages. A page model and a link model are then promoted. The page models start from a small
generated starter set, which keeps the files small.
"""

import json
import os
import tarfile
import tempfile
from pathlib import Path

from blogtrawl.crawler.control import see_applied, submit_labels
from blogtrawl.crawler.importing import import_documents
from blogtrawl.crawler.workers.links.predicting import link_model_of, load_predictor
from blogtrawl.crawler.workers.links.round import run_round
from blogtrawl.crawler.workers.training import train
from blogtrawl.models.detector.examples import load_examples
from blogtrawl.models.detector.model import PageModel
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import UserLabel
from tests.learning import give_small_model, world
from tests.links import blog_routes
from tests.web import Crawl, Site, page, redirect

HERE = Path(__file__).resolve().parent
PORTS = (28461, 28462, 28463)


def serve(port):
    others = {f"/2024/03/17/a-plain-page-{number}": f"Read this page of mine {number}" for number in range(50)}
    routes = blog_routes(60, folder="/docs", more={"/moved": "Moved", "/missing": "Missing"} | others)
    routes |= {path: page(f"{path} {port}") for path in others} | {"/moved": redirect("/docs/entry-number-0")}
    site = Site(routes, address="127.0.0.1")
    site.stop()
    site._address = ("127.0.0.1", port)
    site.start()


def fill(crawl):
    folder = Folder.create(crawl.path)
    give_small_model(folder)
    for port in PORTS:
        serve(port)
    seeds = [f"http://127.0.0.1:{port}/" for port in PORTS]
    crawl.run(*seeds, detector="model", order="learned", scope="seeds", max_pages=320)
    import_documents(folder, world("web", 10, 2))
    labels = [
        UserLabel("https://web-diary1.example/2024/03/walk-0", "blog", "post", "personal"),
        UserLabel("https://web-diary2.example/2024/03/walk-0", "non-blog"),
        UserLabel("https://web-shop1.example/products/lamp-0", "non-blog"),
        UserLabel(f"{seeds[0]}docs/entry-number-0", "blog"),
    ]
    submit_labels(folder, labels, "table")
    assert train(folder, print)[-1].decision == "promoted"
    assert run_round(folder).is_promoted
    see_applied(folder, 0)


def scores(folder):
    model = PageModel.load(folder.models / "page-1.npz")
    link_model = link_model_of(folder)
    return {
        "pages": [model.log_odds(each.vector) for each in load_examples(folder.models / "starter.npz")[:4]],
        "links": {name: [link_model.worth[name], link_model.post[name]] for name in list(link_model.worth)[::200]},
        "words": sorted(load_predictor(folder).predict_typed("Notes on my violin").words),
    }


def without_owner(member):
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        crawl = Crawl(Path("crawl"))
        fill(crawl)
        (HERE / "scores.json").write_text(json.dumps(scores(crawl.folder)) + "\n")
        with tarfile.open(HERE / "folder.tar.xz", "w:xz") as archive:
            archive.add("crawl", filter=without_owner)
