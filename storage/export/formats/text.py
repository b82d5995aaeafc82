"""Texts: a folder for each site, a file for each entry, and a table of what is known about each file."""

import re
from collections.abc import Iterable
from pathlib import Path

from blogtrawl.storage.export.formats.lines import cell, csv_rows, without_controls
from blogtrawl.storage.export.records import EntryRecord, TextForm

INDEX = "index.csv"

_COLUMNS = [name for name in EntryRecord.__struct_fields__ if name != "text"]
_UNSAFE = re.compile(r"[^A-Za-z0-9.-]|^[.-]")
_MAX_NAME = 120
_EXTENSIONS = {"plain": "txt", "markdown": "md"}


def write_texts(folder: Path, entries: Iterable[EntryRecord], form: TextForm) -> None:
    with (folder / INDEX).open("wb") as index:
        index.write(csv_rows([["file", *_COLUMNS]]))
        for entry in entries:
            name = f"{_folder_name(entry.site)}/{entry.id}.{_EXTENSIONS[form]}"
            file = folder / name
            file.parent.mkdir(exist_ok=True)
            file.write_bytes(f"{without_controls(entry.text)}\n".encode())
            index.write(csv_rows([[name, *(cell(getattr(entry, column)) for column in _COLUMNS)]]))


def _folder_name(site: str) -> str:
    name = _UNSAFE.sub("_", site)[:_MAX_NAME]
    return f"_{name}" if name == INDEX else name
