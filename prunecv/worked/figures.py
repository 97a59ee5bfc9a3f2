"""What a figure shows, in the units of its data. `render` lays it out."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    bar: float = 0.0
    mark: str = ""


@dataclass(frozen=True)
class Series:
    label: str
    points: tuple[Point, ...]
    joined: bool = True


@dataclass(frozen=True)
class Level:
    """A horizontal line across the plot."""

    y: float
    label: str


@dataclass(frozen=True)
class Plot:
    """`ticks` are the labelled places on the x axis; crowded ones are left out."""

    title: str
    description: str
    x_label: str
    y_label: str
    ticks: tuple[tuple[float, str], ...]
    series: tuple[Series, ...]
    levels: tuple[Level, ...] = ()


@dataclass(frozen=True)
class Shares:
    """Bars that each divide one whole among the same parts."""

    title: str
    description: str
    parts: tuple[str, ...]
    bars: tuple[tuple[str, tuple[float, ...]], ...]
