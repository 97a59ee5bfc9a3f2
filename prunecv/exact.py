"""Exact arithmetic: means, roots and half-up rounding without floats.

In floats, true ties between candidates break, so hand-sized sums stay rational throughout.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import isqrt, lcm

Exact = int | Fraction

_ROOT_DIGITS = 40


def _over_common_denominator(values: Sequence[Exact]) -> tuple[list[int], int]:
    # Adding integers is many times quicker than adding fractions, which reduce at every step.
    ratios = [value.as_integer_ratio() for value in values]
    common = lcm(*[denominator for _, denominator in ratios])
    return [numerator * (common // denominator) for numerator, denominator in ratios], common


def total(values: Sequence[Exact]) -> Fraction:
    numerators, common = _over_common_denominator(values)
    return Fraction(sum(numerators), common)


def mean(values: Sequence[Exact]) -> Fraction:
    return total(values) / len(values)


def mean_and_variance(values: Sequence[Exact]) -> tuple[Fraction, Fraction | None]:
    """The mean and the sample variance (divisor K − 1), which a single value does not have."""
    numerators, common = _over_common_denominator(values)
    count, summed = len(numerators), sum(numerators)
    average = Fraction(summed, count * common)
    if count == 1:
        return average, None
    spread = count * sum([numerator * numerator for numerator in numerators]) - summed * summed
    return average, Fraction(spread, count * (count - 1) * common * common)


def root(square: Exact) -> Fraction:
    """The square root: exact if it is rational, otherwise good to 40 places."""
    scale = 10**_ROOT_DIGITS
    numerator, denominator = square.as_integer_ratio()
    top, bottom = isqrt(numerator), isqrt(denominator)
    if (top * top, bottom * bottom) == (numerator, denominator):
        return Fraction(top, bottom)
    return Fraction(isqrt(numerator * scale * scale // denominator), scale)


def _scaled(value: Exact, places: int) -> int:
    numerator, denominator = value.as_integer_ratio()
    magnitude: int = (2 * abs(numerator) * 10**places + denominator) // (2 * denominator)
    return -magnitude if numerator < 0 else magnitude


def rounded(value: Exact, places: int) -> Fraction:
    """Half up, which is away from zero. Python's `round` goes to the even digit instead."""
    return Fraction(_scaled(value, places), 10**places)


def decimal(value: Exact, places: int = 4) -> str:
    """The value rounded half up, with exactly this many places."""
    scaled = _scaled(value, places)
    digits = str(scaled).zfill(places + 1 + (scaled < 0))
    return f"{digits[:-places]}.{digits[-places:]}" if places else digits


def trimmed(value: Exact, places: int) -> str:
    """The value rounded half up to at most this many places, without trailing zeros."""
    text = decimal(value, places)
    return text.rstrip("0").removesuffix(".") if places else text


def terminates(value: Exact, places: int) -> bool:
    """Whether this many decimal places show the value in full."""
    return not 10**places % value.denominator
