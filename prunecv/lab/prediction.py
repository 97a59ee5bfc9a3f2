"""The refitted tree's predictions for new records."""

import numpy as np

from prunecv.core.trees import tree
from prunecv.core.trees.arrays import Floats
from prunecv.core.trees.sample import MAX_LEVELS
from prunecv.lab.columns import as_kind
from prunecv.lab.data import DataSet
from prunecv.lab.experiment import Experiment
from prunecv.lab.preparation import MISSING_LEVEL, Variable
from prunecv.reading.errors import InputError, quoted

# No training record has this code, so every split treats it as unseen.
_NEW_LEVEL = MAX_LEVELS


def predict(experiment: Experiment, data: DataSet) -> list[float] | list[str]:
    """A number or a class for each record. `data` needs a column for every predictor."""
    x = np.column_stack([_coded_like(each, data) for each in experiment.predictors])
    predictions: list[float] = tree.predict(experiment.refit, x).tolist()
    classes = experiment.target.levels
    return [classes[int(code)] for code in predictions] if classes else predictions


def _coded_like(predictor: Variable, data: DataSet) -> Floats:
    column = data.column(predictor.name)
    if not predictor.levels:
        column = as_kind(column, "number", data.marks)
        if column.missing.any():
            line = data.lines[column.missing.argmax()]
            raise InputError(f"Row {line} has no number for {quoted(column.name)}.")
        return column.values
    column = as_kind(column, "category", data.marks)
    code_of = {level: code for code, level in enumerate(predictor.levels)}
    codes = [code_of.get(level, _NEW_LEVEL) for level in (*column.levels, MISSING_LEVEL)]
    positions = np.nan_to_num(column.values, nan=len(column.levels)).astype(np.intp)
    return np.array(codes, dtype=np.float64)[positions]
