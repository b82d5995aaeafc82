"""Opening a crawl's folder. Storage upgrades its tables, and leaves to us the steps that need `models`."""

import os

from blogtrawl.storage.folder import Folder


def open_folder(path: str | os.PathLike[str]) -> Folder:
    """An existing crawl, brought up to this release's format."""
    return _upgraded(Folder.open(path))


def create_folder(path: str | os.PathLike[str]) -> Folder:
    """The crawl at this path, started empty if there is none."""
    return _upgraded(Folder.create(path))


def _upgraded(folder: Folder) -> Folder:
    if folder.upgrade_steps():
        from blogtrawl.crawler.upgrades import take_steps

        take_steps(folder)
    return folder
