"""The refitted tree's predictions for new records."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from prunecv.blocks.notation import counted
from prunecv.lab.columns import BLANK, MISSING_WORDS, Column, Kind, as_kind, read_numbers
from prunecv.lab.data import DataSet
from prunecv.lab.engine import tree
from prunecv.lab.engine.arrays import Floats, Integers
from prunecv.lab.engine.sample import MAX_LEVELS
from prunecv.lab.engine.tree import Tree
from prunecv.lab.experiment import Experiment
from prunecv.lab.headings import find_headings
from prunecv.lab.preparation import Variable
from prunecv.lab.sentences import listed, unknown
from prunecv.lab.settings import Settings
from prunecv.parsing.errors import InputError, quoted

# No training record has this code, so every split treats it as unseen.
_NEW_LEVEL = float(MAX_LEVELS)
_NEEDED = "The file needs a column for every predictor, even if it is empty."


@dataclass(frozen=True, eq=False)
class Model:
    """A fitted tree, with all that is needed to put new records to it."""

    settings: Settings
    target: Variable
    predictors: tuple[Variable, ...]
    tree: Tree


def model_of(experiment: Experiment) -> Model:
    return Model(experiment.settings, experiment.target, experiment.predictors, experiment.refit)


def predict(experiment: Experiment, data: DataSet) -> list[float] | list[str]:
    """A number, a rate or a class for each record. `data` needs a column for every predictor."""
    x, _ = coded(model_of(experiment), data)
    predictions: list[float] = tree.predict(experiment.refit, x).tolist()
    classes = experiment.target.levels
    return [classes[int(code)] for code in predictions] if classes else predictions


def headings_for(model: Model, headings: Sequence[str]) -> dict[str, str]:
    """A new file's heading for each predictor, and for the exposure if it has that."""
    names = [each.name for each in model.predictors]
    found = find_headings([*names, *filter(None, [model.settings.exposure])], headings)
    lacking = [name for name in names if name not in found]
    if len(lacking) == 1:
        spare = [each for each in headings if each and each not in found.values()]
        raise InputError(f"{unknown('column', lacking[0], spare or headings)} {_NEEDED}")
    if lacking:
        raise InputError(f"There are no columns called {listed(lacking)}. {_NEEDED}")
    return found


def coded(model: Model, data: DataSet) -> tuple[Floats, list[str]]:
    """New records as the tree's own were coded, and notes on their gaps and new levels."""
    headings = headings_for(model, data.names)
    columns, notes = [], []
    for predictor in model.predictors:
        column = data.column(headings[predictor.name])
        name = quoted(column.name)
        if predictor.levels:
            values, new = _codes(predictor, as_kind(column, "as-written"))
            notes += [f"The tree never saw {listed(new)} in {name}."] if new else []
        else:
            stated = model.settings.kinds.get(predictor.name)
            column = as_numbers(column, stated, data.lines, bool(predictor.dates))
            values = column.values
            notes += column.notes
        if gaps := int(np.isnan(values).sum()):
            notes.append(f"{name} is missing in {counted(gaps, 'record')}.")
        columns.append(values)
    return np.column_stack(columns), notes


def as_numbers(
    column: Column, stated: Kind | None, lines: Integers, are_dates: bool = False
) -> Column:
    """A column of numbers or dates. A cell that is neither is refused, unless a kind is stated."""
    name = quoted(column.name)
    if column.missing.all():
        return Column(column.name, "number", column.values)
    if stated and not column.is_date:
        column = as_kind(column, stated)
    if are_dates and not column.is_date:
        advice = "Write them as in 2024-05-13."
        raise InputError(f"{column.doubt or f'{name} must hold dates.'} {advice}")
    if column.kind == "number" and column.is_date == are_dates:
        return column
    if column.doubt or column.is_date:
        raise InputError(column.doubt or f"{name} must hold numbers, and it has dates.")
    # A few new records may be all gaps, or have too few numbers to be read as numbers.
    words = [level for level in column.levels if level.casefold() not in MISSING_WORDS | {BLANK}]
    numbers, refusals = read_numbers(words, column.marks)
    if refusals:
        row = int(np.nanargmax(column.recoded(dict.fromkeys(refusals, 1.0))))
        raise InputError(f"Row {lines[row]}, column {name}: {refusals[column.text(row)]}")
    return Column(column.name, "number", column.recoded(numbers))


def _codes(predictor: Variable, column: Column) -> tuple[Floats, list[str]]:
    """A column's values in the predictor's codes, and the levels that are new.

    A level is known by its exact name, or else in any capitals, or as a number written another
    way, or else as a missing value. A new level has no place in an order, so there it is missing.
    """
    exact = {level: float(code) for code, level in enumerate(predictor.levels)}
    loose = dict.fromkeys(MISSING_WORDS, np.nan) | {_loosely(it): at for it, at in exact.items()}
    codes = {level: exact.get(level, loose.get(_loosely(level))) for level in column.levels}
    unseen = np.nan if predictor.is_ordered else _NEW_LEVEL
    values = column.recoded({it: unseen if code is None else code for it, code in codes.items()})
    values[column.missing] = exact.get(BLANK, np.nan)
    return values, [level for level, code in codes.items() if code is None]


def _loosely(level: str) -> str:
    digits = level.removesuffix(".0")
    return digits.lstrip("0") or "0" if digits.isdigit() else level.casefold()
