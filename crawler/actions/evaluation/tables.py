"""Plain tables for the terminal."""

from collections.abc import Iterable, Sequence

from blogtrawl.crawler.base.terminal import show


def show_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print columns under their names: those that begin with a digit to the right, the others to the left."""
    body = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(header, *body, strict=True)]
    numeric = [any(row[column][:1].isdigit() for row in body) for column in range(len(header))]
    for row in (header, *body):
        cells = zip(row, widths, numeric, strict=True)
        show("  ".join(cell.rjust(width) if right else cell.ljust(width) for cell, width, right in cells).rstrip())
