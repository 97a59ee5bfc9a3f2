"""A table of candidates by folds, into checked numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from prunecv.core.exact import Exact
from prunecv.core.folds import Candidate, Measure, Ordering, is_per_record, summarise
from prunecv.reading.errors import InputError, quoted
from prunecv.reading.numbers import is_number
from prunecv.reading.tables import Table
from prunecv.worked.notation import leaves_label, listed

MAX_FOLDS = 100
MAX_CANDIDATES = 200
MAX_FOLD_SIZE = 10_000_000
MAX_LEAVES = 1_000_000


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


HEADINGS = _words(r"leaves|terminal nodes|candidates?|folds?|fold[ _]?\d+")
_FOLD = _words(r"(fold[ _]?)?\d+")
_SIZE = _words(r"((fold|held[- ]out)[ _])?(sizes?|n|records)( in the fold)?:?")
_SUMMARY = _words(r"(total|sum|mean|average|avg|pooled|overall|se|sd|train(ing)?)([ _].*)?")
_SUMMARY_ROW = _words(r"total|sum")
_LEAVES = _words(r"(\d{1,9})[ -]lea(?:f|ves)")
_OTHER_PARAMETER = _words(r"(max[ _]?)?depth|n?splits?|(ccp_)?alpha|α|cp|lambda|k")


@dataclass(frozen=True)
class FoldTable:
    """`names` and `candidates` are in the order of the rows."""

    fold_names: tuple[str, ...]
    sizes: tuple[int, ...]
    names: tuple[str, ...]
    candidates: tuple[Candidate, ...]
    ordering: Ordering
    notes: tuple[str, ...]


def read_folds(table: Table, measure: Measure) -> FoldTable:
    notes = []
    if _has_folds_as_rows(table):
        table = table.transposed()
        notes.append("The folds were read from the rows, and the candidates from the columns.")
    columns, rows, size_row, skipped = _find_parts(table)
    if skipped:
        notes.append(f"Left out, as neither a fold nor a candidate: {listed(skipped)}.")
    if size_row is None and not is_per_record(measure):
        raise InputError(
            "The fold sizes are missing. Add a row that starts with “size” and gives each fold’s "
            "records. If the numbers are already per record, choose error rates or MSE."
        )
    sizes = () if size_row is None else tuple(_size(table, size_row, at) for at in columns)
    leaves = _leaf_counts(table, rows)
    labels = _labels(table, rows, leaves)
    candidates = tuple(
        summarise(
            labels[at],
            _values(table, row, columns, sizes, measure),
            sizes,
            measure,
            leaves[at] if leaves else None,
        )
        for at, row in enumerate(rows)
    )
    return FoldTable(
        fold_names=tuple(_fold_name(table, column, at) for at, column in enumerate(columns, 1)),
        sizes=sizes,
        names=tuple(table.rows[row][0] for row in rows),
        candidates=candidates,
        ordering="leaves" if leaves else "rows",
        notes=tuple(notes),
    )


def _has_folds_as_rows(table: Table) -> bool:
    corner, *headings = table.header
    labels = [row[0] for row in table.rows[1:]]
    if any(map(_SIZE.fullmatch, labels)) or not labels:
        return False
    if any(map(_SIZE.fullmatch, headings)):
        return True
    if all(label.lower().startswith("fold") for label in labels):
        return True
    counted = [str(number) for number in range(1, len(labels) + 1)]
    return (
        corner.lower() == "fold" and labels == counted and not all(map(_FOLD.fullmatch, headings))
    )


def _find_parts(table: Table) -> tuple[list[int], list[int], int | None, list[str]]:
    """The fold columns, the candidate rows, the size row, and the totals that were left out."""
    columns = list(range(1, len(table.header)))
    if not columns:
        raise InputError(
            "The table has only one column. Put the candidates in the first, and a fold in each "
            "of the others, separated by commas, semicolons or tabs."
        )
    summaries = [column for column in columns if _SUMMARY.fullmatch(table.header[column])]
    if summaries == columns:
        if len(columns) > 1:
            raise table.fault(0, 2, "the columns are all summaries. Keep just the CV error.")
        summaries = []
    size_rows = [row for row in table.body if _SIZE.fullmatch(table.rows[row][0])]
    if len(size_rows) > 1:
        raise table.fault(size_rows[1], 0, "the fold sizes are given a second time.")
    totals = [row for row in table.body if _SUMMARY_ROW.fullmatch(table.rows[row][0])]
    rows = [row for row in table.body if row not in size_rows and row not in totals]
    skipped = [table.header[at] for at in summaries] + [table.rows[at][0] for at in totals]
    columns = [column for column in columns if column not in summaries]
    if len(columns) > MAX_FOLDS:
        raise InputError(f"There are {len(columns)} folds, and the limit is {MAX_FOLDS}.")
    if len(rows) > MAX_CANDIDATES:
        raise InputError(f"There are {len(rows):,} candidates, and the limit is {MAX_CANDIDATES}.")
    if not rows:
        raise InputError("There is no candidate yet. Add a row with its leaves and its errors.")
    return columns, rows, next(iter(size_rows), None), [quoted(name) for name in skipped]


def _fold_name(table: Table, column: int, number: int) -> str:
    name = table.header[column][:40] or str(number)
    return f"Fold {name}" if name.isdigit() else name[0].upper() + name[1:]


def _size(table: Table, row: int, column: int) -> int:
    size = table.count(row, column, "a fold size")
    if not size:
        raise table.fault(row, column, "this fold is empty. A fold needs at least one record.")
    if size > MAX_FOLD_SIZE:
        raise table.fault(row, column, f"a fold can hold at most {MAX_FOLD_SIZE:,} records.")
    return size


def _leaf_counts(table: Table, rows: Sequence[int]) -> list[int] | None:
    """The candidates' leaves, if every one of them is named by its leaves."""
    names = [table.text(row, 0) for row in rows]
    spelled = [_LEAVES.fullmatch(name) for name in names]
    if _OTHER_PARAMETER.fullmatch(table.header[0]):
        return None
    if not all(match or is_number(name) for match, name in zip(spelled, names, strict=True)):
        return None
    counts = []
    for row, match in zip(rows, spelled, strict=True):
        count = int(match[1]) if match else table.count(row, 0, "a number of leaves")
        if not 1 <= count <= MAX_LEAVES:
            raise table.fault(row, 0, f"a tree has from 1 to {MAX_LEAVES:,} leaves.")
        counts.append(count)
    return counts


