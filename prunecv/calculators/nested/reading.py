"""A table of inner means and outer scores, into outer folds with their winners."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from prunecv.calculators.model import (
    reading_notes,
)
from prunecv.core.exact import Exact
from prunecv.core.selection import lowest
from prunecv.reading.columns import with_columns, words
from prunecv.reading.errors import InputError
from prunecv.reading.tables import Table

MAX_ROWS = 1_000
MAX_OUTER_FOLDS = 100

COLUMNS = {
    "outer fold": words("(outer )?fold"),
    "setting": words("setting|candidate|model"),
    "inner": words("inner( mean| score| cv)?"),
    "outer": words("outer( score)?|test( score)?"),
}


@dataclass(frozen=True)
class Entry:
    """Only a winner needs an outer score."""

    row: int
    setting: str
    inner: Exact
    outer: Exact | None


@dataclass(frozen=True)
class OuterFold:
    """`sign` is −1 where higher is better."""

    name: str
    entries: Sequence[Entry]
    sign: int

    @property
    def label(self) -> str:
        return f"Outer fold {self.name}" if self.name.isdigit() else self.name

    @cached_property
    def tied(self) -> tuple[int, ...]:
        return lowest([self.sign * entry.inner for entry in self.entries])

    @property
    def winner(self) -> Entry:
        return self.entries[self.tied[0]]

    @property
    def outer_best(self) -> Entry:
        scored = [entry for entry in self.entries if entry.outer is not None]
        return min(scored, key=lambda entry: (self.sign * (entry.outer or 0), entry != self.winner))


def read_outer_folds(table: Table, sign: int) -> tuple[list[OuterFold], list[str]]:
    """The folds, and notes on how the table was read."""
    table = with_columns(table, COLUMNS, "rows", MAX_ROWS)
    groups: dict[str, list[int]] = {}
    for row in table.body:
        groups.setdefault(table.text(row, 0).casefold(), []).append(row)
    if len(groups) > MAX_OUTER_FOLDS:
        raise InputError(
            f"There are {len(groups)} outer folds, and the limit is {MAX_OUTER_FOLDS}."
        )
    folds = [_read_fold(table, rows, sign) for rows in groups.values()]
    notes = reading_notes(table)
    if len({frozenset(entry.setting.casefold() for entry in fold.entries) for fold in folds}) > 1:
        notes.append("Warning: the outer folds do not all try the same settings.")
    return folds, notes


def _read_fold(table: Table, rows: Sequence[int], sign: int) -> OuterFold:
    entries = [
        Entry(
            row,
            table.text(row, 1),
            table.number(row, 2),
            table.number(row, 3) if table.rows[row][3] else None,
        )
        for row in rows
    ]
    table.refuse_repeats(rows, 1, [entry.setting.casefold() for entry in entries], "setting")
    fold = OuterFold(table.rows[rows[0]][0], entries, sign)
    if fold.winner.outer is None:
        raise table.fault(
            fold.winner.row, 3, "this setting wins its fold, so it needs a score here."
        )
    return fold
