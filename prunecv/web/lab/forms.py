"""The lab's settings, from a form or a link and back."""

from collections.abc import Sequence
from urllib.parse import urlencode

from werkzeug.datastructures import MultiDict

from prunecv.lab.settings import Settings, read_levels, read_settings
from prunecv.lab_report.preview import ColumnPreview
from prunecv.parsing.cells import join_cells
from prunecv.parsing.errors import InputError
from prunecv.parsing.numbers import read_number

Fields = MultiDict[str, str]

CHOICES = {
    "criterion": {
        "": "Automatic",
        "ssr": "SSR",
        "gini": "Gini",
        "entropy": "Entropy",
        "poisson": "Poisson deviance",
    },
    "fold_kind": {
        "": "Automatic",
        "plain": "At random",
        "stratified": "Stratified",
        "grouped": "Grouped by a column",
        "given": "Given by a column",
    },
    "matching": {"alpha": "α, scaled", "unscaled-alpha": "α, unscaled", "leaves": "Leaf count"},
    "average": {"pooled": "Pooled", "mean": "Unweighted mean"},
    "rule": {"best": "Minimum", "one-se": "One SE"},
    "se": {"record": "Records", "fold": "Folds"},
}
_ROLES = ("target", "fold_column", "exposure", "weights")
_PLAIN = (*_ROLES, "min_split", "min_leaf", "max_depth", "folds", "seed", *CHOICES)
KINDS = {
    "number": "Number",
    "category": "Category",
    "ordered": "Ordered category",
    "as-written": "Category, keeping NA and capitals",
    "decimal-point": "Number: 1,250 is 1250",
    "decimal-comma": "Number: 1.250 is 1250",
    "day-first": "Date, day first",
    "month-first": "Date, month first",
}


def read_form(fields: Fields, columns: Sequence[ColumnPreview] = ()) -> Settings:
    """The settings in a form or a link.

    A target other than the form's `shown_target` gets its own criterion and costs.

    The ticks stay. Unless one of them is unusual, they are then screened as default predictors
    are, since they were made without this target in mind, and one may be a copy of it.
    """
    values: dict[str, object] = {
        name: fields[name] for name in _PLAIN if fields.get(name, "").strip()
    }
    kinds = (text.partition(":") for text in fields.getlist("kind") if text)
    values["kinds"] = stated = {name: kind for kind, _, name in kinds}
    values["orders"] = {
        name: read_levels(text) for name, text in order_rows(fields) if text.strip()
    }
    percent = _number(fields.get("test", "").strip("% ") or "0", "The test share")
    if percent and not 1 <= percent <= 90:
        raise InputError("The test share is a percentage: 0, or from 1 to 90.")
    values["test_share"] = percent / 100
    if values.get("fold_kind") in ("plain", "stratified"):
        values.pop("fold_column", None)
    # An exposure or a weight comes ticked like any number, but is not meant as a predictor.
    roles = [values.get(role) for role in _ROLES]
    ticked = [name for name in fields.getlist("predictor") if name not in roles]
    values |= {"predictors": ticked or None, "left_out": fields.getlist("left_out")}
    if fields.get("shown_target", fields.get("target")) == fields.get("target"):
        return read_settings({**values, "costs": _costs(fields)})
    if fields["shown_target"] and values.get("criterion") != "poisson":
        values.pop("criterion", None)
    if ticked and set(ticked) <= {column.name for column in columns if column.may_suit}:
        unticked = [
            column.name
            for column in columns
            if column.name not in (*ticked, *roles) and (column.may_suit or column.name in stated)
        ]
        values |= {"predictors": None, "left_out": unticked}
    return read_settings(values)


def _costs(fields: Fields) -> dict[str, dict[str, float]]:
    costs: dict[str, dict[str, float]] = {}
    for true, predicted, text in cost_rows(fields):
        if (cost := _number(text.strip() or "1", "A cost")) != 1:
            costs.setdefault(true, {})[predicted] = cost
    return costs


def cost_rows(fields: Fields) -> list[tuple[str, str, str]]:
    return list(zip(*map(fields.getlist, ("true", "predicted", "cost")), strict=False))


def order_rows(fields: Fields) -> list[tuple[str, str]]:
    """Each column whose type is ordered, with the order that was typed for it, if any."""
    typed = dict(zip(fields.getlist("ordered"), fields.getlist("order"), strict=False))
    kinds = (text.partition(":") for text in fields.getlist("kind"))
    return [(name, typed.get(name, "")) for kind, _, name in kinds if kind == "ordered"]


def _number(text: str, what: str) -> float:
    try:
        return float(read_number(text))
    except InputError as error:
        raise InputError(f"{what}: {error}") from None


def as_fields(settings: Settings) -> Fields:
    fields: Fields = MultiDict()
    for name in _PLAIN:
        if (value := getattr(settings, name)) is not None:
            fields[name] = str(value)
    fields["test"] = f"{settings.test_share * 100:.12g}"
    fields.setlist("predictor", list(settings.predictors or ()))
    fields.setlist("left_out", list(settings.left_out))
    fields.setlist("kind", [f"{kind}:{name}" for name, kind in settings.kinds.items()])
    for name, levels in settings.orders.items():
        fields.update({"ordered": name, "order": join_cells([levels])})
    for true, row in settings.costs.items():
        for predicted, cost in row.items():
            fields.update({"true": true, "predicted": predicted, "cost": f"{cost:.12g}"})
    return fields


def as_query(settings: Settings, **more: object) -> str:
    """The settings as a query string. It leaves out what is at its default."""
    usual = as_fields(Settings(target=""))
    pairs = [
        pair for pair in as_fields(settings).items(multi=True) if usual.get(pair[0]) != pair[1]
    ]
    return urlencode([*pairs, *more.items()])
