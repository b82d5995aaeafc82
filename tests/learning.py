"""A small, plain world for the learners: blogs whose posts are dated, and shops whose pages are not."""

import shutil
from contextlib import closing

from blogtrawl.crawler.actions.importing import import_documents
from blogtrawl.crawler.base.settings import Settings, save_settings
from blogtrawl.crawler.folder.control import submit
from blogtrawl.models.detector.examples import save_examples
from blogtrawl.models.detector.features.vectors import Example, vectorise
from blogtrawl.models.detector.training import train
from blogtrawl.models.heuristic import detect
from blogtrawl.models.reading.page import read_page
from blogtrawl.storage import rounds
from blogtrawl.storage.commands import UseModel
from blogtrawl.storage.folder import Folder
from blogtrawl.storage.records import Document
from tests.web import page, post, prose

HTML = [("Content-Type", "text/html")]
SETTINGS = Settings(processes=1, order="breadth")


def post_document(site, number):
    url = f"https://{site}/2024/03/walk-{number}"
    return Document(url, post(f"Walk {number}", text=prose(url, 3)).encode(), HTML)


def product_document(site, number):
    url = f"https://{site}/products/lamp-{number}"
    return Document(url, page(f"Lamp {number}", "/cart", text=f"Add to cart. {prose(url, 3)}").encode(), HTML)


def world(name, sites, pages):
    """So many blogs and so many shops, with so many pages each."""
    for number in range(pages):
        for site in range(sites):
            yield post_document(f"{name}-diary{site}.example", number)
            yield product_document(f"{name}-shop{site}.example", number)


def true_label(url):
    return "blog" if "-diary" in url else "non-blog"


def vector_of(document):
    reading = read_page(document)
    return vectorise(reading, detect(reading))


def examples_of(documents):
    return [Example(vector_of(each), each.url.split("/")[2], true_label(each.url)) for each in documents]


def learning_folder(path, documents):
    """A folder that starts from a small model and its starter set, so that its rounds are quick."""
    folder = Folder.create(path)
    save_settings(folder, SETTINGS)
    give_small_model(folder)
    import_documents(folder, documents)
    return folder


def give_small_model(folder):
    starter = examples_of(world("starter", 20, 1))
    folder.models.mkdir(exist_ok=True)
    save_examples(folder.models / "starter.npz", starter)
    train(starter, "small").save(folder.models / "small.npz")
    submit(folder, UseModel("page_model", "models/small.npz"))


def copy_of(folder, path):
    return Folder.open(shutil.copytree(folder.path, path))


def query(folder, sql, *parameters):
    with closing(folder.read()) as stored:
        return [tuple(row) for row in stored.execute(sql, parameters)]


def read(folder, reader=rounds.read_rounds):
    with closing(folder.read_control()) as control:
        return reader(control)
