"""From a user's file to its text."""

from pathlib import Path

from w3lib.encoding import html_to_unicode

from blogtrawl.storage.records import UserError

MAX_INPUT_BYTES = 256 * 1024 * 1024  # about five million addresses

_SAVE_AS_CSV = "is a workbook or an archive, not text. Save it as CSV, or unpack it, and pass that file."
_NOT_TEXT = {
    b"PK\x03\x04": _SAVE_AS_CSV,
    b"\xd0\xcf\x11\xe0": _SAVE_AS_CSV,
    b"\x1f\x8b": "is compressed. Unpack it with gunzip and pass that file.",
    b"{\\rtf": "is rich text. Save it as plain text and pass that file.",
    b"%PDF": "is a PDF, not text. Save its content as plain text or CSV and pass that file.",
}


def decode(data: bytes) -> str:
    """The text, in the encoding that its byte-order mark names or its bytes suggest."""
    return html_to_unicode(None, data)[1]


def read_input(path: Path) -> bytes:
    """A file's bytes, but no more than it takes to know that there are too many."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_INPUT_BYTES + 1)
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the file's name and permissions.") from error


def text_of(data: bytes, name: str) -> str:
    """The text of a list or table. Raises `UserError` if it is too large or is not text."""
    if len(data) > MAX_INPUT_BYTES:
        raise UserError(f"{name} is larger than {MAX_INPUT_BYTES >> 20} MiB. Split it, and pass one part at a time.")
    for signature, problem in _NOT_TEXT.items():
        if data.startswith(signature):
            raise UserError(f"{name} {problem}")
    text = decode(data).rstrip("\0\x1a")
    if "\0" in text:
        raise UserError(f"{name} is not text, or its encoding cannot be told. Save it as UTF-8 and try again.")
    return text
