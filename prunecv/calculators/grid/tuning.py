"""A grid's settings, simplest first, and the choice among them."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from prunecv.calculators.grid.order import ranks
from prunecv.calculators.grid.reading import ScoreGrid, Setting
from prunecv.calculators.options import Options
from prunecv.core.exact import Exact, root
from prunecv.core.selection import Selection, by_allowance, lowest, pareto_front
from prunecv.core.student import PairedTest, critical_value, paired_test
from prunecv.reading.errors import InputError
from prunecv.worked.notation import fixed, places_for, places_to_separate

BARS = {"se": "±1 SE", "sd": "±1 SD", "t": "95% t"}


@dataclass(frozen=True)
class Tuning:
    """`sign` is −1 where higher is better, and `second_sign` likewise for the second score."""

    grid: ScoreGrid
    settings: Sequence[Setting]
    sign: int
    rule: str
    margin: Exact
    bars: str
    second_sign: int

    @classmethod
    def of(cls, grid: ScoreGrid, options: Options) -> "Tuning":
        sign, rule = options.sign, options["rule"]
        if rule == "one-se" and grid.settings[0].scores.se is None:
            raise InputError("The one-SE rule needs at least two scores for each setting.")
        ranked = sorted(
            zip(ranks(grid, options["order"]), grid.settings, strict=True),
            key=lambda pair: (pair[0], sign * pair[1].scores.mean),
        )
        margin = options.amount("margin", "The margin") if rule == "margin" else 0
        second_sign = 1 if options["second_better"] == "lower" else -1
        settings = [setting for _, setting in ranked]
        return cls(grid, settings, sign, rule, margin, options["bars"], second_sign)

    @cached_property
    def losses(self) -> list[Fraction]:
        return [self.sign * setting.scores.mean for setting in self.settings]

    @cached_property
    def best(self) -> Setting:
        return self.settings[lowest(self.losses)[0]]

    @cached_property
    def selection(self) -> Selection:
        one_se = self.rule == "one-se"
        return by_allowance(
            self.losses, (self.best.scores.se_squared or 0) if one_se else self.margin**2
        )

    @property
    def chosen(self) -> Setting:
        return self.settings[self.selection.chosen]

    @property
    def allowance(self) -> Exact:
        return (self.best.scores.se or 0) if self.rule == "one-se" else self.margin

    @property
    def cut_off(self) -> Fraction:
        return self.best.scores.mean + self.sign * self.allowance

    @property
    def count(self) -> int:
        """How many scores each setting has."""
        return len(self.best.scores.rates)

    @property
    def extreme(self) -> str:
        return "highest" if self.sign < 0 else "lowest"

    @cached_property
    def places(self) -> int:
        """Enough that the first setting to miss the cut-off does not seem to reach it."""
        bound = self.sign * self.cut_off
        missed = min((loss for loss in self.losses if loss > bound), default=bound)
        return places_to_separate(bound, missed, places_for(self.losses))

    def shown(self, value: Exact) -> str:
        return fixed(value, self.places)

    def bar(self, setting: Setting) -> Fraction:
        if self.count < 2 or self.bars == "sd":
            return root(setting.scores.variance or 0)
        factor = Fraction(critical_value(self.count - 1)) if self.bars == "t" else 1
        return factor * (setting.scores.se or Fraction(0))

    def overlaps_best(self, setting: Setting) -> bool:
        gap = self.sign * (setting.scores.mean - self.best.scores.mean)
        return gap <= self.bar(setting) + self.bar(self.best)

    def test(self, rival: Setting) -> PairedTest:
        """The best against a rival. The gap is positive in the best's favour."""
        pairs = zip(rival.scores.rates, self.best.scores.rates, strict=True)
        return paired_test([self.sign * (theirs - ours) for theirs, ours in pairs], self.grid.folds)

    @cached_property
    def front(self) -> list[Setting]:
        if not self.grid.second:
            return []
        seconds = [self.second_sign * (setting.second or 0) for setting in self.settings]
        return [
            self.settings[at] for at in pareto_front(list(zip(self.losses, seconds, strict=True)))
        ]

    @cached_property
    def split_winners(self) -> list[Setting]:
        """The best mean within each split, the simplest winning a tie."""
        means = (
            [self.sign * self.grid.split_mean(setting, split) for setting in self.settings]
            for split in range(len(self.grid.splits))
        )
        return [self.settings[lowest(losses)[0]] for losses in means]
