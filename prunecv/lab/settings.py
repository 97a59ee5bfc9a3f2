"""Every choice that a run of the lab depends on."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from prunecv.core.folds import Average, Rule
from prunecv.core.trees.choice import Spread
from prunecv.core.trees.sample import MAX_DEPTH, Criterion
from prunecv.core.trees.validation import Matching
from prunecv.lab.columns import Kind
from prunecv.reading.errors import InputError

FoldKind = Literal["plain", "stratified", "grouped", "given"]

MAX_FOLDS = 100
MAX_SEED = 2**32 - 1

_MAX_RECORDS = 10**9
_Cost = Annotated[float, Field(ge=1e-6, le=1e9)]


class Settings(BaseModel):
    """Where a field is None, the data decide. `Experiment.settings` has what they decided.

    `costs[true class][predicted class]` is the cost of one error; the others cost 1.
    `fold_column` holds each record's fold if folds are given, or its group if they are grouped.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    target: str
    predictors: tuple[str, ...] | None = None
    kinds: dict[str, Kind] = {}
    criterion: Criterion | None = None
    min_split: int = Field(default=10, ge=1, le=_MAX_RECORDS)
    min_leaf: int = Field(default=5, ge=1, le=_MAX_RECORDS)
    max_depth: int = Field(default=MAX_DEPTH, ge=0, le=MAX_DEPTH)
    costs: dict[str, dict[str, _Cost]] = {}
    folds: int = Field(default=10, ge=2, le=MAX_FOLDS)
    fold_kind: FoldKind | None = None
    fold_column: str | None = None
    test_share: float = Field(default=0, ge=0, le=0.9)
    seed: int = Field(default=1, ge=0, le=MAX_SEED)
    matching: Matching = "alpha"
    average: Average = "pooled"
    rule: Rule = "best"
    se: Spread = "record"

    @model_validator(mode="after")
    def _check_roles(self) -> Self:
        predictors = self.predictors or ()
        needs_column = self.fold_kind in ("grouped", "given")
        if self.predictors == ():
            raise ValueError("Choose at least one predictor.")
        if self.target in predictors:
            raise ValueError("The target cannot also be a predictor.")
        if len(set(predictors)) < len(predictors):
            raise ValueError("A predictor is named twice.")
        if needs_column and self.fold_column is None:
            raise ValueError(f"For {self.fold_kind} folds, choose the column that defines them.")
        if self.fold_kind and not needs_column and self.fold_column is not None:
            raise ValueError("Only grouped or given folds take a column.")
        if self.fold_column in (self.target, *predictors):
            raise ValueError("The column of folds or groups cannot be the target or a predictor.")
        if any(true in row for true, row in self.costs.items()):
            raise ValueError("A right prediction costs nothing. Give costs for errors only.")
        return self

    def changed(self, **changes: object) -> "Settings":
        """A checked copy. Raises `InputError`."""
        return read_settings(self.model_dump() | changes)


def read_settings(fields: Mapping[str, object]) -> Settings:
    """Settings from a form, options or JSON, where numbers may be text. Raises `InputError`."""
    try:
        return Settings.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        if not first["loc"]:
            raise InputError(first["msg"].removeprefix("Value error, ")) from None
        name = str(first["loc"][0]).replace("_", " ").capitalize()
        problem = first["msg"].replace("Input should", "this should")
        raise InputError(f"{name}: {problem[0].lower()}{problem[1:]}.") from None
