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
from prunecv.worked.figures import Plot, Shares

TOP, BOTTOM = 34, 244
# A plot is about 260 px wide on a phone and 600 px on a desktop; a character is about 7.5 px.
_PERCENT_PER_CHARACTER = {"narrow": 2.9, "wide": 1.25}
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


def plot_html(plot: Plot) -> str:
    points = [point for series in plot.series for point in series.points]
    heights = [point.y + side * point.bar for point in points for side in (-1, 1)]
    heights += [level.y for level in plot.levels]
    y_ticks = round_ticks(min(heights), max(heights))
    across = [point.x for point in points]
    inset = 12 if max(len(label) for _, label in plot.ticks) > 5 else 8
    x = Scale(min(across), max(across), inset, 100 - inset)
    y = Scale(y_ticks[0][0], y_ticks[-1][0], BOTTOM, TOP)
    series = [
        (
            each,
            " ".join([f"{x(point.x)},{y(point.y)}" for point in each.points]),
            [(x(p.x), y(p.y), y(p.y + p.bar), y(p.y - p.bar), p.mark) for p in each.points],
        )
        for each in plot.series
    ]
    return template("plot.html").render(
        plot=plot,
        bottom=BOTTOM,
        series=series,
        x_ticks=_spaced_ticks([(x(value), label) for value, label in plot.ticks]),
        y_ticks=[(y(value), label) for value, label in y_ticks],
        levels=[(y(level.y), level.label) for level in plot.levels],
    )


def shares_html(figure: Shares) -> str:
    bars = []
    for label, shares in figure.bars:
        start, segments = 0.0, []
        for name, share in zip(figure.parts, shares, strict=True):
            segments.append((round(start, 2), round(100 * share, 2), name, f"{share:.1%}"))
            start += 100 * share
        bars.append((label, segments))
    return template("shares.html").render(figure=figure, bars=bars)
