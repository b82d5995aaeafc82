"""Line charts, written as SVG."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from math import ceil, floor, log10
from pathlib import Path
from typing import NamedTuple

WIDTH, HEIGHT = 420, 300  # of one panel, with its margins
MARGIN = 50
COLUMNS = 3
TICKS = 6
LEGEND_ROW = 20
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7")  # Okabe and Ito's, which colour-blind readers can tell apart


class Series(NamedTuple):
    """A line, in a band from `low` to `high` if those are given."""

    x: Sequence[float]
    y: Sequence[float]
    low: Sequence[float] = ()
    high: Sequence[float] = ()


class _Axis:
    """Places values between two coordinates, with ticks at round whole numbers."""

    def __init__(self, values: Sequence[float], start: int, end: int) -> None:
        least, most = min(values), max(values)
        rough = max((most - least) / TICKS, 1)
        unit: int = 10 ** floor(log10(rough))
        step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
        last = max(ceil(most / step) * step, step)
        first = min(floor(least / step) * step, last - step)
        self.ticks = range(first, last + 1, step)
        self._start = start
        self._scale: float = (end - start) / (last - first)

    def place(self, value: float) -> float:
        return round(self._start + (value - self.ticks[0]) * self._scale, 1)


def write_chart(path: Path, panels: Mapping[str, Mapping[str, Series]], x_label: str, caption: str = "") -> None:
    """`panels` has each panel's series under its title. All panels show the same series, and share a legend."""
    names = list(next(iter(panels.values())))
    legend_top = ceil(len(panels) / COLUMNS) * HEIGHT
    width = min(len(panels), COLUMNS) * WIDTH
    height = legend_top + LEGEND_ROW * (len(names) + 2)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        ' font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for number, (title, series) in enumerate(panels.items()):
        row, column = divmod(number, COLUMNS)
        parts.append(f'<g transform="translate({column * WIDTH} {row * HEIGHT})">')
        parts += _panel(title, list(series.values()), x_label)
        parts.append("</g>")
    parts += _legend(names, caption, legend_top)
    path.write_text("\n".join([*parts, "</svg>\n"]), encoding="utf-8")


def _panel(title: str, lines: Sequence[Series], x_label: str) -> Iterator[str]:
    left, right, top, bottom = MARGIN, WIDTH - MARGIN // 2, MARGIN, HEIGHT - MARGIN
    across = _Axis([x for line in lines for x in line.x], left, right)
    up = _Axis([y for line in lines for y in (*line.y, *line.low, *line.high)], bottom, top)

    def points(xs: Sequence[float], ys: Sequence[float]) -> str:
        return " ".join(f"{across.place(x)},{up.place(y)}" for x, y in zip(xs, ys, strict=True))

    yield _text(title, (left + right) / 2, top - 15, "middle")
    yield _text(x_label, (left + right) / 2, bottom + 38, "middle")
    for tick in across.ticks:
        yield f'<path d="M{across.place(tick)} {top}V{bottom}" stroke="#ddd"/>'
        yield _text(f"{tick:,}", across.place(tick), bottom + 18, "middle")
    for tick in up.ticks:
        yield f'<path d="M{left} {up.place(tick)}H{right}" stroke="#ddd"/>'
        yield _text(f"{tick:,}", left - 6, up.place(tick) + 4, "end")
    for line, colour in zip(lines, COLOURS, strict=False):
        if line.low:
            outline = f"{points(line.x, line.low)} {points(line.x[::-1], line.high[::-1])}"
            yield f'<polygon points="{outline}" fill="{colour}" fill-opacity="0.2"/>'
        yield f'<polyline points="{points(line.x, line.y)}" fill="none" stroke="{colour}" stroke-width="2"/>'


def _legend(names: Sequence[str], caption: str, top: int) -> Iterator[str]:
    for row, name in enumerate(names):
        y = top + LEGEND_ROW * (row + 1)
        yield f'<path d="M{MARGIN} {y - 4}h24" stroke="{COLOURS[row]}" stroke-width="2"/>'
        yield _text(name, MARGIN + 32, y, "start")
    yield _text(caption, MARGIN, top + LEGEND_ROW * (len(names) + 1), "start")


def _text(text: str, x: float, y: float, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'
