"""Pages that were fetched by something else: WARC, ARC and WACZ files, HTML files, and folders of them."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from blogtrawl.storage.records import Document, UserError
from blogtrawl.storage.sources.files import ARCHIVE_NAME, MAX_DOCUMENT_BYTES, TOO_LARGE, Format, sniff
from blogtrawl.storage.sources.saved import SavedPages
from blogtrawl.storage.sources.unpacking import describe, unpacked_start

_PARTS_FOLDERS = ("files", "dateien", "fichiers", "archivos", "arquivos", "file", "bestanden", "pliki", "filer")


def read_documents(path: Path, on_skip: Callable[[str], None], is_divided: bool = False) -> Iterator[Document]:
    """The pages in a file or under a folder, one at a time. Their URLs are not yet normalised.

    `on_skip` gets a message, naming the file, for whatever is damaged, too large or no page.
    A folder that `is_divided` is read without the archives that `divide_folder` gives.
    Raises `UserError` if the path cannot be read or is nothing that holds pages.
    """
    if path.is_dir():
        yield from _read_folder(path, on_skip, is_divided)
        return
    try:
        found = sniff(path)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {describe(error)}. Check the file's name and permissions.") from error
    if found is None:
        raise UserError(f"{path} is neither HTML nor a WARC file. Pass one of those, or a folder of saved pages.")
    yield from _read_file(path, found, SavedPages(path), on_skip)


def divide_folder(folder: Path) -> tuple[list[Path], bool]:
    """The files under it that are named as archives, and whether there is anything else to read or to report."""
    notes: list[str] = []
    archives, holds_more = [], False
    for path in _files_under(folder, notes.append):
        if ARCHIVE_NAME.search(path.name):
            archives.append(path)
        else:
            holds_more = True
    return archives, holds_more or bool(notes)


def _read_folder(folder: Path, on_skip: Callable[[str], None], is_divided: bool) -> Iterator[Document]:
    saved = SavedPages(folder)
    others = 0
    for path in _files_under(folder, on_skip):
        if is_divided and ARCHIVE_NAME.search(path.name):
            continue
        try:
            found = sniff(path)
        except OSError as error:
            on_skip(f"{path}: {describe(error)}")
            continue
        if found is None:
            others += 1
        else:
            yield from _read_file(path, found, saved, on_skip)
    if others:
        on_skip(f"{folder}: files that are neither HTML nor WARC: {others:,}")


def _files_under(folder: Path, on_skip: Callable[[str], None]) -> Iterator[Path]:
    """In a fixed order. A link out of the folder is not followed: in a download, it could lead to a private file."""
    for parent, folders, names in os.walk(
        folder, onerror=lambda error: on_skip(f"{error.filename}: {describe(error)}")
    ):
        present = set(names)
        folders[:] = sorted(name for name in folders if not name.startswith(".") and not _holds_parts(name, present))
        for name in sorted(names):
            path = Path(parent, name)
            if name.startswith(".") or (name.endswith((".gz", ".orig")) and path.stem in present):
                continue  # hidden, or a twin that a server or wget keeps
            if path.is_symlink() and not path.resolve().is_relative_to(folder.resolve()):
                on_skip(f"{path}: a link that leads out of the folder")
            elif path.is_file():
                yield path


def _holds_parts(folder_name: str, files_beside: set[str]) -> bool:
    """Browsers put a saved page's frames and images into "NAME_files", in the user's language."""
    return any(
        f"{folder_name.rpartition(mark)[0]}.{extension}" in files_beside
        for mark in ("_", "-")
        for extension in ("html", "htm")
        if folder_name.rpartition(mark)[2].lower() in _PARTS_FOLDERS
    )


def _read_file(path: Path, found: Format, saved: SavedPages, on_skip: Callable[[str], None]) -> Iterator[Document]:
    if found == "archive":
        from blogtrawl.storage.sources.warc import read_warc

        with path.open("rb") as file:
            yield from read_warc(file, str(path), on_skip)
        return
    try:
        with path.open("rb") as file:
            body = unpacked_start(file, MAX_DOCUMENT_BYTES + 1)
        saved_at = path.stat().st_mtime
    except OSError as error:
        on_skip(f"{path}: {describe(error)}")
        return
    if len(body) > MAX_DOCUMENT_BYTES:
        on_skip(f"{path}: {TOO_LARGE}")
    elif not body.strip():
        on_skip(f"{path}: the file is empty")
    else:
        yield Document(saved.url_of(path, body), body, [("Content-Type", "text/html")], saved_at)
