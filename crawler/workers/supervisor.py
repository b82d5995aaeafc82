"""The crawl's side of its worker: start it when there is work, replace it when it dies, never wait for it."""

from blogtrawl.storage.folder import Folder


class Supervisor:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder

    def tick(self, stored_pages: int, new_labels: bool) -> None:
        """Call about once a second."""

    def stop(self) -> None:
        """End the worker at once."""
