"""Any exercise, put as an exam question: one part, with five choices."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import count

from prunecv.blocks import Step
from prunecv.blocks.notation import fixed, listed
from prunecv.exact import Exact, rounded, terminates
from prunecv.questions.dice import Dice
from prunecv.questions.family import Variant
from prunecv.questions.marking import mark
from prunecv.questions.model import (
    ChoicePart,
    Exercise,
    HandInPart,
    Mistake,
    NumberPart,
    Option,
    SeveralPart,
    choice,
    method_title,
)

CHOICES = 5

_SURE_MISTAKES = 2
_NO_METHOD = "No usual method leads to that value. Work it through again, a step at a time."


def as_exam(variant: Variant) -> Exercise:
    """An exercise with a hand-in stays as it is, since no choice could stand for that."""
    exercise = variant.exercise
    parts = [part for part in exercise.parts if not isinstance(part, HandInPart)]
    if len(parts) < len(exercise.parts):
        return exercise
    dice = Dice(f"exam/{variant.family.slug}/{variant.numbers.encode()!r}")
    marked = [
        (at, _one_of_several(it, dice) if isinstance(it, SeveralPart) else it)
        for at, it in enumerate(parts)
        if at in exercise.exam
    ]
    full = [
        (at, it) for at, it in marked if isinstance(it, NumberPart) or len(it.options) >= CHOICES
    ]
    # A set's fixed numbers can leave every marked part with too few options.
    at, part = dice.pick(full or marked)
    question = (
        _from_number(part, dice) if isinstance(part, NumberPart) else _from_choice(part, dice)
    )
    question = replace(question, written=part.written, tries=part.tries)
    return replace(exercise, parts=(question,), steps=_steps_alone(exercise, at + 1), exam=(0,))


def _steps_alone(exercise: Exercise, asked: int) -> tuple[Step, ...]:
    """A part that is asked alone has no number, so no step is named after one."""
    titles = {method_title(at + 1): "A related step" for at in range(len(exercise.parts))}
    titles[method_title(asked)] = method_title()
    return tuple(replace(step, title=titles.get(step.title, step.title)) for step in exercise.steps)


def _one_of_several(part: SeveralPart, dice: Dice) -> ChoicePart:
    """The options go into the question, and the choice is among sets of their letters.

    The wrong sets are drawn evenly, so that the list says nothing about which one is right.
    """
    every, values = 2 ** len(part.options) - 1, {int(part.key)}
    while len(values) < min(CHOICES, every):
        values.add(dice.between(1, every))
    options = []
    for value in sorted(values, key=lambda each: (each.bit_count(), part.submitted(each))):
        (verdict,) = mark([part], [part.submitted(value)])
        name = verdict.mistake.name if verdict.mistake else None
        text = listed([part.letters[at] for at in part.ticked(value)], len(part.options))
        options.append(
            Option(
                f"{text} only" if value < every else text, verdict.feedback, verdict.credit, name
            )
        )
    named = " ".join(f"({a}) {b}" for a, b in zip(part.letters, part.options, strict=True))
    asked = choice(f"{part.asks} {named}", options, part.step)
    return replace(asked, written=part.written, tries=part.tries)


def _from_choice(part: ChoicePart, dice: Dice) -> ChoicePart:
    named = {mistake.value: mistake for mistake in reversed(part.mistakes)}
    positions = dice.shuffled(range(len(part.options)))
    ranked = sorted(
        positions,
        key=lambda at: (at != part.key, not (at in named and named[at].targeted), at not in named),
    )
    options = [
        Option(part.options[at], named[at].feedback, mistake=named[at].name)
        if at in named
        else Option(part.options[at], part.reasons[at], right=at == part.key)
        for at in sorted(ranked[:CHOICES])
    ]
    return choice(part.asks, options, part.step)


def _from_number(part: NumberPart, dice: Dice) -> ChoicePart:
    """The leading mistakes always appear. The others fill whichever side of the key is short.

    How many options lie below the key is drawn, or "the second largest" would usually be right.
    """
    options = {part.key: Option(fixed(part.key, part.places), f"It is {part.shown_key}.", True)}

    def add(exact: Exact, reason: str = _NO_METHOD, mistake: str | None = None) -> bool:
        value = rounded(exact, part.places)
        fits = all(part.apart(value, taken) for taken in options) and (
            not part.is_count or value >= 0
        )
        if fits:
            options[value] = Option(fixed(value, part.places), reason, mistake=mistake)
        return bool(fits)

    mistakes = _usable_mistakes(part, dice)
    for each in mistakes:
        if len(options) < (CHOICES if each.targeted else 1 + _SURE_MISTAKES):
            add(each.value, each.feedback, each.name)
    below = sum(value < part.key for value in options) + dice.between(0, CHOICES - len(options))
    while len(options) < CHOICES:
        side = -1 if sum(value < part.key for value in options) < below else 1
        on_side = (each for each in mistakes if side * (each.value - part.key) > 0)
        if not any(add(each.value, each.feedback, each.name) for each in on_side):
            next(filter(add, _fillers(part, dice, side)))
    return choice(part.asks, dice.shuffled(options.values()), part.step)


def _usable_mistakes(part: NumberPart, dice: Dice) -> list[Mistake]:
    ranked = sorted(dice.shuffled(part.mistakes), key=lambda mistake: not mistake.targeted)
    likely = [each for each in ranked if each.targeted or _is_plausible(part, each.value)]
    # One that can be ruled out at sight still teaches. Several would give the key away, and so
    # would the key's own negative.
    return likely + [each for each in ranked if each not in likely and each.value != -part.key][:1]


def _is_plausible(part: NumberPart, value: Exact) -> bool:
    if part.is_rate and not 0 <= value <= 1:
        return False
    return not part.key or Fraction(1, 10) <= Fraction(value, part.key) <= 10


def _fillers(part: NumberPart, dice: Dice, side: int) -> Iterator[Fraction]:
    """Values as round as the key, ever further off, and on one side of it while there is room."""
    key = rounded(part.key, part.places)
    unit = next(Fraction(1, 10**n) for n in range(part.places + 1) if terminates(key, n))
    scale = abs(key) or Fraction(1, 2)
    is_share = part.is_rate or (part.places and 0 < key < 1)
    for reach in count(1):
        share = Fraction(dice.between(3, 12 + 4 * reach), 100)
        offset = max(round(scale * share / unit), dice.between(1, 1 + reach // 2)) * unit
        offset = max(offset, (3 + reach // 2) * part.within) if part.within else offset
        if is_share and unit == 1:
            offset = share
        value = key + (side if reach < 20 else dice.pick((-1, 1))) * offset
        inside = (value > 0 or key < 0) and not (is_share and value >= 1)
        if (inside or reach > 200) and all(
            part.apart(value, each.value) for each in part.possible_mistakes
        ):
            yield value
