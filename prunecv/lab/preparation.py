"""A data set and settings, into the coded records that trees are grown from."""

import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from prunecv.lab import misleading, predictors
from prunecv.lab.columns import Column, Kind, as_kind, without_missing_words
from prunecv.lab.data import DataSet
from prunecv.lab.engine.arrays import Flags, Floats, Integers
from prunecv.lab.engine.sample import MAX_CLASSES, Controls, Sample, equal_costs
from prunecv.lab.headings import as_headed
from prunecv.lab.ordering import in_order
from prunecv.lab.record_choice import refuse_negative, usable_records
from prunecv.lab.sentences import unknown
from prunecv.lab.settings import FoldKind, Settings
from prunecv.parsing.errors import InputError, quoted

_EXPOSURE = re.compile(
    r"(?:earned[\W_]?)?expo(?:sures?)?|(?:policy|car|person)[\W_]?years|(?:policy[\W_]?)?holders",
    re.IGNORECASE,
)
# Below this, the squares of squared errors would underflow.
_SMALLEST_RANGE = 1e-60


@dataclass(frozen=True)
class Variable:
    """A target or predictor. A category has `levels`, in the order of their codes.

    `low` and `high` are the extremes of its values or codes. If it has `dates`, with times of
    day or without, the values are days since 1970. A category that `is_ordered` is split as
    a number is, by its codes.
    """

    name: str
    levels: tuple[str, ...]
    low: float
    high: float
    dates: Literal["", "days", "times"] = ""
    is_ordered: bool = False


@dataclass(frozen=True, eq=False)
class Prepared:
    """The usable records, coded, with the settings decided.

    `units` codes each record's given fold or group, among the `unit_names`, or else is all 0.
    """

    settings: Settings
    controls: Controls
    sample: Sample
    target: Variable
    predictors: tuple[Variable, ...]
    lines: Integers
    units: Integers
    unit_names: tuple[str, ...]
    notes: tuple[str, ...]


def prepare(data: DataSet, settings: Settings) -> Prepared:
    """The records that these settings take from the data.

    Raises `InputError` if the data cannot be used in this way.
    """
    settings = as_headed(settings, data.names)
    data = _as_stated(data, settings)
    target = _target(data, settings)
    names, notes = settings.predictors, list[str]()
    if names is None:
        names, notes = predictors.by_default(data, target, settings)
    columns = [data.column(name) for name in names]
    notes += [note for column in columns for note in predictors.check(column, target)]
    amounts = _amounts(data, settings)
    notes += [note for column in (target, *columns, *amounts.values()) for note in column.notes]
    unit = _unit(data, settings.fold_column)
    usable, left_out = usable_records([target, unit], list(amounts.values()), columns)
    notes += [*left_out, *_role_notes(settings, names)]

    outcome, y = _coded(target, usable)
    variables, x = zip(*[_coded(column, usable) for column in columns], strict=True)
    levels = tuple(0 if each.is_ordered else len(each.levels) for each in variables)
    weights, exposure = (
        amounts[role].values[usable] if role in amounts else None
        for role in ("weights", "exposure")
    )
    if exposure is None or not y.any():
        _refuse_constant(outcome)
    if settings.criterion == "poisson" and exposure is None:
        exposure = np.ones(len(y))
    sample = Sample(np.column_stack(x), y, levels, _costs(settings, outcome), weights, exposure)
    criterion = settings.criterion or sample.criteria[0]
    surrogates = bool(sample.gappy.any()) or weights is not None or exposure is not None
    unit_variable, units = _coded(unit, usable)
    return Prepared(
        settings.changed(
            predictors=names,
            left_out=(),
            criterion=criterion,
            fold_kind=_fold_kind(settings, outcome),
        ),
        Controls(criterion, settings.min_split, settings.min_leaf, settings.max_depth, surrogates),
        sample,
        outcome,
        variables,
        data.lines[usable],
        units.astype(np.intp),
        unit_variable.levels,
        (*data.layout_notes, *notes),
    )


def _as_stated(data: DataSet, settings: Settings) -> DataSet:
    """The data, with the stated kinds and orders of the columns in use.

    A column that takes no part in the run cannot fail it.
    """
    stated: dict[str, Kind] = dict.fromkeys(settings.orders, "ordered")
    stated = settings.kinds | stated
    for name in (*stated, *settings.left_out):
        data.column(name)
    predictors = settings.predictors or set(data.names) - set(settings.left_out)
    used = {settings.target, *settings.roles, *predictors}
    kinds = {name: kind for name, kind in stated.items() if name in used}
    data = data.with_kinds(kinds)
    columns = [
        in_order(each, settings.orders.get(each.name, ()))
        if kinds.get(each.name) == "ordered" and each.levels
        else each
        for each in data.columns
    ]
    return replace(data, columns=tuple(columns))