def _labels(table: Table, rows: Sequence[int], leaves: Sequence[int] | None) -> list[str]:
    names = [table.rows[row][0] for row in rows]
    if leaves:
        names = [leaves_label(count) for count in leaves]
    elif _OTHER_PARAMETER.fullmatch(table.header[0]):
        names = [f"{table.header[0]} {name}" for name in names]
    table.refuse_repeats(rows, 0, [name.casefold() for name in names], "candidate")
    return names


def _values(
    table: Table, row: int, columns: Sequence[int], sizes: Sequence[int], measure: Measure
) -> list[Exact]:
    if measure == "rates":
        return [_rate(table, row, column) for column in columns]
    if measure != "errors":
        return [table.amount(row, column, f"an {measure.upper()}") for column in columns]
    advice = "If the table holds rates, SSE or MSE, choose that instead of error counts."
    counts: list[Exact] = []
    for column, size in zip(columns, sizes, strict=True):
        count = table.count(row, column, "an error count", advice)
        if count > size:
            problem = f"{count:,} errors are more than the {size:,} records in this fold."
            raise table.fault(row, column, problem)
        counts.append(count)
    return counts


def _rate(table: Table, row: int, column: int) -> Exact:
    rate, cell = table.amount(row, column, "an error rate"), table.rows[row][column]
    if "%" in table.header[column] and "%" not in cell:
        rate = Fraction(rate, 100)
    if rate > 1:
        advice = "" if "%" in cell else f" If it is a percentage, write {quoted(cell + '%')}."
        raise table.fault(row, column, f"an error rate cannot be above 1, or 100%.{advice}")
    return rate
