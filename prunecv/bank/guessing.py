"""Short formulas that give several students' wrong answers, each from that student's own numbers.

They are only leads, found in floating point. Whoever uses one counts its answers exactly.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import permutations
from math import ceil, sqrt

from prunecv.exact import Exact, trimmed
from prunecv.questions.formulas import Scope
from prunecv.questions.formulas.values import is_number
from prunecv.questions.model import NumberPart
from prunecv.questions.parts import Asked

_MOST_ANSWERS, _MOST_NAMES, _MOST_FORMULAS, _LARGEST = 150, 24, 12, 10**18
# Among the thousands of formulas in a question's names, some fit a few answers by chance.
_FEWEST, _FEWEST_BY_NAMES, _SHARE_BY_NAMES = 2, 3, 0.15

_Guesses = Iterator[tuple[str, float]]


def likely_formulas(slips: Sequence[tuple[int, Fraction, Asked]]) -> list[tuple[str, int]]:
    """From each answer's student, value and part, the formulas that fit most students first.

    Each comes with the number of students that it must explain to be worth showing.
    """
    fitted: defaultdict[tuple[int, str], set[int]] = defaultdict(set)
    for student, value, asked in slips[:_MOST_ANSWERS]:
        part = asked.part
        if not isinstance(part, NumberPart) or not -_LARGEST < value < _LARGEST:
            continue
        key, typed, numbers = float(part.key), float(value), _numbers(asked.scope)
        reach = max(0.5 if part.is_count else float(part.tolerance), abs(typed) / 2_000)
        itself = iter([(_plain(value, part), typed)])
        kinds = (_by_key(key), itself, _by_one_name(key, numbers), _by_two_names(key, numbers))
        for rank, guesses in enumerate(kinds):
            for formula, guess in guesses:
                if abs(guess - typed) <= reach < abs(guess - key):
                    fitted[rank, formula].add(student)
    students = len({student for student, _, _ in slips[:_MOST_ANSWERS]})
    by_names = max(_FEWEST_BY_NAMES, ceil(students * _SHARE_BY_NAMES))
    ranked = sorted(fitted, key=lambda it: (-len(fitted[it]), it[0], len(it[1]), it[1]))
    found, seen = [], list[set[int]]()
    for rank, formula in ranked:
        least, who = _FEWEST if rank < 2 else by_names, fitted[rank, formula]
        if len(who) >= least and seen.count(who) < 2:  # Many formulas say the same thing.
            found.append((formula, least))
            seen.append(who)
    return found[:_MOST_FORMULAS]


def _plain(value: Fraction, part: NumberPart) -> str:
    return trimmed(value, part.places + 2)


def _numbers(scope: Scope) -> dict[str, float]:
    """The names that stand for numbers, and the sum, mean and length of each list of them."""
    found: dict[str, Exact] = {}
    for name in dict.fromkeys(scope.names()):
        value = scope[name]
        if is_number(value) and not isinstance(value, bool):
            found[name] = value
        elif isinstance(value, list) and value and all(map(is_number, value)):
            total, size = sum(value), len(value)
            found |= {f"sum({name})": total, f"len({name})": size}
            found[f"mean({name})"] = Fraction(total, size)
    plain_first = sorted(found, key=lambda name: "(" in name)[:_MOST_NAMES]
    return {name: float(found[name]) for name in plain_first if -_LARGEST < found[name] < _LARGEST}


def _by_key(key: float) -> _Guesses:
    yield from [("-key", -key), ("1 - key", 1 - key), ("key^2", key * key)]
    yield from [("key + 1", key + 1), ("key - 1", key - 1)]
    for factor in (2, 10, 100):
        yield from [(f"key * {factor}", key * factor), (f"key / {factor}", key / factor)]
    if key:
        yield "1 / key", 1 / key
    if key > 0:
        yield "sqrt(key)", sqrt(key)


def _by_one_name(key: float, numbers: dict[str, float]) -> _Guesses:
    for a, x in numbers.items():
        yield from [(a, x), (f"key * {a}", key * x), (f"key + {a}", key + x)]
        yield f"key - {a}", key - x
        if x:
            yield f"key / {a}", key / x
        if x > 1:
            yield f"key * ({a} - 1) / {a}", key * (x - 1) / x
            yield f"key * {a} / ({a} - 1)", key * x / (x - 1)
            yield f"key * sqrt(({a} - 1) / {a})", key * sqrt((x - 1) / x)
            yield f"key * sqrt({a} / ({a} - 1))", key * sqrt(x / (x - 1))
            yield from [(f"key * sqrt({a})", key * sqrt(x)), (f"key / sqrt({a})", key / sqrt(x))]


def _by_two_names(key: float, numbers: dict[str, float]) -> _Guesses:
    for (a, x), (b, y) in permutations(numbers.items(), 2):
        yield f"{a} - {b}", x - y
        if a < b:
            yield from [(f"{a} + {b}", x + y), (f"{a} * {b}", x * y)]
        if y:
            yield from [(f"{a} / {b}", x / y), (f"key * {a} / {b}", key * x / y)]
