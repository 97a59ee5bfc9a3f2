"""Any exercise, put as an exam question: one part, with five choices."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import chain, count

from prunecv.core.exact import Exact, rounded, terminates
from prunecv.exercises.dice import Dice
from prunecv.exercises.family import Variant
from prunecv.exercises.model import ChoicePart, Exercise, NumberPart, Option, choice
from prunecv.worked.notation import fixed

CHOICES = 5

_NO_METHOD = "No usual method leads to that value. Work it through again, a step at a time."


def as_exam(variant: Variant) -> Exercise:
    exercise = variant.exercise
    dice = Dice(f"exam/{variant.family.slug}/{variant.family.adapter.dump_json(variant.given)!r}")
    marked = [exercise.parts[at] for at in exercise.exam]
    full = [part for part in marked if isinstance(part, NumberPart) or len(part.options) >= CHOICES]
    # A set's fixed numbers can leave every marked part with too few options.
    part = dice.pick(full or marked)
    question = (
        _from_number(part, dice) if isinstance(part, NumberPart) else _from_choice(part, dice)
    )
    return replace(exercise, parts=(question,), exam=(0,))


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
        for at in (dice.shuffled(ranked[:CHOICES]) if part.shuffles else sorted(ranked[:CHOICES]))
    ]
    return choice(part.asks, options, part.step)


def _from_number(part: NumberPart, dice: Dice) -> ChoicePart:
    options = {part.key: Option(fixed(part.key, part.places), f"It is {part.shown_key}.", True)}
    ranked = sorted(dice.shuffled(part.mistakes), key=lambda mistake: not mistake.targeted)
    mistakes = [each for each in ranked if each.targeted or _is_plausible(part, each.value)]
    # One that can be ruled out at sight still teaches. Several would give the key away, and so
    # would the key's own negative.
    mistakes += [each for each in ranked if each not in mistakes and each.value != -part.key][:1]
    distractors = chain(
        ((mistake.value, mistake.feedback, mistake.name) for mistake in mistakes),
        ((value, _NO_METHOD, None) for value in _fillers(part, dice)),
    )
    for exact, reason, name in distractors:
        value = rounded(exact, part.places)
        if all(part.apart(value, taken) for taken in options) and (part.places or value >= 0):
            options[value] = Option(fixed(value, part.places), reason, mistake=name)
        if len(options) == CHOICES:
            break
    return choice(part.asks, dice.shuffled(options.values()), part.step)


def _is_plausible(part: NumberPart, value: Exact) -> bool:
    if part.is_rate and not 0 <= value <= 1:
        return False
    return not part.key or Fraction(1, 10) <= Fraction(value, part.key) <= 10


def _fillers(part: NumberPart, dice: Dice) -> Iterator[Fraction]:
    """Values on both sides of the key that are as round as it is, further away as they go on."""
    key = rounded(part.key, part.places)
    unit = next(Fraction(1, 10**n) for n in range(part.places + 1) if terminates(key, n))
    scale = abs(key) or Fraction(1, 2)
    is_share = part.is_rate or (part.places and 0 < key < 1)
    for reach in count(1):
        share = Fraction(dice.between(3, 12 + 4 * reach), 100)
        offset = max(round(scale * share / unit), dice.between(1, 1 + reach // 2)) * unit
        if is_share and unit == 1:
            offset = share
        value = key + dice.pick((-1, 1)) * offset
        inside = (value > 0 or key < 0) and not (is_share and value >= 1)
        if (inside or reach > 200) and all(part.apart(value, each.value) for each in part.suspects):
            yield value
