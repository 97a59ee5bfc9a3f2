"""The order of simplicity among a grid's settings."""

import math
from collections.abc import Sequence

from prunecv.calculators.grid.reading import ScoreGrid
from prunecv.core.exact import Exact
from prunecv.reading.columns import words
from prunecv.reading.errors import InputError, quoted
from prunecv.reading.numbers import is_number, read_number

Rank = tuple[Exact | float, ...]

_UNLIMITED = words("none|null|inf|unlimited|∞")


def ranks(grid: ScoreGrid, order: str) -> list[Rank]:
    """Each setting's rank, lowest for the simplest. Equal ranks are equally simple."""
    count = len(grid.settings)
    if order.lower() in ("", "rows", "reverse"):
        return [(-at if order.lower() == "reverse" else at,) for at in range(count)]
    listed = [name.strip().casefold() for name in order.split(";" if ";" in order else ",")]
    names = [setting.name.casefold() for setting in grid.settings]
    for known in (names, [str(number) for number in range(1, count + 1)]):
        if sorted(listed) == sorted(known):
            return [(listed.index(name),) for name in known]
    return list(zip(*(_column_ranks(grid, name) for name in listed), strict=True))


def _column_ranks(grid: ScoreGrid, name: str) -> Sequence[Exact | float]:
    sign, heading = (-1, name[1:].strip()) if name.startswith(("-", "−")) else (1, name)
    headings = [parameter.casefold() for parameter in grid.parameters]
    if heading and heading == grid.second.casefold():
        return [sign * (setting.second or 0) for setting in grid.settings]
    if heading not in headings:
        raise InputError(
            f"The order of simplicity names {quoted(heading)}, which is not a column. Use “rows”, "
            "“reverse”, columns such as “depth” or “-alpha”, or every setting’s number."
        )
    values = [setting.values[headings.index(heading)] for setting in grid.settings]
    if all(is_number(value) or _UNLIMITED.fullmatch(value) for value in values):
        return [
            sign * (read_number(value, "point") if is_number(value) else math.inf)
            for value in values
        ]
    folded = [value.casefold() for value in values]
    return [sign * folded.index(value) for value in folded]


def suggestions(grid: ScoreGrid) -> list[str]:
    columns = [name for name in (*grid.parameters, grid.second) if name]
    return ["rows", "reverse", *(sign + name for name in columns for sign in ("", "-"))]
