"""One column of a data set: its cells, read as numbers or as categories."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from prunecv.core.trees.arrays import Flags, Floats, Integers
from prunecv.lab.sentences import counted, listed
from prunecv.reading.errors import InputError, quoted
from prunecv.reading.numbers import AmbiguousNumberError, Marks, read_number
from prunecv.reading.tables import MAX_MAGNITUDE

Kind = Literal["number", "category"]

_MISSING = frozenset({"", "?", "na", "n/a", "#n/a", "<na>", "nan", "null"})
# Among numbers these mean "no value" too, but among categories they may be names.
_NO_NUMBER = frozenset({"-", "\u2013", "\u2014", ".", "none"})
_CURRENCY = "$€£¥ "
_FLOAT_DIGITS = 15
# What `float` reads just as the number grammar does, and far more quickly.
_PLAIN = {
    mark: re.compile(rf"-?\d{{1,15}}(?:[{mark}]\d{{1,30}})?(?:[eE][+-]?[0-2]?\d)?", re.ASCII)
    for mark in ".,"
}
# Words among this few different numbers, as in 0, 1, 2, 3+, are taken to be meant.
_FEW_NUMBERS = 10
_PROBED_CELLS = 200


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
    counts = Counter(cells)
    for cell in [cell for cell in counts if len(cell) < 5 and cell.casefold() in _MISSING]:
        del counts[cell]
    # A column of names is not worth the grammar's time on each of them.
    probed = [cell for cell in cells[:: len(cells) // _PROBED_CELLS + 1] if cell in counts]
    if probed and not any(character.isdigit() for cell in probed for character in cell):
        return _categories(name, cells, list(counts))
    numbers, refusals = _read_numbers(list(counts), marks)
    if not refusals and (numbers or not counts):
        return Column(name, "number", _looked_up(cells, numbers))
    column = _categories(name, cells, list(counts))
    unclear = [cell for cell, error in refusals.items() if isinstance(error, AmbiguousNumberError)]
    words = sum(counts[cell] for cell in refusals.keys() - set(unclear))
    if (not numbers and not unclear) or 2 * words > counts.total():
        return column
    if unclear or len(numbers) > _FEW_NUMBERS:
        cell = unclear[0] if unclear else next(iter(refusals))
        place = f"Row {lines[cells.index(cell)]}, column {quoted(name)}"
        advice = "" if unclear else " Correct it, or leave it blank if the value is missing."
        return replace(column, doubt=f"{place}: {refusals[cell]}{advice}")
    note = f"{quoted(name)} is read as categories, because of {listed(list(refusals))}."
    return replace(column, notes=(*column.notes, note))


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


def _read_numbers(
    cells: Sequence[str], marks: Marks
) -> tuple[dict[str, float], dict[str, InputError]]:
    """The cells that are numbers, and why the others are not."""
    numbers: dict[str, float] = {}
    refusals: dict[str, InputError] = {}
    is_plain = _PLAIN["," if marks == "comma" else "."].fullmatch
    for cell in cells:
        try:
            if marks != "unmarked" and is_plain(cell):
                value = float(cell.replace(",", "."))
            elif cell.casefold() in _NO_NUMBER:
                continue
            elif len(cell) > _FLOAT_DIGITS and cell.isdigit():
                raise InputError(f"{quoted(cell)} has too many digits to be held exactly.")
            else:
                value = float(read_number(cell.strip(_CURRENCY), marks))
            if abs(value) > MAX_MAGNITUDE:
                raise InputError(f"{quoted(cell)} is beyond the limit of 1e18.")
            numbers[cell] = value
        except InputError as error:
            refusals[cell] = type(error)(str(error))  # Without the frames that the original holds.
    return numbers, refusals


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
