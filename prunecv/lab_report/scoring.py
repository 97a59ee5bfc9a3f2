"""A file of new records, into the same rows with the tree's predictions beside them."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from prunecv.blocks import Row, Sheet
from prunecv.blocks.notation import counted
from prunecv.lab.data import DataSet, typed_columns
from prunecv.lab.engine.arrays import Floats
from prunecv.lab.engine.tree import node_of
from prunecv.lab.headings import pattern_for
from prunecv.lab.held_out import class_shares
from prunecv.lab.prediction import Model, as_numbers, coded, headings_for
from prunecv.lab.record_choice import refuse_negative
from prunecv.lab.records import record_rows
from prunecv.lab_report.wording import as_cells, clipped, figure
from prunecv.parsing.cells import split_cells
from prunecv.parsing.errors import InputError
from prunecv.parsing.files import read_file
from prunecv.parsing.limits import Limits
from prunecv.parsing.tables import Table, read_table

SHOWN = 10
_SHOWN_COLUMNS = 6


@dataclass(frozen=True)
class Scores:
    """A scored file as CSV, with its `first` rows to show."""

    records: int
    csv: bytes
    first: Sheet
    notes: tuple[str, ...]


def score(
    model: Model, content: bytes, sheet: str, limits: Limits, as_csv: Callable[[Sheet], bytes]
) -> Scores:
    """Scores every record. A row that is none, such as a total, stays without a prediction.

    Of a workbook it reads the `sheet` that is named, or else the first with a predictor's heading.
    """
    pattern = pattern_for([each.name for each in model.predictors])
    file = read_file(content, limits, sheet, pattern)
    table = _table(file.text, pattern, limits)
    try:
        headings = headings_for(model, table.header)
    except InputError as error:
        raise InputError(" ".join([str(error), *file.notes])) from None
    levels = {headings[each.name]: each.levels for each in model.predictors if each.levels}
    rows, skipped = record_rows(table, levels)
    if not rows:
        raise InputError("The file needs a header row, then a row for each new record.")
    data = typed_columns(table, rows, [table.header.index(each) for each in headings.values()])
    x, notes = coded(model, data)
    added = _added(model, data, x, headings.get(model.settings.exposure or ""))
    by_row = dict(zip(rows, zip(*added.values(), strict=True), strict=True))
    by_line = {
        table.lines[row]: Row((*table.rows[row], *by_row.get(row, ("",) * len(added))))
        for row in table.body
    }
    empty = _empty_rows(file.text, table, limits, len(table.header) + len(added))
    body = tuple(row for _, row in sorted((by_line | empty).items()))
    if empty:
        skipped.append(
            f"Left empty: {counted(len(empty), 'row')}. To score a record that lacks every "
            "value, write NA in it."
        )
    own = tuple(f"{name} (in the file)" if name in added else name for name in table.header)
    names = [headings[each.name] for each in model.predictors[:_SHOWN_COLUMNS]]
    first = tuple(
        Row(
            (
                str(data.lines[at]),
                shown if model.target.levels else figure(float(shown)),
                *(clipped(data.column(name).text(at), 20) for name in names),
            )
        )
        for at, shown in enumerate(added["prediction"][:SHOWN])
    )
    return Scores(
        data.records,
        as_csv(Sheet("Predictions", (*own, *added), body)),
        Sheet("The first records", ("Row", "Prediction", *names), first),
        (*file.notes, *skipped, *notes, *_meaning(model)),
    )


def _table(text: str, headings: re.Pattern[str], limits: Limits) -> Table:
    if not headings.fullmatch(re.split(r"[\r\n]", text, maxsplit=1)[0].strip('\ufeff" ')):
        return read_table(text, headings, limits)
    # With one column there is no separator to find, and "" is how programs write a missing value.
    text = re.sub(r'^""(?=\r?$)', "NA", text, flags=re.MULTILINE)
    return read_table(text, headings, limits, is_grid=True)


def _empty_rows(text: str, table: Table, limits: Limits, width: int) -> dict[int, Row]:
    """The empty rows among the records, by their line.

    R and pandas skip a blank line but count a row of bare separators, and a spreadsheet counts
    both. So each stays what it was, and the two files' rows line up in any of them.
    """
    lines = set(range(table.lines[0], table.lines[-1])) - set(table.lines)
    cells = split_cells(text, limits, table.separator)[0] if lines else []
    empty = (at for at in lines if not any(cells[at]))
    return {at: Row(("",) * width if len(cells[at]) > 1 else ()) for at in empty}


def _added(model: Model, data: DataSet, x: Floats, exposure: str | None) -> dict[str, list[str]]:
    """The new columns: the prediction, with each class's probability or the expected count."""
    nodes, classes = node_of(model.tree, x), model.target.levels
    predictions = model.tree.prediction[nodes]
    added = {"prediction": as_cells(predictions, classes)}
    for name, shares in zip(classes, class_shares(model.tree, len(classes)).T, strict=True):
        added[f"probability of {name}"] = as_cells(shares[nodes])
    if exposure:
        added["expected"] = as_cells(predictions * _exposures(model, data, exposure))
    return added


def _exposures(model: Model, data: DataSet, name: str) -> Floats:
    stated = model.settings.kinds.get(model.settings.exposure or "")
    column = as_numbers(data.column(name), stated, data.lines)
    refuse_negative(column, "exposure", data.lines)
    return column.values


def _meaning(model: Model) -> list[str]:
    if model.settings.exposure is None:
        return []
    return [
        f"A prediction is a rate, for one unit of “{model.settings.exposure}”. If the file has "
        "that column, “expected” is the rate times it."
    ]
