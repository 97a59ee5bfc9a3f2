"""One column of a data set, as numbers, dates or categories, and changes from one to another."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import repeat
from typing import Literal

import numpy as np

from prunecv.blocks.notation import counted
from prunecv.lab import dates
from prunecv.lab.amounts import read_amount
from prunecv.lab.engine.arrays import Flags, Floats
from prunecv.lab.sentences import listed
from prunecv.parsing.errors import InputError, quoted
from prunecv.parsing.numbers import AmbiguousNumberError, Marks

# What a user can say that a column is.
Kind = Literal[
    "number",
    "category",
    "ordered",
    "as-written",
    "decimal-point",
    "decimal-comma",
    "day-first",
    "month-first",
]

MISSING_WORDS = frozenset({"?", "na", "n/a", "#n/a", "<na>", "nan", "null", "."})
# The level of a category's blank cells, where they are not its missing values.
BLANK = "(blank)"
# Among numbers these mean "no value" too, but among categories they may be names.
NO_NUMBER = frozenset({"-", "\u2013", "\u2014", "none"})

_MARKS: dict[Kind, Marks] = {"decimal-point": "point", "decimal-comma": "comma"}


@dataclass(frozen=True, eq=False)
class Column:
    """One column's values, and how they were read.

    `values` holds numbers, or positions in `levels`, with NaN where a value is missing.

    A date is a number, of days. `doubt` says why the column cannot be used until its kind is
    stated. It is `stated` once it is, and `offers` lists the kinds that could mend its reading.
    `written` has the cells as categories just as they stand, if that is another reading.
    """

    name: str
    kind: Literal["number", "category"]
    values: Floats
    levels: tuple[str, ...] = ()
    doubt: str = ""
    stated: bool = False
    notes: tuple[str, ...] = ()
    is_date: bool = False
    marks: Marks = "default"
    offers: tuple[Kind, ...] = ()
    written: "Column | None" = None
    is_ordered: bool = False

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
        return self.levels[int(value)] if self.kind == "category" else self.number_text(value)

    def number_text(self, value: float) -> str:
        # Adding 0 turns −0 into 0.
        return dates.date_text(value) if self.is_date else repr(value + 0.0).removesuffix(".0")

    def recoded(self, values: Mapping[str, float]) -> Floats:
        """Each record's value by the name of its level. A level that has none is missing."""
        by_code = looked_up((*self.levels, ""), values)
        return by_code[np.nan_to_num(self.values, nan=len(self.levels)).astype(np.intp)]

    def with_levels(self, names: Mapping[str, str]) -> "Column":
        """The column with its levels renamed, which can merge them. Unnamed ones become missing."""
        levels = tuple(sorted(set(names.values())))
        codes = {level: float(code) for code, level in enumerate(levels)}
        values = self.recoded({level: codes[name] for level, name in names.items()})
        return replace(self, levels=levels, values=values)


def looked_up(cells: Sequence[str], values: Mapping[str, float]) -> Floats:
    return np.fromiter(map(values.get, cells, repeat(math.nan)), np.float64, len(cells))


def read_numbers(
    cells: Sequence[str], marks: Marks
) -> tuple[dict[str, float], dict[str, InputError]]:
    """The cells that are numbers, and why the others are not."""
    numbers: dict[str, float] = {}
    refusals: dict[str, InputError] = {}
    for cell in cells:
        try:
            if cell.casefold() not in NO_NUMBER:
                numbers[cell] = read_amount(cell, marks)
        except InputError as error:
            refusals[cell] = type(error)(str(error))  # Without the frames that the original holds.
    return numbers, refusals


