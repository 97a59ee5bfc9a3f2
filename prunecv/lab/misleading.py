"""Columns that would make misleading predictors: IDs, fold numbers and copies of the target."""

import re

import numpy as np

from prunecv.lab.columns import Column
from prunecv.lab.engine.arrays import Floats

# The name of a first column that has none, as R and pandas write their row names.
ROW_NAMES = "row name"
# More than a category usually has.
MANY_LEVELS = 60

_ID_NAME = re.compile(
    rf"(?i:(?:.*[\W_])?(?:id|uuid|guid)|id[\W_].*|{ROW_NAMES}|unnamed: 0|row[\W_]?(?:names?)?)"
    r"|.*[a-z](?:ID|Id)"
)
_NUMBERED = re.compile(r"(?i:.*[\W_](?:no|nr|num|number)\.?)|.*[a-z](?:No|Nr|Num|Number)|.+#")
# Things that are numbered. A column that is named after one alone may also be an amount.
_THING = (
    r"(?:policy|pol|claim|account|acct|customer|member|contract|invoice|order|serial|case|record)"
)
_THING_NUMBER = re.compile(
    rf"{_THING}[\W_]*(?:no|nr|nbr|num|number|#|ref|key|id)\.?", re.IGNORECASE
)
_BARE_THING = re.compile(
    r"policy|account|customer|member|contract|serial|ref(erence)?", re.IGNORECASE
)
_FOLD_NAME = re.compile(r"(?:cv|k)?[\W_]?folds?[\W_]?(?:id|no|number)?", re.IGNORECASE)
_FOLD_LABEL = re.compile(r".*\d.*|(?:fold\W?)?.|train(?:ing)?|test|valid\w*", re.IGNORECASE)
_FEWEST_FOR_AN_ID = 10
_NEARLY_ALL = 0.9
# With fewer records, two columns can agree by chance.
_FEWEST_FOR_A_COPY = 30
# A gap is narrow within this share of the range, or within this many of the usual gaps.
_NARROW_GAP = 0.05
_USUAL_GAPS = 10
_PROBED_RECORDS = 2_000


def is_identifier(column: Column) -> bool:
    """Whether the column names records or people. Stating that it is a number says otherwise."""
    present = column.values[~column.missing]
    if (
        column.is_date
        or (column.stated and column.kind == "number")
        or len(present) < _FEWEST_FOR_AN_ID
    ):
        return False
    named = bool(_ID_NAME.fullmatch(column.name) or _THING_NUMBER.fullmatch(column.name))
    named |= bool(_BARE_THING.fullmatch(column.name)) and (
        column.kind == "category" or present.min() >= 1000
    )
    named |= bool(_NUMBERED.fullmatch(column.name)) and column.distinct == len(present)
    if column.kind == "number" and not (named and (present % 1 == 0).all()):
        return False
    distinct = column.distinct
    # A claim number may count claims, but then it is small.
    is_long = column.kind == "number" and present.min() >= 10_000
    return distinct >= _NEARLY_ALL * len(present) or (named and (is_long or distinct > MANY_LEVELS))


def counts_rows(column: Column) -> bool:
    """Whether the column goes up by one from each row to the next."""
    enough = len(column.values) >= _FEWEST_FOR_AN_ID
    is_number = column.kind == "number" and not (column.stated or column.is_date)
    return enough and is_number and bool((np.diff(column.values) == 1).all())


def is_fold_number(column: Column) -> bool:
    """Whether it is named so, and holds numbers or labels such as A and Fold01."""
    is_named = bool(_FOLD_NAME.fullmatch(column.name))
    return is_named and all(map(_FOLD_LABEL.fullmatch, column.levels))


def is_copy(column: Column, target: Column) -> bool:
    """Whether either column is the other one relabelled, rescaled, rounded or cut into bands."""
    both = ~(column.missing | target.missing)
    if column.is_date or both.sum() < _FEWEST_FOR_A_COPY:
        return False
    return _derives(column.values[both], column, target.values[both], target) or _derives(
        target.values[both], target, column.values[both], column
    )


def _derives(values: Floats, column: Column, sources: Floats, source: Column) -> bool:
    # A few records are nearly always enough to show two values for one source.
    order = sources[:_PROBED_RECORDS].argsort()
    if ((np.diff(sources[order]) == 0) & (np.diff(values[order]) != 0)).any():
        return False
    steps, first, step_of = np.unique(sources, return_index=True, return_inverse=True)
    images = values[first]
    distinct = len(np.unique(images))
    if distinct < 2 or (images[step_of] != values).any():
        return False
    if source.kind == "category" or len(steps) == 2:
        return distinct == len(steps)
    changes = np.diff(images)
    if column.kind == "category":
        keeps_order = np.count_nonzero(changes) == distinct - 1
    else:
        keeps_order = bool((changes >= 0).all() or (changes <= 0).all())
    # Bands cut from a number touch each other. Classes that a predictor really separates do not.
    gaps = np.diff(steps)
    narrow = max(_NARROW_GAP * gaps.sum(), _USUAL_GAPS * float(np.median(gaps)))
    return keeps_order and (distinct == len(steps) or bool(np.median(gaps[changes != 0]) <= narrow))
