"""The fold calculator's result: as JSON, as a worked report, and as questions."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import cast

from prunecv.calculators.folds.reading import FoldTable, read_folds
from prunecv.calculators.model import Options, Report, rational, reading_notes, real
from prunecv.core.folds import Average, Candidate, Comparison, Measure, Rule
from prunecv.core.selection import Tie
from prunecv.exercises.fold_parts import mean_part, one_se_parts, pooled_part, refit_part
from prunecv.exercises.model import Carry, Exercise, Part
from prunecv.exercises.selection_part import minimum_of, selection_part
from prunecv.reading.errors import InputError
from prunecv.reading.tables import Table
from prunecv.worked import fold_averages, fold_choice, fold_displays
from prunecv.worked.blocks import Block, Step, Text
from prunecv.worked.fold_terms import Terms
from prunecv.worked.notation import fixed, in_full, listed

MOST_WORKED = 6
MOST_ASKED = 10


def solve(table: Table, options: Options) -> "FoldResult":
    measure, rule = cast(Measure, options["measure"]), cast(Rule, options["rule"])
    folds = read_folds(table, measure)
    if rule == "one-se" and len(folds.fold_names) < 2:
        raise InputError(
            "The one-SE rule needs a standard error, and that needs at least two folds. Give each "
            "fold’s result, or choose the minimum rule."
        )
    comparison = Comparison(
        sizes=folds.sizes,
        candidates=tuple(sorted(folds.candidates, key=lambda candidate: candidate.leaves or 0)),
        measure=measure,
        average=cast(Average, options["average"]) if folds.sizes else "mean",
        rule=rule,
        tie=cast(Tie, options["tie"]),
        ordering=folds.ordering,
    )
    return FoldResult(folds, Terms(comparison), (*reading_notes(table), *folds.notes))


@dataclass(frozen=True)
class FoldResult:
    table: FoldTable
    terms: Terms
    reading_notes: tuple[str, ...]

    def as_json(self) -> dict[str, object]:
        comparison = self.terms.comparison
        candidates = [
            {
                "name": name,
                "leaves": candidate.leaves,
                "pooled": rational(candidate.pooled),
                "mean": rational(candidate.mean),
                "se": real(candidate.se),
                "selected": candidate is comparison.chosen,
            }
            for name, candidate in zip(self.table.names, self.table.candidates, strict=True)
        ]
        return {"candidates": candidates, "average": comparison.average}

    def report(self) -> Report:
        terms, comparison, names = self.terms, self.terms.comparison, self.table.fold_names
        blocks: list[Block] = []
        if disagree := comparison.averages_disagree:
            blocks.append(fold_displays.disagreement(terms, names))
        blocks.append(fold_displays.summary_sheet(terms))
        if len(comparison.candidates) > 1:
            blocks.append(fold_displays.curve(terms))
        if comparison.folds > 1:
            blocks.append(fold_displays.rates_sheet(terms, names))
        if comparison.unequal and comparison.folds <= MOST_WORKED and not disagree:
            blocks.append(fold_displays.weights_figure(comparison, names))
        notes = self._notes()
        if len(comparison.candidates) > MOST_WORKED and comparison.folds > 1:
            notes += (f"The working shows the leading {MOST_WORKED} candidates.",)
        return Report(
            f"Selected: {comparison.chosen.label}",
            self._reason(),
            notes,
            (*blocks,),
            self._steps(self._leading()),
        )

    def questions(self) -> Exercise:
        terms, comparison = self.terms, self.terms.comparison
        # The first few, not the leading ones, which would give the choice away.
        asked = comparison.candidates[:MOST_ASKED] if self._has_sums else ()
        ask = pooled_part if comparison.average == "pooled" else mean_part
        parts: list[Part] = [
            ask(terms, each, f"What is the {terms.score} for {each.label}?") for each in asked
        ]
        carry = None
        complete = len(asked) == len(comparison.candidates)
        if comparison.rule == "one-se":
            parts += one_se_parts(
                terms, len(parts), comparison.selection.best if complete else None
            )
            carry = (
                Carry((*range(len(asked)), len(parts) - 1), _under_cut_off) if complete else None
            )
            rule = "by the one-SE rule"
        else:
            carry = minimum_of(comparison, range(len(asked))) if complete else None
            rule = f"if the lowest {terms.score} wins and a tie goes to the {terms.tie_winner}"
        if len(comparison.candidates) > 1:
            parts.append(selection_part(terms, f"Which candidate is selected {rule}?", carry=carry))
        if len(comparison.sizes) > 1:
            asks = "How many records is the final tree fitted to?"
            parts.append(refit_part(comparison.records, comparison.sizes, asks))
        if not parts:
            raise InputError("A single rate leaves nothing to work out. Add a fold or a candidate.")
        worked = [each for each in comparison.candidates if each in (*asked, comparison.chosen)]
        return Exercise(tuple(map(Text, self._notes())), tuple(parts), self._steps(worked))

    @property
    def _has_sums(self) -> bool:
        return bool(self.terms.comparison.sizes) or self.terms.comparison.folds > 1

    def _notes(self) -> tuple[str, ...]:
        comparison = self.terms.comparison
        notes = list(self.reading_notes)
        if comparison.ordering == "rows" and len(comparison.candidates) > 1:
            notes.append("The candidates have names, so they are taken as listed: simplest first.")
        if not comparison.sizes:
            means = "the unweighted mean selects"
            if comparison.folds == 1:
                means = "the mean selects, which with one column is the value as given"
            notes.append(f"Without a size row nothing can be pooled, so {means}.")
        return tuple(notes)

    def _reason(self) -> Text:
        terms, comparison = self.terms, self.terms.comparison
        selection = comparison.selection
        score = in_full(comparison.scores[selection.chosen], terms.places)
        if len(comparison.candidates) == 1:
            return Text(f"It is the only candidate. Its {terms.score} is {score}.")
        if comparison.rule == "one-se":
            source = "its own" if selection.best == selection.chosen else "the lowest"
            return Text(
                f"It is the {terms.simplest} within one SE of the minimum. Its {terms.score} is "
                f"{score}, and the cut-off is {fixed(comparison.threshold, terms.places)}: "
                f"{source} value, {terms.shown_score(selection.best)}, plus an SE of "
                f"{fixed(comparison.best.se or 0, terms.places)}."
            )
        if len(selection.lowest) > 1:
            tied = listed([comparison.candidates[at].label for at in selection.lowest])
            return Text(
                f"{tied} tie for the lowest {terms.score}, {score}. The tie rule decides: take "
                f"the {terms.tie_winner}."
            )
        return Text(f"It has the lowest {terms.score}, {score}.")

    def _leading(self) -> Sequence[Candidate]:
        comparison = self.terms.comparison
        if len(comparison.candidates) <= MOST_WORKED:
            return comparison.candidates
        chosen = comparison.selection.chosen
        ranked = sorted(enumerate(comparison.scores), key=lambda pair: (pair[0] != chosen, pair[1]))
        return [comparison.candidates[at] for at, _ in sorted(ranked[:MOST_WORKED])]

    def _steps(self, worked: Sequence[Candidate]) -> tuple[Step, ...]:
        terms, comparison = self.terms, self.terms.comparison
        steps = []
        if comparison.sizes:
            steps += [
                fold_averages.totals_step(terms, worked),
                fold_averages.division_step(terms, worked),
            ]
        if comparison.folds > 1:
            steps.append(fold_averages.mean_step(terms, worked))
        if len(comparison.sizes) > 1:
            steps.append(fold_averages.check_step(terms, comparison.chosen))
        if len(comparison.candidates) > 1:
            steps.append(fold_choice.comparison_step(terms))
        if comparison.rule == "one-se":
            steps += [
                fold_averages.standard_error_step(terms, comparison.best),
                fold_choice.one_se_step(terms),
            ]
        elif len(comparison.candidates) > 1:
            steps.append(fold_choice.tie_step(terms))
        return (
            *steps,
            fold_choice.refit_step(terms, comparison.sizes),
            fold_choice.meaning_step(terms),
        )


def _under_cut_off(values: Sequence[Fraction]) -> int | None:
    """The first candidate at or below a cut-off, which is the last of the values."""
    return next((at for at, score in enumerate(values[:-1]) if score <= values[-1]), None)