def categories(name: str, cells: Sequence[str], marks: Marks) -> Column:
    """A column of categories.

    Levels that differ only in their capitals are one, under the commonest spelling.

    NA and the like are missing, unless the column has blanks too: then they may mean something.
    """
    counts = Counter(cells)
    has_blanks = bool(counts.pop("", 0))
    levels = tuple(sorted(counts))
    codes = {level: float(code) for code, level in enumerate(levels)}
    written = Column(name, "category", looked_up(cells, codes), levels, marks=marks)
    words = [level for level in levels if level.casefold() in MISSING_WORDS]
    spellings: dict[str, str] = {}
    for level, _ in counts.most_common():
        if has_blanks or level not in words:
            spellings.setdefault(level.casefold(), level)
    names = {level: spellings[key] for level in levels if (key := level.casefold()) in spellings}
    notes = []
    if merged := [level for level, spelling in names.items() if level != spelling]:
        notes.append(
            f"In {quoted(name)}, capitals are ignored, so {quoted(merged[0])} counts as "
            f"{quoted(names[merged[0]])}."
        )
    if words and has_blanks:
        notes.append(f"In {quoted(name)}, blanks are missing, and {listed(words)} is a category.")
    if not merged and not words:
        return written
    column = written.with_levels(names)
    return replace(column, notes=tuple(notes), offers=("as-written",), written=written)


def with_gaps_like(column: Column, cells: Sequence[str], gaps: set[str]) -> Column:
    """A column that has both blanks and words such as NA, with the words made missing.

    `gaps` are what the file's numbers have in place of a value. If that is never a blank, as in
    a file from R, a blank is a level.
    """
    blank = "" if "" in gaps else BLANK
    read = ["" if cell.casefold() in MISSING_WORDS else cell or blank for cell in cells]
    mended = categories(column.name, read, column.marks)
    notes = [f"In {quoted(column.name)}, blanks are a category, as in R."] if blank else []
    return replace(
        mended, notes=(*mended.notes, *notes), offers=column.offers, written=column.written
    )


def without_missing_words(column: Column) -> Column:
    """The column with words such as NA made missing.

    NA or a blank is no class to predict, unless the column is stated to be as written.
    """
    gaps = MISSING_WORDS | {BLANK}
    names = {level: level for level in column.levels if level.casefold() not in gaps}
    if column.stated or len(names) == len(column.levels):
        return column
    notes = tuple(note for note in column.notes if "blanks are" not in note)
    return replace(column.with_levels(names), notes=notes)


def as_kind(column: Column, kind: Kind) -> Column:
    if kind == "as-written" and column.written:
        return replace(column.written, stated=True)
    if kind in ("category", "ordered", "as-written"):
        return _as_categories(column)
    if kind == "day-first" or kind == "month-first":
        written = column.written or _as_categories(column)
        read = dates.read_dates(written.levels, kind)
        return replace(_from_levels(written, read, "date"), is_date=True)
    if column.kind == "number" and not (kind in _MARKS and column.written):
        return replace(column, doubt="", stated=True)
    written = column.written or column
    read, refusals = read_numbers(written.levels, _MARKS.get(kind, column.marks))
    for error in refusals.values():
        if isinstance(error, AmbiguousNumberError):
            raise InputError(f"Column {quoted(column.name)}: {error} Or state its decimal mark.")
    return _from_levels(written, read, "number")


def _as_categories(column: Column) -> Column:
    if column.kind == "category":
        return replace(column, doubt="", stated=True)
    present, values = ~column.missing, column.values.copy()
    numbers, values[present] = np.unique(values[present], return_inverse=True)
    levels = tuple(map(column.number_text, numbers.tolist()))
    return Column(column.name, "category", values, levels, stated=True)


def _from_levels(column: Column, read: Mapping[str, float], what: str) -> Column:
    name = quoted(column.name)
    if not read:
        raise InputError(f"{name} has no {what}s in it, so it must be a category.")
    unread = [
        level
        for level in column.levels
        if level not in read and level.casefold() not in MISSING_WORDS | NO_NUMBER
    ]
    lost = counted(int(np.nansum(column.recoded(dict.fromkeys(unread, 1.0)))), "cell")
    notes = (f"As a {what}, {name} is missing in the {lost} with {listed(unread)}.",)
    values = column.recoded(read)
    return Column(column.name, "number", values, stated=True, notes=notes if unread else ())
