"""One column of a data set: its cells, read as numbers or as categories."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from prunecv.core.trees.arrays import Flags, Floats, Integers
from prunecv.lab.sentences import listed
from prunecv.reading.errors import InputError, quoted
from prunecv.reading.numbers import AmbiguousNumberError, Marks, read_number
from prunecv.reading.tables import MAX_MAGNITUDE
from prunecv.worked.notation import counted

Kind = Literal["number", "category"]

_MISSING = frozenset({"", "?", "na", "n/a", "#n/a", "<na>", "nan", "null"})
_LONGEST_MISSING = max(map(len, _MISSING))
# Among numbers these mean "no value" too, but among categories they may be names.
_NO_NUMBER = frozenset({"-", "\u2013", "\u2014", ".", "none"})
_CURRENCY = "$€£¥ "
_FLOAT_DIGITS = 15
_DECIMAL_MARKS = {"default": r"\.", "point": r"\.", "comma": ",", "unmarked": "(?!)"}
# What `float` reads as the number grammar would, and far more quickly.
_PLAIN = {
    marks: re.compile(rf"-?\d{{1,15}}(?:{mark}\d{{1,30}})?(?:[eE][+-]?\d{{1,3}})?", re.ASCII)
    for marks, mark in _DECIMAL_MARKS.items()
}
# Words among this few different whole numbers, as in 0, 1, 2, 3+, are taken to be meant.
_FEW_NUMBERS = 10
_PROBED_CELLS = 200
_WITH_UNIT = re.compile(r"-?[\d.,]+ ?(?P<unit>[^\d\s.,]{1,8})")


@dataclass(frozen=True, eq=False)
class Column:
    """`values` holds numbers, or positions in `levels`, with NaN where a value is missing.

    `doubt` says why the column cannot be used until its kind is stated. It is `stated` once it is.
    """

    name: str
    kind: Kind
    values: Floats
    levels: tuple[str, ...] = ()
    doubt: str = ""
    stated: bool = False
    notes: tuple[str, ...] = ()

    @property
    def missing(self) -> Flags:
        return np.isnan(self.values)

    @property
    def distinct(self) -> int:
        return len(np.unique(self.values[~self.missing]))

    def text(self, row: int) -> str:
        """One value as it was understood; empty if it is missing."""
        value = float(self.values[row])
        if math.isnan(value):
            return ""
        return self.levels[int(value)] if self.kind == "category" else _number_text(value)


def read_column(name: str, cells: Sequence[str], lines: Integers, marks: Marks) -> Column:
    """`lines` has each cell's row in the file, counted from 1."""
    short = {cell for cell in cells if len(cell) <= _LONGEST_MISSING}
    missing = {cell for cell in short if cell.casefold() in _MISSING}
    present = [cell for cell in cells if cell not in missing] if missing else cells
    probed = Counter(present[:: len(present) // _PROBED_CELLS + 1])
    # Where cells repeat, reading each different one once, as below, is quicker still.
    if 2 * len(probed) > probed.total() and (values := _plain_numbers(present, marks)) is not None:
        return Column(name, "number", _with_gaps(values, cells, missing))
    counts = Counter(present)
    # A column of names is not worth the grammar's time on each of them.
    numbers, refusals = _read_numbers(list(probed), marks)
    if refusals and not numbers and not _doubtful_cell(probed, numbers, refusals):
        return _categories(name, cells, list(counts))
    numbers, refusals = _read_numbers(list(counts), marks)
    if not refusals:
        return Column(name, "number", _looked_up(cells, numbers))
    column = _categories(name, cells, list(counts))
    if cell := _doubtful_cell(counts, numbers, refusals):
        doubt = f"Row {lines[cells.index(cell)]}, column {quoted(name)}: {refusals[cell]}"
        if not isinstance(refusals[cell], AmbiguousNumberError):
            doubt += " Write it as a bare number, or leave it blank if the value is missing."
        return replace(column, doubt=doubt)
    if not numbers:
        return column
    note = f"{quoted(name)} is read as categories, because of {listed(list(refusals))}."
    return replace(column, notes=(*column.notes, note))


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


def as_kind(column: Column, kind: Kind, marks: Marks) -> Column:
    if kind == column.kind:
        return replace(column, doubt="", stated=True)
    present = ~column.missing
    values = column.values.copy()
    if kind == "category":
        numbers, values[present] = np.unique(values[present], return_inverse=True)
        levels = tuple(map(_number_text, numbers.tolist()))
        return Column(column.name, kind, values, levels, stated=True)
    read, refusals = _read_numbers(column.levels, marks)
    for error in refusals.values():
        if isinstance(error, AmbiguousNumberError):
            raise InputError(f"Column {quoted(column.name)}: {error}")
    if not read:
        raise InputError(f"{quoted(column.name)} has no numbers in it, so it must be a category.")
    values[present] = _looked_up(column.levels, read)[values[present].astype(np.intp)]
    lost = counted(int(np.isnan(values[present]).sum()), "cell")
    note = f"As a number, {quoted(column.name)} is missing in the {lost} with "
    notes = (f"{note}{listed(list(refusals))}.",) if refusals else ()
    return Column(column.name, kind, values, stated=True, notes=notes)


def _plain_numbers(cells: Sequence[str], marks: Marks) -> Floats | None:
    """The quick way through the usual column, in which every cell is a bare decimal."""
    if not all(map(_PLAIN[marks].fullmatch, cells)):
        return None
    spelled = (cell.replace(",", ".") for cell in cells) if marks == "comma" else cells
    values = np.fromiter(map(float, spelled), np.float64, len(cells))
    return values if (np.abs(values) <= MAX_MAGNITUDE).all() else None


def _with_gaps(values: Floats, cells: Sequence[str], missing: set[str]) -> Floats:
    if not missing:
        return values
    spread = np.full(len(cells), np.nan)
    spread[[cell not in missing for cell in cells]] = values
    return spread


def _read_numbers(
    cells: Sequence[str], marks: Marks
) -> tuple[dict[str, float], dict[str, InputError]]:
    """The cells that are numbers, and why the others are not."""
    numbers: dict[str, float] = {}
    refusals: dict[str, InputError] = {}
    for cell in cells:
        try:
            if cell.casefold() not in _NO_NUMBER:
                numbers[cell] = _read_number(cell, marks)
        except InputError as error:
            refusals[cell] = type(error)(str(error))  # Without the frames that the original holds.
    return numbers, refusals


def _read_number(cell: str, marks: Marks) -> float:
    if marks == "default" and ("$" in cell or "£" in cell):
        marks = "point"  # "$1,143" is in the thousands.
    if _PLAIN[marks].fullmatch(cell):
        value = float(cell.replace(",", "."))
    elif len(cell) > _FLOAT_DIGITS and cell.isdigit():
        raise InputError(f"{quoted(cell)} has too many digits to be held exactly.")
    else:
        value = float(read_number(cell.strip(_CURRENCY), marks))
    if abs(value) > MAX_MAGNITUDE:
        raise InputError(f"{quoted(cell)} is beyond the limit of 1e18.")
    return value


def _categories(name: str, cells: Sequence[str], names: list[str]) -> Column:
    levels = tuple(sorted(names))
    values = _looked_up(cells, {level: float(code) for code, level in enumerate(levels)})
    spellings = Counter(level.casefold() for level in levels)
    alike = [level for level in levels if spellings[level.casefold()] > 1]
    note = f"In {quoted(name)}, {listed(alike)} are different categories, as their capitals differ."
    return Column(name, "category", values, levels, notes=(note,) if alike else ())


def _looked_up(cells: Sequence[str], values: dict[str, float]) -> Floats:
    return np.array([values.get(cell, math.nan) for cell in cells])


def _number_text(value: float) -> str:
    return repr(value + 0.0).removesuffix(".0")  # Adding 0 turns −0 into 0.
