"""Which rows of a data file are records, and which are units, totals or notes."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

from prunecv.blocks.notation import counted
from prunecv.lab.amounts import read_amount
from prunecv.lab.columns import MISSING_WORDS, NO_NUMBER
from prunecv.lab.dates import looks_like_date
from prunecv.lab.sentences import listed
from prunecv.parsing.errors import InputError
from prunecv.parsing.numbers import is_number
from prunecv.parsing.tables import Table

_FOOTER = re.compile(r"(?:grand )?(?:totals?|sum|average|mean):?", re.IGNORECASE)
_TOTAL = re.compile(r"(?:sub[ -]?|grand )?totals?\b.*|.*\b(?:sub)?totals?:?", re.IGNORECASE)
_SURELY_TOTAL = re.compile(r"\b(?:sub[ -]?|grand )total", re.IGNORECASE)
_DIGITS = re.compile(r"\d+")
_MOST_FOOTERS = 20
_MOST_UNIT_ROWS = 2
_PROBED_ROWS = 50


def record_rows(
    table: Table, levels: Mapping[str, Collection[str]] | None = None
) -> tuple[list[int], list[str]]:
    """The rows that are records, and notes on those that are not.

    `levels` has those of the columns that are known to hold categories. A last row with one cell
    is a note unless it is in such a column, and no known level marks a total.
    """
    levels = levels or {}
    known = {level.casefold() for each in levels.values() for level in each}
    notes = [f"Skipped above the header: {listed(table.titles)}."] if table.titles else []
    rows = [row for row in table.body if table.rows[row] != table.header]
    if repeats := len(table.body) - len(rows):
        notes.append(f"Skipped as copies of the header: {counted(repeats, 'row')}.")
    for _ in range(_MOST_UNIT_ROWS):
        if _is_units(table, rows[:1], rows[_MOST_UNIT_ROWS:][:_PROBED_ROWS]):
            row = rows.pop(0)
            cells = list(dict.fromkeys(filter(None, table.rows[row])))
            notes.append(f"Row {table.lines[row] + 1} is skipped as units: {listed(cells)}.")
    footers: list[str] = []
    while rows and len(footers) < _MOST_FOOTERS and _is_footer(table, rows[-1], levels, known):
        footers.append(next(filter(None, table.rows[rows.pop()])))
    if totals := _subtotals(table, rows, known):
        rows = [row for row in rows if row not in totals]
        names = listed(list(dict.fromkeys(totals.values())))
        notes.append(f"Skipped as subtotals: {counted(len(totals), 'row')}, with {names}.")
    if footers:
        notes.append(f"Skipped as notes or totals below the records: {listed(footers[::-1])}.")
    return rows, notes


def _amount(cell: str) -> float | None:
    with suppress(InputError):
        return read_amount(cell, "point")
    return None


def _is_gap(cell: str) -> bool:
    return not cell or cell.casefold() in MISSING_WORDS | NO_NUMBER


def _is_value(cell: str) -> bool:
    return _amount(cell) is not None or looks_like_date(cell)


def _is_units(table: Table, first: Sequence[int], later: Sequence[int]) -> bool:
    """Whether the first row has words over the numbers, and nothing that the records have."""
    if not first or len(later) < 3:
        return False
    if set(table.rows[first[0]]) <= {"", "-"}:  # No column has a unit.
        return True
    words_over_numbers = 0
    for at, cell in enumerate(table.rows[first[0]]):
        below = [each for row in later if not _is_gap(each := table.rows[row][at])]
        if _is_gap(cell):
            continue
        if _is_value(cell) or (cell.startswith("#") and len(cell) > 1) or cell in below:
            return False
        words_over_numbers += bool(below) and 10 * sum(map(_is_value, below)) > 8 * len(below)
    return words_over_numbers > 0


def _is_footer(table: Table, row: int, categories: Collection[str], known: Collection[str]) -> bool:
    first, *others = filter(None, table.rows[row])
    at = table.rows[row].index(first)
    if others:
        may_be = bool(_FOOTER.fullmatch(first)) and first.casefold() not in known
    else:
        is_text = not (_is_value(first) or is_number(first) or _is_gap(first))
        # P124 under P123 is the ID of a record that has nothing else.
        shape = _DIGITS.sub("0", first)
        is_text &= " " in first or shape != _DIGITS.sub("0", table.rows[row - 1][at])
        may_be = len(table.header) > 2 and is_text and table.header[at] not in categories
    # A record with many gaps looks like a note, but other records share its value.
    return may_be and sum(each[at] == first for each in table.rows) == 1


def _subtotals(table: Table, rows: Sequence[int], known: Collection[str]) -> dict[int, str]:
    """Each such row's label. "Total loss" may be a category, so the other cells must agree."""
    labels = {
        at: label
        for at, row in enumerate(rows)
        if "total" in "".join(table.rows[row]).lower()
        and (label := next(filter(_TOTAL.fullmatch, table.rows[row]), ""))
        and label.casefold() not in known
    }
    if not labels:
        return {}
    plain = [table.rows[row] for at, row in enumerate(rows) if at not in labels]
    filled = [at for at, cells in enumerate(zip(*plain, strict=True)) if all(cells)]
    categories: set[str] = set()
    start = 0
    for at, label in labels.items():
        cells = table.rows[rows[at]]
        is_total = label not in categories and (
            _SURELY_TOTAL.search(label)
            or not all(cells[column] for column in filled)
            or _adds_up(cells, [table.rows[row] for row in rows[start:at]] or plain)
        )
        if not is_total:
            categories.add(label)
        start = at + 1
    return {rows[at]: label for at, label in labels.items() if label not in categories}


def _adds_up(cells: Sequence[str], block: Sequence[Sequence[str]]) -> bool:
    for at, cell in enumerate(cells):
        if own := _amount(cell):
            total = sum(_amount(row[at]) or 0 for row in block)
            if math.isclose(own, total, rel_tol=1e-4):
                return True
    return False
