"""What every calculator is: its options, examples and grid, and the result that it gives."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Protocol

from prunecv.core.exact import Exact
from prunecv.exercises.model import Exercise
from prunecv.reading.errors import InputError, quoted
from prunecv.reading.tables import Table, read_table
from prunecv.worked.blocks import Block, Step, Text

Options = Mapping[str, str]


@dataclass(frozen=True)
class Option:
    """`choices` maps each value to its label, the default first."""

    name: str
    label: str
    choices: Mapping[str, str]

    @property
    def default(self) -> str:
        return next(iter(self.choices))

    def read(self, typed: str) -> str:
        value = typed.strip().lower() or self.default
        if value not in self.choices:
            known = ", ".join(self.choices)
            raise InputError(f"The option {self.name} is {quoted(typed)}. Use one of: {known}.")
        return value


@dataclass(frozen=True)
class Example:
    slug: str
    title: str
    table: str
    options: Options = field(default_factory=dict)


@dataclass(frozen=True)
class Layout:
    """How the editable grid grows. `new_column` heads an added column, and takes its number."""

    row: str
    column: str
    new_column: str
    help: str


@dataclass(frozen=True)
class Report:
    """A result as it is read: the answer first, and the working beneath."""

    answer: str
    reason: Text
    notes: tuple[str, ...]
    blocks: tuple[Block, ...]
    steps: tuple[Step, ...]


class Result(Protocol):
    def as_json(self) -> dict[str, object]: ...

    def report(self) -> Report: ...

    def questions(self) -> Exercise:
        """The same calculation, put to the learner."""


@dataclass(frozen=True)
class Calculator:
    slug: str
    title: str
    summary: str
    headings: re.Pattern[str]
    layout: Layout
    options: tuple[Option, ...]
    examples: tuple[Example, ...]
    solve: Callable[[Table, Options], Result]

    def read_table(self, text: str) -> Table:
        return read_table(text, self.headings)

    def read_options(self, typed: Options) -> dict[str, str]:
        return {option.name: option.read(typed.get(option.name, "")) for option in self.options}

    def calculate(self, text: str, **options: str) -> Result:
        return self.solve(self.read_table(text), self.read_options(options))


def rational(value: Exact | None) -> str | None:
    """For JSON, which has no exact fractions."""
    return None if value is None else str(value)


def real(value: Exact | None) -> float | None:
    return None if value is None else float(value)


def reading_notes(table: Table) -> list[str]:
    return [f"{quoted(title)} was read as a title." for title in table.titles[:3]]
