"""A table of candidates by folds, into checked numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from prunecv.calculators.folds.costs import read_mistaken, with_kinds_in_names
from prunecv.calculators.folds.naming import read_names
from prunecv.calculators.model import reading_notes
from prunecv.core.exact import Exact
from prunecv.core.folds import Candidate, Measure, Ordering, is_per_record, summarise
from prunecv.exercises.fold_costs import Costs, Mistaken
from prunecv.reading.columns import SUMMARY, without_remarks, words
from prunecv.reading.errors import InputError, quoted
from prunecv.reading.tables import Table

MAX_FOLDS = 100
MAX_CANDIDATES = 200
MAX_FOLD_SIZE = 10_000_000


HEADINGS = words(r"leaves|terminal nodes|candidates?|folds?|fold ?\d+|alpha|α")
_NAMES = words(r"leaves|terminal nodes|candidates?|tree|model|name|(ccp )?alpha|α|cp")
_FOLD = words(r"(fold ?)?\d+")
_SIZE = words(r"((fold|held out) )?(sizes?|n|records)( in the fold)?:?")
_SUMMARY_ROW = words(r"total|sum")


@dataclass(frozen=True)
class FoldTable:
    """`names`, `candidates` and `mistaken` are in the order of the rows.

    `by_simplicity` lists the candidates' positions, simplest first. `mistaken` is empty unless
    errors have costs.
    """

    fold_names: tuple[str, ...]
    sizes: tuple[int, ...]
    names: tuple[str, ...]
    candidates: tuple[Candidate, ...]
    ordering: Ordering
    by_simplicity: tuple[int, ...]
    mistaken: tuple[Mistaken, ...]
    notes: tuple[str, ...]


def read_folds(table: Table, measure: Measure, costs: Costs | None = None) -> FoldTable:
    notes = []
    table = _names_first(without_remarks(table))
    if _has_folds_as_rows(table):
        table = table.transposed()
        notes.append("The folds were read from the rows, and the candidates from the columns.")
    table = _only_folds(with_kinds_in_names(table) if costs else table)
    columns = range(1, len(table.header))
    table, rows, size_row = _find_rows(table, 2 if costs else 1)
    if size_row is None and not is_per_record(measure):
        raise InputError(
            "The fold sizes are missing. Add a row that starts with “size” and gives each fold’s "
            "records. If the numbers are already per record, choose error rates or MSE."
        )
    sizes = () if size_row is None else tuple(_size(table, size_row, at) for at in columns)
    mistaken: Sequence[Mistaken] = ()
    if costs:
        table, rows, mistaken = read_mistaken(table, rows, sizes)
        values = [costs.of(each) for each in mistaken]
    else:
        values = [_values(table, row, columns, sizes, measure) for row in rows]
    naming = read_names(table, rows)
    return FoldTable(
        fold_names=tuple(_fold_name(table, column) for column in columns),
        sizes=sizes,
        names=tuple(table.rows[row][0] for row in rows),
        candidates=tuple(
            summarise(label, row, sizes, measure, leaves)
            for label, row, leaves in zip(naming.labels, values, naming.leaves, strict=True)
        ),
        ordering=naming.ordering,
        by_simplicity=naming.by_simplicity,
        mistaken=tuple(mistaken),
        notes=(*reading_notes(table), *notes),
    )


def _names_first(table: Table) -> Table:
    header = table.header
    if not header[0].lower().startswith("fold") or not _FOLD.fullmatch(header[0]):
        return table
    named = table.find_column(_NAMES)
    if named is None:
        raise table.fault(0, 0, "the first column must name the candidates, and this is a fold.")
    return table.keeping([named, *(at for at in range(len(header)) if at != named)])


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


def _only_folds(table: Table) -> Table:
    columns = range(1, len(table.header))
    if not columns:
        raise InputError(
            "The table has only one column. Put the candidates in the first, and a fold in each "
            "of the others, separated by commas, semicolons or tabs."
        )
    folds = [column for column in columns if not SUMMARY.fullmatch(table.header[column])]
    if not folds and len(columns) > 1:
        raise table.fault(0, 2, "the columns are all summaries. Keep just the CV error.")
    if len(folds) > MAX_FOLDS:
        raise InputError(f"There are {len(folds)} folds, and the limit is {MAX_FOLDS}.")
    return table.keeping([0, *folds]) if 0 < len(folds) < len(columns) else table


def _find_rows(table: Table, rows_each: int) -> tuple[Table, list[int], int | None]:
    """The table, noting any row of totals as left out; the candidates' rows; and the size row."""
    size_rows = [row for row in table.body if _SIZE.fullmatch(table.rows[row][0])]
    if len(size_rows) > 1:
        raise table.fault(size_rows[1], 0, "the fold sizes are given a second time.")
    totals = [row for row in table.body if _SUMMARY_ROW.fullmatch(table.rows[row][0])]
    rows = [row for row in table.body if row not in size_rows and row not in totals]
    if (count := len(rows) // rows_each) > MAX_CANDIDATES:
        raise InputError(f"There are {count:,} candidates, and the limit is {MAX_CANDIDATES}.")
    if not rows:
        raise InputError("There is no candidate yet. Add a row with its leaves and its errors.")
    if totals:
        table = replace(table, left_out=(*table.left_out, *(table.rows[at][0] for at in totals)))
    return table, rows, next(iter(size_rows), None)


def _fold_name(table: Table, column: int) -> str:
    name = table.header[column][:40] or str(column)
    return f"Fold {name}" if name.isdigit() else name[0].upper() + name[1:]


def _size(table: Table, row: int, column: int) -> int:
    size = table.count(row, column, "a fold size")
    if not size:
        raise table.fault(row, column, "this fold is empty. A fold needs at least one record.")
    if size > MAX_FOLD_SIZE:
        raise table.fault(row, column, f"a fold can hold at most {MAX_FOLD_SIZE:,} records.")
    return size


def _values(
    table: Table, row: int, columns: Sequence[int], sizes: Sequence[int], measure: Measure
) -> list[Exact]:
    if measure == "rates":
        return [_rate(table, row, column) for column in columns]
    if measure != "errors":
        return [table.amount(row, column, "a loss") for column in columns]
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
