"""A fold table however it was laid out, into candidates by folds and nothing else."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from prunecv.reading.columns import SIZE, SUMMARY, SUMMARY_ROW, words
from prunecv.reading.errors import InputError, check_count
from prunecv.reading.tables import Table

MAX_FOLDS = 100
MAX_CANDIDATES = 200

_LEAVES = words(r"(number of )?leaves|terminal nodes")
_NAMES = words(r"(number of )?leaves|terminal nodes|candidates?|tree|model|name")
_PARAMETER = words(r"(ccp )?alpha|α|cp|(max ?)?depth|n?splits?|(number of )?leaves")
_FOLD = words(r"fold ?\d+")
_CV_ERROR = words(r"(cv|pooled|mean|average)( .*)?|xerror")


def by_candidate(table: Table) -> Table:
    """With the candidates' names in the first column. It is `turned` if the folds were rows."""
    corner, *headings = table.header
    named = next((at for at, name in enumerate(table.header) if _NAMES.fullmatch(name)), None)
    if named and corner.lower() == "fold":
        raise table.fault(0, named, "give each candidate one row, with a column for each fold.")
    if named and (not corner or _FOLD.fullmatch(corner)):
        # R and pandas write their row numbers first, under no heading.
        others = [at for at in range(not corner, len(table.header)) if at != named]
        return table.keeping([named, *others])
    if _FOLD.fullmatch(corner):
        raise table.fault(0, 0, "the first column must name the candidates, and this is a fold.")
    turned = _has_folds_as_rows(corner, headings, [row[0] for row in table.rows[1:]])
    return table.transposed() if turned else table


def _counts(cells: Sequence[str]) -> bool:
    """Whether the cells number things from 0 or 1."""
    return any(list(cells) == [str(start + n) for n in range(len(cells))] for start in (0, 1))


def _has_folds_as_rows(corner: str, headings: Sequence[str], labels: Sequence[str]) -> bool:
    if not labels or not headings or any(map(SIZE.fullmatch, labels)):
        return False
    if any(map(SIZE.fullmatch, headings)) or all(map(_FOLD.fullmatch, labels)):
        return True
    if _counts(headings) or any(map(_FOLD.fullmatch, headings)):
        return False
    if corner.lower() == "fold":
        return _counts(labels)
    sizes = [int(name) for name in headings if name.isascii() and name.isdigit() and len(name) < 9]
    rising = len(sizes) == len(headings) > 1 and all(a < b for a, b in pairwise(sizes))
    return rising and bool(_LEAVES.fullmatch(corner))


def only_folds(table: Table) -> Table:
    """Summaries and other parameters are left out. A column that might be either is refused."""
    header, columns = table.header, range(1, len(table.header))
    if not columns:
        raise InputError(
            "The table has only one column. Put the candidates in the first, and a fold in each "
            "of the others, separated by commas, semicolons or tabs."
        )
    kept = [
        at
        for at in columns
        if not (SUMMARY.fullmatch(header[at]) or _PARAMETER.fullmatch(header[at]))
    ]
    strangers = [at for at in kept if not _FOLD.fullmatch(header[at])]
    if strangers and len(kept) - len(strangers) > 1:
        problem = "the other columns are headed as folds. Head this one so too, or remove it."
        raise table.fault(0, strangers[0], problem)
    if not kept:
        kept = [at for at in columns if len(columns) == 1 or _CV_ERROR.fullmatch(header[at])]
        if len(kept) != 1:
            raise table.fault(0, 2, "none of the columns is a fold. Keep just the CV error.")
    check_count(len(kept), "folds", MAX_FOLDS)
    return table if len(kept) == len(columns) else table.keeping([0, *kept])


def find_rows(table: Table, rows_each: int) -> tuple[Table, list[int], int | None]:
    """The table, noting any row of totals as left out; the candidates' rows; and the size row."""
    size_rows = [row for row in table.body if SIZE.fullmatch(table.rows[row][0])]
    if len(size_rows) > 1:
        raise table.fault(size_rows[1], 0, "the fold sizes are given a second time.")
    totals = [row for row in table.body if SUMMARY_ROW.fullmatch(table.rows[row][0])]
    rows = [row for row in table.body if row not in size_rows and row not in totals]
    check_count(len(rows) // rows_each, "candidates", MAX_CANDIDATES)
    if not rows:
        raise InputError("There is no candidate yet. Add a row with its leaves and its errors.")
    if totals:
        table = replace(table, left_out=(*table.left_out, *(table.rows[at][0] for at in totals)))
    return table, rows, next(iter(size_rows), None)
