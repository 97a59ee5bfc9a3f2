"""Problem sets: TOML files that name families, and the variants that they give."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from prunecv.exercises.catalogue import families
from prunecv.exercises.dice import Dice
from prunecv.exercises.family import MAX_SEED, STRICT, Family, Variant
from prunecv.paths import PROBLEMS
from prunecv.reading.errors import InputError, quoted

MAX_BYTES = 200_000
MAX_PROBLEMS = 100


class _ProblemEntry(BaseModel):
    model_config = STRICT

    family: str
    title: str = Field(default="", max_length=200)
    case: str | None = None
    seed: int | None = Field(default=None, ge=0, le=MAX_SEED, strict=True)
    given: dict[str, Any] | None = None


class _SetFile(BaseModel):
    model_config = STRICT

    format: Literal[1] = 1
    title: str = Field(min_length=1, max_length=200)
    description: str = Field(default="", max_length=2000)
    problem: list[_ProblemEntry] = Field(min_length=1, max_length=MAX_PROBLEMS)


@dataclass(frozen=True)
class Problem:
    title: str
    family: Family[Any]
    case: str | None = None
    fixed: Variant | None = None


@dataclass(frozen=True)
class ProblemSet:
    title: str
    description: str
    problems: tuple[Problem, ...]

    def variant(self, position: int, seed: int) -> Variant:
        """The problem at this position, from 0, in the version of the set that `seed` names."""
        problem = self.problems[position]
        start = Dice(f"set/{seed}/{position}").between(0, 999_999_999)
        return problem.fixed or problem.family.variant(problem.family.seed_for(problem.case, start))

    def warnings(self) -> list[str]:
        """Where fixed numbers hide a mistake that the family is meant to catch."""
        return [
            f"problem {number}, part {at}: the mistake {mistake.name} cannot be told from "
            + ("another mistake" if part.apart(mistake.value, part.key) else "the key")
            for number, problem in enumerate(self.problems, start=1)
            if problem.fixed
            for at, part in enumerate(problem.fixed.exercise.parts, start=1)
            for mistake in part.hidden_targets
        ]


def read_set(text: str) -> ProblemSet:
    try:
        entries = _SetFile.model_validate(tomllib.loads(text, parse_float=Decimal))
    except ValidationError as error:
        raise InputError(_first_fault(error)) from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid TOML: {error}") from None
    problems = []
    for number, entry in enumerate(entries.problem, start=1):
        try:
            problems.append(_problem(entry))
        except InputError as error:
            raise InputError(f"problem {number}, {error}") from None
    return ProblemSet(entries.title, entries.description, tuple(problems))


def load_set(path: Path) -> ProblemSet:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise InputError(f"larger than the limit of {MAX_BYTES // 1000} kB")
        return read_set(data.decode("utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: TOML must be saved as UTF-8") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


@cache
def bundled_sets() -> Mapping[str, ProblemSet]:
    return {path.stem: load_set(path) for path in sorted((PROBLEMS / "sets").glob("*.toml"))}


def _problem(entry: _ProblemEntry) -> Problem:
    family = families().get(entry.family)
    if family is None:
        raise InputError(f"family: {quoted(entry.family)} is not one of {', '.join(families())}")
    if sum(value is not None for value in (entry.case, entry.seed, entry.given)) > 1:
        raise InputError("case, seed and given: use at most one of them")
    if entry.case is not None and entry.case not in family.cases:
        raise InputError(f"case: {quoted(entry.case)} is not one of {', '.join(family.cases)}")
    fixed = None if entry.seed is None else family.variant(entry.seed)
    if entry.given is not None:
        try:
            given = family.adapter.validate_python(entry.given)
        except ValidationError as error:
            raise InputError(_first_fault(error, "given")) from None
        fixed = Variant(family, None, given, family.pose(given))
    return Problem(entry.title or family.title, family, entry.case, fixed)


def _first_fault(error: ValidationError, *within: str) -> str:
    fault = error.errors()[0]
    place = ""
    for key in (*within, *fault["loc"]):
        place += f" {key + 1}" if isinstance(key, int) else f", {key}"
    message = fault["msg"].removeprefix("Value error, ")
    if fault["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        message = "there is no such key"
    return f"{place.removeprefix(', ')}: {message[0].lower()}{message[1:]}"
