"""The function that gives each student a data set of their own."""

import csv
import io
import re

from prunecv.blocks import DataFile
from prunecv.exact import terminates, trimmed
from prunecv.questions.formulas.calls import offered, same_length
from prunecv.questions.formulas.values import FormulaError, Value, is_number, items

_MOST_PLACES = 10


def _cell(column: str, value: Value) -> str:
    """Exactly the value, since keys are worked from the values and not from the file."""
    if value is None or isinstance(value, bool):
        return {None: "NA", True: "TRUE", False: "FALSE"}[value]
    if isinstance(value, str):
        if value.lstrip()[:1] in ("=", "+", "-", "@"):
            raise FormulaError(f"a spreadsheet would take “{value[:20]}” in {column} for a formula")
        return value
    if not (is_number(value) and terminates(value, _MOST_PLACES)):
        raise FormulaError(
            f"{column} must hold texts, or numbers of up to {_MOST_PLACES} places. Round them "
            "where they are drawn, so that the keys follow from the file"
        )
    return trimmed(value, _MOST_PLACES)


def data_file(file_name: Value, **columns: Value) -> DataFile:
    """A CSV file to download, with a column for each name: `data_file('claims', age=ages)`."""
    if not re.fullmatch(
        r"[A-Za-z0-9][\w-]{0,39}", stem := str(file_name).removesuffix(".csv"), re.ASCII
    ):
        raise FormulaError("a file’s name is made of letters, digits, - and _")
    if not (columns and all(map(items, columns.values()))):
        raise FormulaError("a data file needs a column, with at least one row")
    same_length(*columns.values())
    cells = [[_cell(name, value) for value in values] for name, values in columns.items()]
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows([columns, *zip(*cells, strict=True)])
    return DataFile(f"{stem}.csv", file.getvalue(), len(cells[0]))


FUNCTIONS = offered(data_file, checked=False)
