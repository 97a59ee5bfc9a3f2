"""A CSV file or workbook, into a data set of typed columns."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from prunecv.blocks.notation import counted
from prunecv.lab.amounts import column_marks
from prunecv.lab.column_reading import read_column, with_one_kind_of_gap
from prunecv.lab.columns import Column, Kind, as_kind
from prunecv.lab.dates import looks_like_date
from prunecv.lab.engine.arrays import Integers
from prunecv.lab.misleading import ROW_NAMES, counts_rows, is_identifier
from prunecv.lab.records import record_rows
from prunecv.lab.sentences import unknown
from prunecv.parsing.errors import InputError, quoted
from prunecv.parsing.files import TableFile, read_file
from prunecv.parsing.limits import Limits
from prunecv.parsing.numbers import is_number
from prunecv.parsing.tables import MAX_NAME_CHARACTERS, Table, read_table

# The lines beyond a round number of records are for the header, titles and notes.
WEB = Limits(size=10 * 2**20, lines=50_100, columns=100, unpacked=120_000_000, cells=5_100_000)
COMMAND_LINE = Limits(
    size=200_000_000, lines=1_000_100, columns=500, unpacked=1_000_000_000, cells=50_000_000
)

# Columns may have any names, so the header is the first full row with a word in it.
HEADING = re.compile(r"(?![\d\s.,+%-]+(?:[eE][+-]?\d+)?$).+")


@dataclass(frozen=True, eq=False)
class DataSet:
    """A file's records, as typed columns.

    `lines` has each record's row in the file, counted from 1.

    Of a workbook, `sheet` is the one that was read, among the `sheets` that hold a table.
    """

    columns: tuple[Column, ...]
    lines: Integers
    layout_notes: tuple[str, ...] = ()
    sheet: str = ""
    sheets: tuple[str, ...] = ()

    @property
    def records(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def notes(self) -> tuple[str, ...]:
        """What a reader should know about the file, before any target is chosen."""
        return (*self.layout_notes, *[note for each in self.columns for note in _notes_on(each)])

    def column(self, name: str) -> Column:
        if name not in self.names:
            raise unknown("column", name, self.names)
        return self.columns[self.names.index(name)]

    def with_kinds(self, kinds: Mapping[str, Kind]) -> "DataSet":
        changed = {name: as_kind(self.column(name), kinds[name]) for name in kinds}
        return replace(self, columns=tuple(changed.get(each.name, each) for each in self.columns))


def read_data(data: bytes, limits: Limits = COMMAND_LINE, *, sheet: str = "") -> DataSet:
    """Reads CSV or xlsx with a header row. Raises `InputError` if it cannot.

    Of a workbook it reads the `sheet` that is named, or else the one that holds the most data.
    """
    file = read_file(data, limits, sheet)
    if sheet and not file.sheet:
        raise InputError(f"The file is not a workbook, so it has no sheet {quoted(sheet)}.")
    text, file = file.text, replace(file, text="")
    try:
        table = read_table(text, HEADING, limits)
        del text  # A large file is never held twice over.
        return _data_set(table, file)
    except InputError as error:
        if len(file.sheets) < 2:
            raise
        raise InputError(f"{error} {file.notes[0]}") from None


def _data_set(table: Table, file: TableFile) -> DataSet:
    rows, notes = record_rows(table)
    if len(table.header) < 2 or not rows:
        raise InputError(
            "The lab needs a header row, then a row for each record, in at least two columns."
        )
    data = typed_columns(table, rows)
    _refuse_record_as_header(data.columns)
    return replace(data, layout_notes=(*file.notes, *notes), sheet=file.sheet, sheets=file.sheets)


def typed_columns(table: Table, rows: Sequence[int], only: Sequence[int] = ()) -> DataSet:
    """The data set that these rows of a table make, in all its columns or `only` in some."""
    wanted = only or range(len(table.header))
    names = _column_names(table, rows, wanted)
    lines = np.array([table.lines[row] + 1 for row in rows], dtype=np.int32)
    cells = list(zip(*[table.rows[row] for row in rows], strict=True))
    marks = column_marks(cells, table.separator)
    columns = [read_column(names[at], cells[at], marks[at], lines) for at in wanted]
    return DataSet(with_one_kind_of_gap(columns, [cells[at] for at in wanted]), lines)


def _column_names(table: Table, rows: Sequence[int], wanted: Sequence[int]) -> list[str]:
    if not any(table.header):
        raise _no_header()
    names = [table.header[0] or ROW_NAMES, *table.header[1:]]
    for column, name in enumerate(names):
        if not name:
            row = next((row for row in rows if table.rows[row][column]), 0)
            advice = "Name the column, or look for a stray separator in this row."
            raise table.fault(row, column, f"this cell has no heading above it. {advice}")
        if column not in wanted:
            continue
        if len(name) > MAX_NAME_CHARACTERS:
            raise table.fault(0, column, f"this is longer than {MAX_NAME_CHARACTERS} characters.")
        if name in names[:column]:
            raise table.fault(0, column, f"{quoted(name)} is there already. Rename one of them.")
    return names


def _refuse_record_as_header(columns: Sequence[Column]) -> None:
    """Refuses a file whose first row is a record.

    A heading is out of place if it could be one of its column's values.
    """
    numbers = [
        is_number(each.name) or looks_like_date(each.name)
        for each in columns
        if each.kind == "number"
    ]
    categories = [
        each.name in each.levels
        for each in columns
        if each.kind == "category" and not is_identifier(each)
    ]
    if all(categories) and 2 * sum(numbers + categories) > len(numbers + categories):
        raise _no_header()


def _no_header() -> InputError:
    return InputError(
        "The first row looks like a record. The columns need a row of names, in words, above them."
    )


def _notes_on(column: Column) -> list[str]:
    name = quoted(column.name)
    notes = list(column.notes)
    if column.doubt:
        notes.append(column.doubt)
    elif is_identifier(column) or counts_rows(column):
        notes.append(f"{name} looks like an ID, so it is not a predictor by default.")
    if missing := int(column.missing.sum()):
        notes.append(f"{name} is missing in {counted(missing, 'record')}.")
    return notes
