"""JSON Lines and CSV."""

import csv
import io
import re
from collections.abc import Iterable
from typing import IO

import msgspec
from msgspec import Struct
from msgspec.structs import astuple

from blogtrawl.storage.export.batching import batches

_FORMULA_STARTS = tuple("=+-@\t\n＝＋－＠")
# Controls but tab and line feed. CSV has no way to spell them, and `cat` would hand them to the terminal.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def write_json_lines(file: IO[bytes], records: Iterable[Struct]) -> None:
    encoder = msgspec.json.Encoder()
    for batch in batches(records):
        file.write(encoder.encode_lines(batch))


def write_csv(file: IO[bytes], records: Iterable[Struct], record_type: type[Struct]) -> None:
    file.write(csv_rows([record_type.__struct_fields__]))
    for batch in batches(records):
        file.write(csv_rows(map(cells, batch)))


def csv_rows(rows: Iterable[Iterable[str]]) -> bytes:
    text = io.StringIO()
    # Quoting every cell keeps it whole in a spreadsheet that also splits at semicolons or tabs.
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue().encode()


def cells(record: Struct) -> list[str]:
    return [cell(value) for value in astuple(record)]


def cell(value: object) -> str:
    """A value as text that no spreadsheet runs. Numbers, truth values, lists and objects are spelled as in JSON."""
    if value is None:
        return ""
    text = without_controls(value if isinstance(value, str) else msgspec.json.encode(value).decode())
    return f"'{text}" if text.lstrip(" ").startswith(_FORMULA_STARTS) else text


def without_controls(text: str) -> str:
    return _CONTROLS.sub(" ", text)
