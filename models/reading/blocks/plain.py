"""Blocks as plain text: blank lines between paragraphs, list items and table rows one a line, code as it was."""

from collections.abc import Iterable

from blogtrawl.storage.records import Block, Nest


def plain_text(blocks: Iterable[Block]) -> str:
    """Of those that are body."""
    parts = []
    before: list[Nest] = []
    for block in blocks:
        if not (block.is_body and block.text):
            continue
        nests = block.nests
        if nests and nests[-1].kind == "item" and nests[-1] not in before:
            is_next_item = any(nest.kind == "item" for nest in before)
            parts.append(("\n" if is_next_item else "\n\n") + _bullet(nests))
        else:
            parts.append("\n\n")
        parts.append(_table(block.text) if block.kind == "table" else block.text)
        before = nests
    return "".join(parts).lstrip("\n")


def _bullet(nests: list[Nest]) -> str:
    indent = "  " * (sum(nest.kind == "item" for nest in nests) - 1)
    return f"{indent}{nests[-1].label}. " if nests[-1].label else f"{indent}- "


def _table(text: str) -> str:
    return "\n".join(row.replace("\t", " | ").strip() for row in text.split("\n"))
