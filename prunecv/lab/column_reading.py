"""A column's cells, read as numbers, dates or categories. A slip in it is not guessed at."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from prunecv.lab import dates
from prunecv.lab.amounts import plain_numbers
from prunecv.lab.columns import (
    MISSING_WORDS,
    NO_NUMBER,
    Column,
    Kind,
    categories,
    looked_up,
    read_numbers,
    with_gaps_like,
)
from prunecv.lab.engine.arrays import Floats, Integers
from prunecv.lab.sentences import listed
from prunecv.parsing.errors import InputError, quoted
from prunecv.parsing.numbers import AmbiguousNumberError, Marks, decimal_mark, either_way

_LONGEST_MISSING = max(map(len, MISSING_WORDS))
# Words among this few different whole numbers, as in 0, 1, 2, 3+, are taken to be meant.
_FEW_NUMBERS = 10
_PROBED_CELLS = 200
_WITH_UNIT = re.compile(r"-?[\d.,]+ ?(?P<unit>[^\d\s.,]{1,8})")
_DECIMAL_MARKS: tuple[Kind, ...] = ("decimal-point", "decimal-comma")
_DAY_ORDERS: tuple[Kind, ...] = ("day-first", "month-first")


def read_column(name: str, cells: Sequence[str], marks: Marks, lines: Integers) -> Column:
    """The column that these cells make. `lines` has each cell's row in the file, counted from 1."""

    def place(cell: str) -> str:
        return f"Row {lines[cells.index(cell)]}, column {quoted(name)}:"

    short = {cell for cell in set(cells) if len(cell) <= _LONGEST_MISSING}
    missing = {cell for cell in short if not cell or cell.casefold() in MISSING_WORDS}
    present = [cell for cell in cells if cell not in missing] if missing else cells
    if not present:
        written = categories(name, cells, marks).written
        return Column(name, "number", np.full(len(cells), np.nan), written=written)
    probed = Counter(present[:: len(present) // _PROBED_CELLS + 1])
    # Where cells repeat, reading each different one once, as below, is quicker still.
    if 2 * len(probed) > probed.total() and (values := plain_numbers(present, marks)) is not None:
        return Column(name, "number", _with_gaps(values, cells, missing))
    dated = sum(count for cell, count in probed.items() if dates.looks_like_date(cell))
    if 2 * dated > probed.total() and (column := _dates(name, cells, present, marks, place)):
        return column
    # A column of names is not worth the grammar's time on each of them.
    numbers, refusals = read_numbers(list(probed), marks)
    if refusals and not numbers and not _doubtful_cell(probed, numbers, refusals):
        return categories(name, cells, marks)
    counts = Counter(present)
    numbers, refusals = read_numbers(list(counts), marks)
    if not refusals:
        return _numbers(name, cells, numbers, marks)
    column = categories(name, cells, marks)
    if cell := _doubtful_cell(counts, numbers, refusals):
        doubt = f"{place(cell)} {refusals[cell]}"
        if isinstance(refusals[cell], AmbiguousNumberError):
            doubt += " Or state the column’s decimal mark, as its type."
            return replace(column, doubt=doubt, offers=_DECIMAL_MARKS)
        doubt += " Write it as a bare number, or leave it blank if the value is missing."
        return replace(column, doubt=doubt)
    if not numbers:
        return column
    note = f"{quoted(name)} is read as categories, because of {listed(list(refusals))}."
    return replace(column, notes=(*column.notes, note))


def with_one_kind_of_gap(
    columns: Sequence[Column], cells: Sequence[Sequence[str]]
) -> tuple[Column, ...]:
    """A file's columns. If NA marks a missing number in it, NA is no category's level either."""
    pairs = list(zip(columns, cells, strict=True))
    mixed = [
        not each.doubt and any(level.casefold() in MISSING_WORDS for level in each.levels)
        for each in columns
    ]
    if not any(mixed):
        return tuple(columns)
    numbers = ((each, own) for each, own in pairs if each.kind == "number")
    gaps = {own[row] for each, own in numbers for row in np.flatnonzero(each.missing).tolist()}
    return tuple(
        with_gaps_like(each, own, gaps) if is_mixed and gaps & set(each.levels) else each
        for (each, own), is_mixed in zip(pairs, mixed, strict=True)
    )


def _numbers(name: str, cells: Sequence[str], numbers: dict[str, float], marks: Marks) -> Column:
    """A column of numbers.

    Thousands that the column does not prove are noted, and can be read the other way.
    """
    column = Column(name, "number", looked_up(cells, numbers))
    if len(numbers) <= _FEW_NUMBERS and any(cell.casefold() in NO_NUMBER for cell in set(cells)):
        # In a few new records, "None" may be all that there is of a category.
        as_text = categories(name, cells, marks)
        column = replace(column, written=as_text.written or as_text)
    mark = "." if marks == "comma" else ","
    grouped = next((cell for cell in numbers if mark in cell and either_way(cell)), None)
    if grouped is None or any(map(decimal_mark, numbers)):
        return column
    note = f"In {quoted(name)}, {quoted(grouped)} is read as {numbers[grouped]:.0f}."
    as_text = categories(name, cells, marks)
    return replace(column, notes=(note,), offers=_DECIMAL_MARKS, written=as_text.written or as_text)


def _dates(
    name: str,
    cells: Sequence[str],
    present: Sequence[str],
    marks: Marks,
    place: Callable[[str], str],
) -> Column | None:
    """A column of dates.

    None if they only look like dates, as the seasons 2018-19 and 2019-20 do.
    """
    distinct = [cell for cell in dict.fromkeys(present) if cell.casefold() not in NO_NUMBER]
    try:
        days = dates.read_dates(distinct)
    except dates.UnknownOrderError as error:
        doubt = (
            f"{place(str(error))} {quoted(str(error))} may have the day or the month first, and no "
            "other date settles it. State which, as the column’s type."
        )
        return replace(categories(name, cells, marks), doubt=doubt, offers=_DAY_ORDERS)
    slips = [cell for cell in distinct if cell not in days]
    may_be_seasons = all(len(cell) == 7 for cell in distinct)
    if 2 * len(slips) > len(distinct) or (slips and may_be_seasons):
        return None
    if not slips:
        as_text = categories(name, cells, marks) if may_be_seasons else None
        written = as_text and (as_text.written or as_text)
        return Column(name, "number", looked_up(cells, days), is_date=True, written=written)
    doubt = (
        f"{place(slips[0])} {quoted(slips[0])} is not a date like the others. Mend it, or leave it "
        "blank if the date is missing."
    )
    return replace(categories(name, cells, marks), doubt=doubt, offers=_DAY_ORDERS)


def _doubtful_cell(
    counts: Counter[str], numbers: dict[str, float], refusals: dict[str, InputError]
) -> str | None:
    """A cell that cannot be read, if the column seems to be meant as numbers all the same."""
    unclear = [cell for cell, error in refusals.items() if isinstance(error, AmbiguousNumberError)]
    words = [
        cell for cell, error in refusals.items() if not isinstance(error, AmbiguousNumberError)
    ]
    if 2 * sum(counts[cell] for cell in words) > counts.total():
        units = {match and match["unit"] for match in map(_WITH_UNIT.fullmatch, words)}
        measured = len(words) > _FEW_NUMBERS and len(units) == 1 and None not in units
        return words[0] if measured else None
    if unclear:
        return unclear[0]
    are_codes = len(numbers) <= _FEW_NUMBERS and all(map(float.is_integer, numbers.values()))
    spreadsheet_errors = [cell for cell in words if cell.startswith("#")]
    return next(iter(spreadsheet_errors), None) if are_codes else words[0]


def _with_gaps(values: Floats, cells: Sequence[str], missing: set[str]) -> Floats:
    if not missing:
        return values
    spread = np.full(len(cells), np.nan)
    spread[[cell not in missing for cell in cells]] = values
    return spread
