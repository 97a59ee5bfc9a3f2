"""Figures into SVG.

Across, positions are percentages, and down they are pixels. A figure then fills any width while
its text and marks keep their size.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from prunecv.paths import TEMPLATES
from prunecv.worked.figures import Diagram, Figure, Intervals, Plot, Strips

TOP, BOTTOM = 34, 244
# A plot is about 260 px wide on a phone and 440 px or more otherwise; a character is 7 px.
_PERCENT_PER_CHARACTER = {"narrow": 2.6, "wide": 1.55}
_LONGEST_TICK = 16


@cache
def template(name: str) -> Template:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES / "figures"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(name)


@dataclass(frozen=True)
class Scale:
    """A straight-line map from the data's units to the figure's."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low) if self.high > self.low else 0.5
        return round(self.start + share * (self.end - self.start), 1)


def round_ticks(low: float, high: float, count: int = 4) -> list[tuple[float, str]]:
    """Evenly spaced round values, from at or below `low` to at or above `high`."""
    if high - low <= abs(high) * 1e-9:
        margin = abs(high) / 10 or 0.1
        low, high = (max(low - margin, 0) if low >= 0 else low - margin), high + margin
    power = math.floor(math.log10((high - low) / count))
    step = next(s * 10.0**power for s in (1, 2, 5, 10) if s * 10.0**power * count >= high - low)
    places = max(0, -math.floor(math.log10(step) + 1e-9))
    values = [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]
    plain = places <= 5 and max(abs(low), abs(high)) < 1e6
    digits = max(1, math.ceil(math.log10(max(abs(low), abs(high)) / step)) + 1)
    style = f".{places}f" if plain else f".{digits}g"
    return [(value, format(value, style).replace("-", "−")) for value in values]


def _spaced_ticks(ticks: Sequence[tuple[float, str]]) -> list[tuple[float, str, str]]:
    """The labels that have room, each with the class "wide" if a phone has none for it."""
    edges = dict.fromkeys(_PERCENT_PER_CHARACTER, -math.inf)
    kept = []
    for x, label in sorted(ticks):
        text = label if len(label) <= _LONGEST_TICK else label[: _LONGEST_TICK - 1] + "…"
        room = ""
        for width in ("wide", "narrow"):
            reach = (len(text) + 1) * _PERCENT_PER_CHARACTER[width] / 2
            if x - reach < edges[width]:
                break
            edges[width], room = x + reach, width
        if room:
            kept.append((x, text, room))
    return kept


def figure_html(figure: Figure) -> str:
    match figure:
        case Plot():
            return template("plot.html").render(figure=figure, **_plot(figure))
        case Intervals():
            return template("intervals.html").render(figure=figure, **_intervals(figure))
        case Strips():
            return template("strips.html").render(figure=figure, rows=_strips(figure))
        case Diagram():
            return template("diagram.html").render(figure=figure, **_diagram(figure))


def _plot(plot: Plot) -> dict[str, object]:
    points = [point for series in plot.series for point in series.points]
    heights = [point.y + side * point.bar for point in points for side in (-1, 1)]
    heights += [level.value for level in plot.levels if not level.upright]
    y_ticks = round_ticks(min(heights), max(heights))
    y = Scale(y_ticks[0][0], y_ticks[-1][0], BOTTOM, TOP)
    low, high = min(point.x for point in points), max(point.x for point in points)
    x_ticks = plot.ticks or [tick for tick in round_ticks(low, high, 6) if low <= tick[0] <= high]
    inset = 12 if any(len(label) > 5 for _, label in plot.ticks) else 8
    x = Scale(low, high, inset, 100 - inset)
    series = [
        (
            each,
            " ".join([f"{x(point.x)},{y(point.y)}" for point in each.points]),
            [(x(p.x), y(p.y), y(p.y + p.bar), y(p.y - p.bar), p.mark) for p in each.points],
        )
        for each in plot.series
    ]
    line_names: list[tuple[float, float, str]] = []
    for each, _, ((start, height, *_), *_) in series:
        if each.style == "line" and all(abs(height - taken) >= 11 for _, taken, _ in line_names):
            line_names.append((start, height, each.label))
    return {
        "line_names": line_names,
        "top": TOP,
        "bottom": BOTTOM,
        "series": series,
        "x_ticks": _spaced_ticks([(x(value), label) for value, label in x_ticks]),
        "y_ticks": [(y(value), label) for value, label in y_ticks],
        "levels": [((x if each.upright else y)(each.value), each) for each in plot.levels],
    }


def _intervals(figure: Intervals) -> dict[str, object]:
    ends = [row.value + side * row.bar for row in figure.rows for side in (-1, 1)]
    ends += [level.value for level in figure.levels]
    ticks = round_ticks(min(ends), max(ends))
    x = Scale(ticks[0][0], ticks[-1][0], 6, 94)
    return {
        "rows": [
            (row, x(row.value - row.bar), x(row.value), x(row.value + row.bar))
            for row in figure.rows
        ],
        "ticks": _spaced_ticks([(x(value), label) for value, label in ticks]),
        "levels": [(x(level.value), level) for level in figure.levels],
    }


def _strips(figure: Strips) -> list[object]:
    rows: list[object] = []
    for label, segments in figure.rows:
        start, placed = 0.0, []
        for segment in segments:
            width, characters = 100 * segment.share, max(len(segment.name), len(segment.detail))
            fits = [
                room for room, each in _PERCENT_PER_CHARACTER.items() if characters * each < width
            ]
            placed.append((round(start, 2), round(width, 2), next(iter(fits), ""), segment))
            start += width
        rows.append((label, placed))
    return rows


def _diagram(figure: Diagram) -> dict[str, object]:
    """Leaves take equal slots from left to right, and a parent stands midway over its children."""
    boxes = figure.boxes
    children: list[list[int]] = [[] for _ in boxes]
    depths, spans, starts = [0] * len(boxes), [1] * len(boxes), [0] * len(boxes)
    for at, box in enumerate(boxes):
        if box.parent is not None:
            children[box.parent].append(at)
            depths[at] = depths[box.parent] + 1
    for at in reversed(range(len(boxes))):
        spans[at] = sum(spans[child] for child in children[at]) or 1
    for at, own in enumerate(children):
        for order, child in enumerate(own):
            starts[child] = starts[at] + sum(spans[sibling] for sibling in own[:order])
    centres = [start + 0.5 for start in starts]
    for at in reversed(range(len(boxes))):
        if children[at]:
            centres[at] = (centres[children[at][0]] + centres[children[at][-1]]) / 2
    widths = [14 + round(7.2 * max(map(len, box.lines))) for box in boxes]
    tallest = 8 + 17 * max(len(box.lines) for box in boxes)
    places = [
        (
            round(100 * centre / spans[0], 2),
            2 + depth * (tallest + 30),
            width,
            8 + 17 * len(box.lines),
        )
        for box, centre, depth, width in zip(boxes, centres, depths, widths, strict=True)
    ]
    return {
        "places": places,
        "least_width": spans[0] * (max(widths) + 4),
        "height": max(depths) * (tallest + 30) + tallest + 4,
    }
