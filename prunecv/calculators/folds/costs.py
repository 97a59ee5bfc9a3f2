"""False positives and false negatives at a cost for each: their rows, working and mistakes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from prunecv.core.exact import Exact
from prunecv.core.folds import Comparison, summarise
from prunecv.exercises.model import Mistake
from prunecv.reading.errors import quoted
from prunecv.reading.tables import Table
from prunecv.worked.blocks import Formula, Row, Sheet, Step, Text
from prunecv.worked.fold_displays import fold_names
from prunecv.worked.notation import equals, short

_KIND = r"(?:(?P<positive>fp|false[ _-]pos(?:itives?)?)|fn|false[ _-]neg(?:atives?)?)"
_ONLY_KIND = re.compile(_KIND, re.IGNORECASE)
_NAME_AND_KIND = re.compile(rf"(?P<name>.+?)[ ,:_-]+\(?{_KIND}\)?", re.IGNORECASE)


@dataclass(frozen=True)
class Mistaken:
    """One candidate's two kinds of error, by fold."""

    positives: Sequence[int]
    negatives: Sequence[int]


@dataclass(frozen=True)
class Costs:
    positive: Exact
    negative: Exact

    def of(self, errors: Mistaken) -> list[Exact]:
        pairs = zip(errors.positives, errors.negatives, strict=True)
        return [
            self.positive * positives + self.negative * negatives for positives, negatives in pairs
        ]


def with_kinds_in_names(table: Table) -> Table:
    """A second column that says FP or FN, joined to the candidates' names."""
    if len(table.header) < 3 or not any(_ONLY_KIND.fullmatch(row[1]) for row in table.rows[1:]):
        return table
    kinds = [row for row in table.body if _ONLY_KIND.fullmatch(table.rows[row][1])]
    joined = table.renamed({row: " ".join(table.rows[row][:2]) for row in kinds})
    return replace(joined.keeping([0, *range(2, len(table.header))]), left_out=table.left_out)


def read_mistaken(
    table: Table, rows: Sequence[int], sizes: Sequence[int]
) -> tuple[Table, list[int], list[Mistaken]]:
    """The table with bare names, each candidate's first row, and each candidate's errors."""
    found: dict[str, dict[bool, int]] = {}
    names = {}
    for row in rows:
        match = _NAME_AND_KIND.fullmatch(table.text(row, 0))
        if not match:
            raise table.fault(
                row, 0, "with costs, a candidate has two rows, named like “4 FP” and “4 FN”."
            )
        names[row] = match["name"]
        kinds = found.setdefault(match["name"].casefold(), {})
        if kinds.setdefault(bool(match["positive"]), row) != row:
            raise table.fault(row, 0, f"{quoted(match[0])} is given a second time.")
    first_rows = [min(kinds.values()) for kinds in found.values()]
    return (
        table.renamed(names),
        first_rows,
        [_errors(table, kinds, sizes) for kinds in found.values()],
    )


def _errors(table: Table, rows: dict[bool, int], sizes: Sequence[int]) -> Mistaken:
    if len(rows) < 2:
        missing = "FN" if True in rows else "FP"
        raise table.fault(min(rows.values()), 0, f"this candidate has no {missing} row.")
    positives, negatives = (
        [table.count(rows[kind], column, "an error count") for column in range(1, len(sizes) + 1)]
        for kind in (True, False)
    )
    for column, (size, *counts) in enumerate(zip(sizes, positives, negatives, strict=True), 1):
        if sum(counts) > size:
            problem = f"FP and FN come to {sum(counts):,}, more than the fold’s {size:,} records."
            raise table.fault(max(rows.values()), column, problem)
    return Mistaken(positives, negatives)


@dataclass(frozen=True)
class Pricing:
    """`errors` is in the order of the comparison's candidates."""

    comparison: Comparison
    costs: Costs
    errors: Sequence[Mistaken]

    def at(self, costs: Costs) -> Comparison:
        comparison = self.comparison
        candidates = [
            summarise(each.label, costs.of(errors), comparison.sizes, "costs", each.leaves)
            for each, errors in zip(comparison.candidates, self.errors, strict=True)
        ]
        return replace(comparison, candidates=tuple(candidates))

    @cached_property
    def _misreadings(self) -> list[tuple[str, Comparison, str]]:
        positive, negative = self.costs.positive, self.costs.negative
        given = f"A false positive costs {short(positive)}, and a false negative {short(negative)}."
        return [
            ("ignored-costs", self.at(Costs(1, 1)), f"You probably counted errors alike. {given}"),
            (
                "swapped-costs",
                self.at(Costs(negative, positive)),
                f"The costs look swapped. {given}",
            ),
        ]

    def score_slips(self, at: int) -> list[Mistake]:
        return [Mistake(name, other.scores[at], why) for name, other, why in self._misreadings]

    def choice_slips(self) -> list[Mistake]:
        return [
            Mistake(name, other.selection.chosen, why, targeted=True)
            for name, other, why in self._misreadings
        ]

    def notes(self) -> list[str]:
        unpriced = self.at(Costs(1, 1))
        if unpriced.selection.chosen == self.comparison.selection.chosen:
            return []
        return [
            f"The costs change the choice: by errors alone it would be {unpriced.chosen.label}."
        ]

    def step(self, positions: Sequence[int]) -> Step:
        comparison = self.comparison
        positive, negative = short(self.costs.positive), short(self.costs.negative)
        idea = Text(
            "A fold’s cost is its false positives times their cost, plus its false negatives "
            "times theirs. From here on, costs take the place of error counts."
        )
        first, errors = comparison.candidates[positions[0]], self.errors[positions[0]]
        example = Formula(
            rf"{positive}\times {errors.positives[0]}+{negative}\times {errors.negatives[0]}"
            + equals(short(first.losses[0])),
            f"{first.label}, fold 1",
        )
        worked = [comparison.candidates[at] for at in positions]
        rows = tuple(Row((each.label, *map(short, each.losses))) for each in worked)
        sheet = Sheet("Cost in each fold", ("Candidate", *fold_names(comparison)), rows)
        return Step("Put a cost on the errors", (idea,), (example, sheet))