def _amounts(data: DataSet, settings: Settings) -> dict[str, Column]:
    """The columns of weights and of exposure, where there are any."""
    named = {"weights": settings.weights, "exposure": settings.exposure}
    amounts = {role: data.column(name) for role, name in named.items() if name is not None}
    for role, column in amounts.items():
        refuse_negative(column, role, data.lines)
    return amounts


def _role_notes(settings: Settings, predictors: tuple[str, ...]) -> list[str]:
    notes = [
        f"{quoted(name)} is used as a predictor. To predict claims per unit of it, make it the "
        "exposure instead."
        for name in predictors
        if _EXPOSURE.fullmatch(name) and not (settings.exposure or settings.weights)
    ]
    if settings.weights and settings.se == "record":
        notes.append(
            "As in rpart, the SE counts a weight of 2 as two records. If the weights are not "
            "counts, take the SE from the folds."
        )
    return notes


def _target(data: DataSet, settings: Settings) -> Column:
    target = without_missing_words(data.column(settings.target))
    name = quoted(target.name)
    if target.doubt:
        raise InputError(target.doubt)
    if misleading.is_identifier(target) or misleading.counts_rows(target):
        raise InputError(f"{name} looks like an ID, so there is nothing in it to predict.")
    if target.is_date:
        target = as_kind(target, "category")
    if settings.criterion == "ssr" and target.kind == "category":
        raise InputError(f"{name} holds categories, and SSR needs numbers. Use Gini or entropy.")
    if settings.criterion == "poisson" or settings.exposure is not None:
        if target.kind == "category":
            raise InputError(
                f"{name} holds categories, and a Poisson tree needs counts. To predict classes, "
                "choose no exposure and another criterion."
            )
        refuse_negative(target, "counts", data.lines)
    elif settings.criterion in ("gini", "entropy") or _is_yes_or_no(target, settings):
        target = as_kind(target, "category") if target.kind == "number" else target
    if target.kind == "category" and target.distinct > MAX_CLASSES:
        raise InputError(
            f"{name} has {target.distinct:,} different values, and the limit is {MAX_CLASSES} "
            "classes. Merge some of them or, if they are numbers, predict them by SSR."
        )
    return target


def _is_yes_or_no(target: Column, settings: Settings) -> bool:
    """Whether the target has only 0 and 1, and nobody has said that these are numbers."""
    if settings.criterion or target.stated or target.kind != "number":
        return False
    return bool(np.isin(target.values[~target.missing], (0, 1)).all())


def _unit(data: DataSet, name: str | None) -> Column:
    if name is None:
        return Column("", "category", np.zeros(data.records), ("",))
    return as_kind(without_missing_words(data.column(name)), "category")


def _coded(column: Column, usable: Flags) -> tuple[Variable, Floats]:
    """A column's variable, and its values in the usable records.

    Only the levels that these records have are coded, unless the levels are ordered.
    """
    values, levels = column.values[usable], column.levels
    present = ~np.isnan(values)
    if column.kind == "category" and not column.is_ordered:
        used, values[present] = np.unique(values[present], return_inverse=True)
        levels = tuple(levels[int(code)] for code in used)
    known = values[present] if present.any() else np.zeros(1)
    low, high = float(known.min()), float(known.max())
    variable = Variable(column.name, levels, low, high, is_ordered=column.is_ordered)
    if column.is_date:
        variable = replace(variable, dates="times" if (known % 1).any() else "days")
    return variable, values


def _refuse_constant(target: Variable) -> None:
    if target.high - target.low < _SMALLEST_RANGE:
        raise InputError(
            f"{quoted(target.name)} is the same in every record, so there is nothing to predict."
        )


def _costs(settings: Settings, target: Variable) -> Floats | None:
    if not target.levels:
        if settings.costs:
            raise InputError(f"Costs of errors are for classes. {quoted(target.name)} is a number.")
        return None
    costs = equal_costs(len(target.levels))
    for true, row in settings.costs.items():
        for predicted, cost in row.items():
            for name in (true, predicted):
                if name not in target.levels:
                    raise unknown("class", name, target.levels)
            costs[target.levels.index(true), target.levels.index(predicted)] = cost
    return costs


def _fold_kind(settings: Settings, target: Variable) -> FoldKind:
    if settings.fold_column is not None:
        return settings.fold_kind or "given"
    return settings.fold_kind or ("stratified" if target.levels else "plain")
