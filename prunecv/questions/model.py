"""What an exercise is: a prompt, parts with their keys and named mistakes, and a solution."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from string import ascii_uppercase
from typing import Any, ClassVar, Literal, Self

from prunecv.blocks import Block, Step
from prunecv.blocks.notation import PLACES, counted, fixed, in_full, listed
from prunecv.exact import Exact, decimal
from prunecv.questions.carry import Carry
from prunecv.questions.file_kinds import FILE_KINDS
from prunecv.questions.links import CalculatorLink

# A fraction with a longer one tells a learner nothing that its decimal does not.
_LONGEST_NUMERATOR = 9_999


@dataclass(frozen=True)
class Mistake:
    """The value, or the option's position, that a misconception leads to.

    `feedback` never states the key. A draw is repeated until its `targeted` mistakes stand apart.
    """

    name: str
    value: Exact
    feedback: str
    targeted: bool = False


@dataclass(frozen=True, kw_only=True)
class BasePart:
    """One thing that an exercise asks. `step` is the solution step to revisit after a mistake.

    If it is `written`, its texts are lines of Markdown. `tries` caps those of graded work.
    """

    asks: str
    key: Exact
    step: str
    possible_mistakes: Sequence[Mistake] = ()
    carry: Carry | None = None
    written: bool = False
    tries: int | None = None

    def apart(self, first: Exact, second: Exact) -> bool:
        return first != second

    @cached_property
    def mistakes(self) -> tuple[Mistake, ...]:
        """Those that an answer can be traced to. Targeted ones come first, and prevail.

        No two have the same value, even under one name: only the first could ever be shown.
        """
        kept: list[Mistake] = []
        for suspect in sorted(self.possible_mistakes, key=lambda suspect: not suspect.targeted):
            rivals = kept if suspect.targeted else self.possible_mistakes
            values = [self.key, *(rival.value for rival in rivals if rival.name != suspect.name)]
            is_new = all(self.apart(suspect.value, each.value) for each in kept)
            if is_new and all(self.apart(suspect.value, value) for value in values):
                kept.append(suspect)
        return tuple(kept)

    @property
    def hidden_targets(self) -> list[Mistake]:
        """Mistakes that the part is meant to catch, and with these numbers cannot."""
        return [
            each
            for each in self.possible_mistakes
            if each.targeted
            and not any(
                kept.name == each.name and not self.apart(kept.value, each.value)
                for kept in self.mistakes
            )
        ]


@dataclass(frozen=True, kw_only=True)
class NumberPart(BasePart):
    """A part that asks for a number. One with no places and no `within` asks for an exact count.

    `within` replaces the tolerance of one unit in the last place. With `digits`, the rule is
    stated in significant digits, so that it does not give away the size of the key.
    """

    places: int = PLACES
    is_rate: bool = False
    irrational: bool = False
    digits: int = 0
    within: Fraction | None = None

    @property
    def is_count(self) -> bool:
        return not (self.places or self.within)

    @cached_property
    def tolerance(self) -> Fraction:
        return self.within or Fraction(0 if self.is_count else 1, 10**self.places)

    @property
    def precision(self) -> str:
        if self.digits:
            return counted(self.digits, "significant digit")
        return counted(self.places, "decimal place") if self.places else "A whole number"

    @cached_property
    def rule(self) -> str:
        if self.is_count:
            return "A whole number; it must be exact."
        within = "1 in the last of them" if self.digits else decimal(self.tolerance, self.places)
        return f"{self.precision}; within {within} is accepted."

    @property
    def shown_key(self) -> str:
        if self.irrational:
            return f"{fixed(self.key, self.places + 2)}, to {self.places + 2} places"
        if self.key.denominator > 1 and abs(self.key.numerator) > _LONGEST_NUMERATOR:
            return fixed(self.key, self.places)
        return in_full(self.key, self.places)

    def apart(self, first: Exact, second: Exact) -> bool:
        """By three tolerances, or by 1 for a count."""
        gap, tolerance, least = self._in_integers(first, second)
        return gap >= (3 * tolerance or least)

    def is_within_tolerance(self, first: Exact, second: Exact) -> bool:
        gap, tolerance, _ = self._in_integers(first, second)
        return gap <= tolerance

    def _in_integers(self, first: Exact, second: Exact) -> tuple[int, int, int]:
        """Their distance, the tolerance and 1, on one scale. Fractions are much slower."""
        (a, b), (c, d) = first.as_integer_ratio(), second.as_integer_ratio()
        top, bottom = self.tolerance.as_integer_ratio()
        return abs(a * d - c * b) * bottom, top * b * d, bottom * b * d

    def submitted(self, value: Exact) -> str:
        """The text that the form would send for this value."""
        return decimal(value, self.places)


@dataclass(frozen=True, kw_only=True)
class ChoicePart(BasePart):
    """A part that asks for one option, which is known by its position.

    `reasons` says of each option why it is right or wrong, without naming the right one.
    """

    several: ClassVar[bool] = False

    options: tuple[str, ...]
    reasons: tuple[str, ...]

    @property
    def shown_key(self) -> str:
        """An imported part that was kept as text has no options, and so no key."""
        return self.submitted(self.key) if self.options else "Not known"

    def submitted(self, value: Exact) -> str:
        return self.options[int(value)]


@dataclass(frozen=True, kw_only=True)
class SeveralPart(ChoicePart):
    """A part that asks for every right option. An answer is known by a bit for each that it ticks.

    A mistake's value is the key with one wrong option more, and ticking that option makes it.
    """

    several: ClassVar[bool] = True

    @classmethod
    def of(cls, right: Sequence[int], possible_mistakes: Sequence[Mistake], **fields: Any) -> Self:
        """From the positions of the right options, and mistakes that have positions as values."""
        key = sum(1 << at for at in right)
        mistakes = [replace(it, value=key | 1 << int(it.value)) for it in possible_mistakes]
        return cls(key=key, possible_mistakes=mistakes, **fields)

    @property
    def letters(self) -> str:
        return ascii_uppercase[: len(self.options)]

    def ticked(self, value: Exact) -> list[int]:
        return [at for at in range(len(self.options)) if int(value) >> at & 1]

    def submitted(self, value: Exact) -> str:
        return ", ".join(self.letters[at] for at in self.ticked(value))


@dataclass(frozen=True, kw_only=True)
class HandInPart(BasePart):
    """A part that asks for a text or a file, which a person marks. It has no key.

    `limit` is in words, or for a file in megabytes. `rubric` has lines, each with its points.
    """

    hand_in: Literal["text", "file"]
    limit: int
    rubric: tuple[tuple[str, float], ...]
    accept: tuple[str, ...] = ()
    key: Exact = 0

    shown_key: ClassVar[str] = "Marked by hand"

    @property
    def rule(self) -> str:
        if self.hand_in == "text":
            return f"Write up to {counted(self.limit, 'word')}. It is marked by hand."
        kinds = listed([FILE_KINDS[each].label for each in self.accept], last="or")
        return f"Hand in {kinds}, of up to {self.limit} MB. It is marked by hand."

    def submitted(self, value: Exact) -> str:
        return ""


Part = NumberPart | ChoicePart | HandInPart


@dataclass(frozen=True)
class Option:
    """An option of a choice, with why it is right or wrong."""

    text: str
    reason: str
    right: bool = False
    mistake: str | None = None


def choice(
    asks: str, options: Sequence[Option], step: str, carry: Carry | None = None
) -> ChoicePart:
    """A choice between statements, each of which brings its own reason."""
    (key,) = [at for at, option in enumerate(options) if option.right]
    return ChoicePart(
        asks=asks,
        key=key,
        step=step,
        options=tuple(option.text for option in options),
        reasons=tuple(option.reason for option in options),
        possible_mistakes=[
            Mistake(option.mistake, at, option.reason)
            for at, option in enumerate(options)
            if option.mistake and not option.right
        ],
        carry=carry,
    )


@dataclass(frozen=True)
class Exercise:
    """A prompt, its parts and their solution.

    `exam` lists the parts that can be asked alone, as an exam question with five choices.
    """

    prompt: tuple[Block, ...]
    parts: tuple[Part, ...]
    steps: tuple[Step, ...]
    caution: str = ""
    link: CalculatorLink | None = None
    exam: tuple[int, ...] = (0,)


def method_title(part: int | None = None) -> str:
    """The title of a part's own step, where its author gave none."""
    return f"The method for part {part}" if part else "The method"


def first_best(
    asks: str,
    options: Sequence[str],
    losses: Sequence[Exact],
    step: str,
    better: str,
    possible_mistakes: Sequence[Mistake] = (),
    scored_by: Sequence[int] = (),
) -> ChoicePart:
    """The choice of the lowest loss, the first winning a tie.

    `better` ends "Another one …". `scored_by` lists the parts that asked for the losses.
    """
    tied = [at for at, loss in enumerate(losses) if loss == min(losses)]
    reasons = [f"Another one {better}."] * len(losses)
    for at in tied:
        reasons[at] = "It ties with one that is listed earlier."
    reasons[tied[0]] = f"No other {better}."
    complete = len(scored_by) == len(losses)
    return ChoicePart(
        asks=f"{asks} If several tie, take the first.",
        key=tied[0],
        step=step,
        options=tuple(options),
        reasons=tuple(reasons),
        possible_mistakes=[suspect for suspect in possible_mistakes if suspect.value not in tied],
        carry=Carry.lowest_of(scored_by) if complete else None,
    )
