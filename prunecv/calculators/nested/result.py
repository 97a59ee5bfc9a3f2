"""The nested calculator's result: as JSON, as a worked report, and as questions."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from prunecv.calculators.model import (
    MOST_ASKED,
    Report,
    Source,
    rational,
)
from prunecv.calculators.nested.reading import OuterFold, read_outer_folds
from prunecv.calculators.options import Options
from prunecv.core.exact import mean
from prunecv.exercises.model import (
    Carry,
    ChoicePart,
    Exercise,
    Mistake,
    NumberPart,
    Part,
    first_best,
)
from prunecv.worked.blocks import Aside, Formula, Row, Sheet, Step, Strong, Text
from prunecv.worked.figures import Segment, Strips
from prunecv.worked.notation import (
    about,
    added,
    bracketed,
    counted,
    fixed,
    frac,
    near,
    places_for,
    term,
)

WINNERS = "Pick a winner inside each outer training part"
ESTIMATE = "Average the winners’ outer scores"


def solve(source: Source, options: Options) -> "NestedResult":
    return NestedResult(*read_outer_folds(source.table, options.sign))


@dataclass(frozen=True)
class NestedResult:
    folds: Sequence[OuterFold]
    notes: Sequence[str]

    @cached_property
    def estimate(self) -> Fraction:
        return mean([fold.winner.outer or 0 for fold in self.folds])

    @cached_property
    def inner_mean(self) -> Fraction:
        return mean([fold.winner.inner for fold in self.folds])

    @property
    def places(self) -> int:
        return places_for([self.estimate])

    def as_json(self) -> dict[str, object]:
        rows = {
            entry.row: {
                "name": entry.setting,
                "outer_fold": fold.name,
                "selected": entry is fold.winner,
            }
            for fold in self.folds
            for entry in fold.entries
        }
        return {
            "candidates": [rows[at] for at in sorted(rows)],
            "estimate": rational(self.estimate),
        }

    def report(self) -> Report:
        winners = {fold.winner.setting.casefold() for fold in self.folds}
        notes = list(self.notes)
        if len(winners) > 1:
            notes.append(
                "The winners differ between folds. That is normal: tuning is what is assessed."
            )
        folds = counted(len(self.folds), "outer fold")
        reason = Text(
            f"It is the mean outer score of the inner winners of {folds}. "
            "It estimates how the whole procedure, tuning included, does on new records."
        )
        contrast = Aside(
            "Nested is not repeated",
            (
                Text(
                    "Nested CV chooses a setting inside each outer training part, and scores that "
                    "choice on records that had no say in it. It gives an estimate, not a winner."
                ),
                Text(
                    "Repeated CV reruns the whole grid on several splits and averages each "
                    "setting’s scores. It gives a steadier winner, but the winning mean was used "
                    "to choose and stays optimistic. Some tutorials call that “nested” too; for "
                    "it, use the grid calculator with a split column."
                ),
            ),
        )
        answer = f"Estimate: {fixed(self.estimate, self.places)}"
        return Report(
            answer, reason, notes, [self._sheet(), self._loops(), contrast], self._steps()
        )

    def _sheet(self) -> Sheet:
        rows = [
            Row(
                (
                    fold.name,
                    fold.winner.setting,
                    near(fold.winner.inner),
                    near(fold.winner.outer or 0),
                )
            )
            for fold in self.folds
        ]
        means = (fixed(self.inner_mean, self.places), fixed(self.estimate, self.places))
        header = ("Outer fold", "Winner", "Inner mean", "Outer score")
        return Sheet(
            "Each outer fold’s winner", header, (*rows, Row(("Mean", "", *means), marked=True))
        )

    def _loops(self) -> Strips:
        count = max(len(self.folds), 2)
        rows = []
        for at, fold in enumerate(self.folds[:4]):
            winner = fold.winner
            held_out = Segment(1 / count, "score", near(winner.outer or 0), "strong")
            tuning = [
                Segment(share / count, "tune", "", "tinted") for share in (at, count - at - 1)
            ]
            segments = tuple(each for each in (tuning[0], held_out, tuning[1]) if each.share)
            rows.append((f"{fold.label}: {winner.setting} wins, then is scored", segments))
        inner = (count - 1) / count
        loop = (
            Segment(1 / count, "unseen", tone="empty"),
            Segment(inner * 2 / 3, "fit every setting", tone="tinted"),
            Segment(inner / 3, "compare", "in turn"),
        )
        rows.insert(1, ("↳ its inner loop, on the tuning records only", loop))
        return Strips(
            "The two loops" + (", for the first 4 outer folds" if len(self.folds) > 4 else ""),
            "Each outer fold is held out in turn. An inner cross-validation of the other records "
            "picks a setting, and only then is that setting scored on the outer fold.",
            tuple(rows),
        )

    def _steps(self) -> tuple[Step, ...]:
        better = "highest" if self.folds[0].sign < 0 else "lowest"
        picks = [
            Text(
                f"{fold.label}: ",
                Strong(fold.winner.setting),
                f", with {near(fold.winner.inner)}",
                "; it ties, and is listed first." if len(fold.tied) > 1 else ".",
            )
            for fold in self.folds[:MOST_ASKED]
        ]
        scores = added([term(fold.winner.outer or 0) for fold in self.folds])
        average = (
            f"{frac(1, len(self.folds))}{bracketed(scores)}{about(self.estimate, self.places)}"
        )
        return (
            Step(
                WINNERS,
                (
                    Text(
                        f"Take the {better} inner mean. The outer scores must play no part in this."
                    ),
                ),
                tuple(picks),
            ),
            Step(
                ESTIMATE,
                (Text("Each outer fold gives one score, its winner’s. The folds count equally."),),
                (Formula(average),),
            ),
            Step(
                "Say what it estimates",
                (Text("The estimate belongs to the procedure, not to any one setting or tree."),),
                (
                    Text(
                        f"The winners’ inner means average {fixed(self.inner_mean, self.places)}, "
                        "but they made the choices and tend to be optimistic. For the final tree, "
                        "tune once more on all the records and refit the winner."
                    ),
                ),
            ),
        )

    def questions(self) -> Exercise:
        asked = [fold for fold in self.folds[:MOST_ASKED] if len(fold.entries) > 1]

        def estimate_from(choices: Sequence[Fraction]) -> Fraction | None:
            own = {
                fold.name: fold.entries[int(at)] for fold, at in zip(asked, choices, strict=True)
            }
            scores = [own.get(fold.name, fold.winner).outer for fold in self.folds]
            return None if None in scores else mean([score or 0 for score in scores])

        estimate = NumberPart(
            asks="What is the nested estimate, with the outer folds counted equally?",
            key=self.estimate,
            step=ESTIMATE,
            places=self.places,
            suspects=self._estimate_slips(),
            carry=Carry(tuple(range(len(asked))), estimate_from),
        )
        parts: tuple[Part, ...] = (*map(_winner_part, asked), estimate)
        return Exercise(tuple(map(Text, self.notes)), parts, self._steps())

    def _estimate_slips(self) -> list[Mistake]:
        sign = self.folds[0].sign
        return [
            Mistake(
                "averaged-inner-scores",
                self.inner_mean,
                "That is the mean of the winners’ inner means, which were used to choose them.",
                targeted=True,
            ),
            Mistake(
                "chose-on-outer-scores",
                mean([fold.outer_best.outer or 0 for fold in self.folds]),
                "You probably took each fold’s best outer score. The inner means pick the winner.",
                targeted=True,
            ),
            Mistake(
                "best-outer-fold",
                sign * min(sign * (fold.winner.outer or 0) for fold in self.folds),
                "That is the score of the luckiest outer fold. The estimate uses them all.",
            ),
        ]


def _winner_part(fold: OuterFold) -> ChoicePart:
    peeked = "That setting has the best outer score, which must stay unseen until after the choice."
    return first_best(
        f"{fold.label}: which setting is chosen?",
        [entry.setting for entry in fold.entries],
        [fold.sign * entry.inner for entry in fold.entries],
        WINNERS,
        "has a better inner mean",
        [Mistake("chose-on-outer-scores", fold.entries.index(fold.outer_best), peeked)],
    )
