"""The result of K-means: as JSON, as a worked report, and as questions."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from prunecv.blocks import Block, Formula, Step, Text
from prunecv.blocks.notation import added, counted, listed
from prunecv.calculators.model import Report
from prunecv.calculators.showing import CellValue, asked, asked_count, sheet, shown, tex, worked
from prunecv.exact import total
from prunecv.parsing.errors import quoted
from prunecv.questions.carry import Carry
from prunecv.questions.model import Exercise, Part, first_best
from prunecv.subject.unsupervised.cluster_calculator.figures import cluster_figure
from prunecv.subject.unsupervised.cluster_calculator.means import TIE_RULE, Round
from prunecv.subject.unsupervised.cluster_calculator.space import Place, Space
from prunecv.subject.unsupervised.cluster_calculator.starts import Start, coordinates

VARIATION = "Measure the clusters"

_MOST_ROUNDS_WORKED = 8
_MOST_RECORDS_ASKED = 8


@dataclass(frozen=True)
class MeansResult:
    space: Space
    start: Start
    rounds: Sequence[Round]

    @property
    def last(self) -> Round:
        return self.rounds[-1]

    @cached_property
    def within(self) -> list[Fraction]:
        return self._squares_about(self.last.centres)

    def _squares_about(self, centres: Sequence[Place]) -> list[Fraction]:
        return [self.space.squares(*each) for each in zip(self.last.clusters, centres, strict=True)]

    def as_json(self) -> dict[str, object]:
        names = self.space.names
        return {
            "variables": [name.casefold() for name in self.space.variables],
            "records": [
                {"name": name, "cluster": label + 1}
                for name, label in zip(names, self.last.labels, strict=True)
            ],
            "rounds": [
                {
                    "centroids": [list(map(float, centre)) for centre in each.centres],
                    "clusters": [label + 1 for label in each.labels],
                    "tied": [names[at] for at in each.tied],
                }
                for each in self.rounds
            ],
            "within_squares": list(map(float, self.within)),
            "variation": float(2 * total(self.within)),
        }

    def report(self) -> Report:
        space, last, squares = self.space, self.last, total(self.within)
        reason = Text(
            f"Starting from {self.start.words}, no record moves in round {len(self.rounds)}. The "
            f"squared distances to the centroids add up to {shown(squares)}, which R calls "
            f"tot.withinss. ISLR’s within-cluster variation is twice that, {shown(2 * squares)}."
        )
        notes = [
            *space.notes,
            f"It uses {space.measure}. Another start may end in better clusters.",
        ]
        if tied := [str(at) for at, each in enumerate(self.rounds, start=1) if each.tied]:
            notes.append(f"There is a tie in round {listed(tied)}. {TIE_RULE}")
        rows = zip(last.clusters, last.centres, self.within, strict=True)
        table = sheet(
            "The clusters",
            ("Cluster", "Records", "Centroid", "Squares"),
            [
                (at, ", ".join(space.names[it] for it in members), coordinates(centre), own)
                for at, (members, centre, own) in enumerate(rows, start=1)
            ],
        )
        blocks = [table, cluster_figure(space, last.clusters)]
        return Report(space.headline(last.clusters), reason, notes, blocks, self._steps())

    def _steps(self) -> tuple[Step, ...]:
        count = len(self.rounds)
        numbers = sorted({*range(1, min(count, _MOST_ROUNDS_WORKED)), count})
        idea = (
            Text(
                "Add each record’s squared distance to its centroid. ISLR adds over ordered pairs "
                "of records and divides by the cluster’s size, which gives twice as much."
            ),
            Formula(r"W(C)=2\sum_{i\in C}\lVert x_i-\bar x_C\rVert^2"),
        )
        squares = total(self.within)
        working = (
            worked(added(list(map(tex, self.within))), result=squares, label="Sum of squares"),
            worked(rf"2\times {tex(squares)}", result=2 * squares, label="Variation"),
        )
        return *map(self._round_step, numbers), Step(VARIATION, idea, working)

    def _round_step(self, number: int) -> Step:
        space, now = self.space, self.rounds[number - 1]
        before = self.rounds[number - 2].labels if number > 1 else self.start.labels
        idea = "Assign each record to the nearest centroid."
        if before:
            idea = f"Take each cluster’s mean as its centroid. {idea}"
        if space.is_scaled:
            idea += " Divide each squared difference by its variable’s sample variance."
        centres = [f"{at} at {coordinates(each)}" for at, each in enumerate(now.centres, start=1)]
        rows: list[Sequence[CellValue]] = [
            (name, *now.squares[at], f"{now.labels[at] + 1}{' (tie)' * (at in now.tied)}")
            for at, name in enumerate(space.names)
        ]
        header = ("Record", *(f"To {at + 1}" for at in range(len(now.centres))), "Joins")
        working: list[Block] = [
            Text(f"The centroids are {listed(centres, len(centres))}."),
            sheet("Squared distances", header, rows),
        ]
        if before:
            moved = [space.names[at] for at, own in enumerate(before) if own != now.labels[at]]
            working.append(Text(f"Moved: {listed(moved)}." if moved else "No record moves. Stop."))
        return Step(f"Round {number}", (Text(idea),), tuple(working))

    def questions(self) -> Exercise:
        space = self.space
        task = (
            f"Run K-means with {counted(len(self.last.centres), 'cluster')}, numbered in order, "
            f"from {self.start.words}. Use {space.measure}. {TIE_RULE}"
        )
        first = self._first_round()
        within = total(self.within)
        squares = asked(
            "Once no record moves, what do the squared distances to the centroids add up to?",
            within,
            VARIATION,
            ("variation-factor-two", 2 * within, "That is the variation from pairs of records."),
            (
                "stale-centroids",
                total(self._squares_about(self.start.centres)),
                "Measure from the last centroids, not from the first.",
            ),
        )
        variation = asked(
            "What is the total within-cluster variation, as ISLR defines it from pairs?",
            2 * within,
            VARIATION,
            ("variation-factor-two", within, "That is the sum of squares about the centroids."),
            ("variation-halved", within / 2, "Pairs give more than the centroids do, not less."),
            carry=Carry((len(first),), "2 * own[0]"),
        )
        prompt = tuple(map(Text, [task, *space.notes]))
        return Exercise(prompt, (*first, squares, variation), self._steps())

    def _first_round(self) -> list[Part]:
        first, before = self.rounds[0], self.start.labels
        options = [f"Cluster {at + 1}" for at in range(len(first.centres))]
        parts: list[Part] = [
            first_best(
                f"In round 1, which centroid is nearest to {quoted(name)}?",
                options,
                first.squares[at],
                "Round 1",
                "is nearer",
            )
            for at, name in enumerate(self.space.names[:_MOST_RECORDS_ASKED])
            if len(options) > 1 and min(first.squares[at]) and at not in first.tied
        ]
        if before:
            moved = sum(old != new for old, new in zip(before, first.labels, strict=True))
            stayed = ("counted-records-that-stay", len(before) - moved, "That many stay put.")
            parts.append(asked_count("How many records move in round 1?", moved, "Round 1", stayed))
        return parts
