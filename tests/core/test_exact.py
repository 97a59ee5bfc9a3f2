import statistics
from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prunecv import exact
from prunecv.subject.validation.selection import by_allowance, by_minimum

fractions = st.fractions(min_value=-1000, max_value=1000, max_denominator=10_000)


@pytest.mark.parametrize(
    ("value", "places", "shown"),
    [
        (F(5, 32), 4, "0.1563"),
        (F("4.285"), 2, "4.29"),
        (F("-4.285"), 2, "-4.29"),
        (F("-0.00004"), 4, "0.0000"),
        (F("-0.05"), 4, "-0.0500"),
        (F(5, 2), 0, "3"),
    ],
)
def test_halves_round_up(value, places, shown):
    assert exact.decimal(value, places) == shown


@given(fractions, st.integers(0, 8))
def test_rounding_agrees_with_the_decimal_module(value, places):
    with localcontext(prec=60):
        precise = Decimal(value.numerator) / value.denominator
        expected = precise.quantize(Decimal(10) ** -places, ROUND_HALF_UP)
    assert Decimal(exact.decimal(value, places)) == expected == exact.rounded(value, places)


@given(st.lists(fractions, min_size=2, max_size=12))
def test_mean_and_variance_agree_with_the_statistics_module(values):
    assert exact.mean_and_variance(values) == (statistics.mean(values), statistics.variance(values))


@given(fractions)
def test_a_rational_root_is_exact(value):
    assert exact.root(value * value) == abs(value)


def test_an_irrational_root_has_its_digits():
    assert exact.decimal(exact.root(2), 30) == "1.414213562373095048801688724210"


def test_a_tie_that_floats_break_is_still_a_tie():
    assert 0.1 + 0.2 != 0.3
    losses = [F("0.1") + F("0.2"), F("0.3")]
    assert (by_minimum(losses).chosen, by_minimum(losses, "larger").chosen) == (0, 1)


def test_an_allowance_includes_its_bound_and_nothing_beyond():
    assert by_allowance([F("0.23"), F("0.2")], F("0.0009")).chosen == 0
    assert by_allowance([F("0.23") + F(1, 10**30), F("0.2")], F("0.0009")).chosen == 1


@pytest.mark.parametrize(
    ("value", "places", "text"),
    [(100, 0, "100"), (100, 3, "100"), (0, 2, "0"), (F(-5, 4), 6, "-1.25"), (F(2, 3), 2, "0.67")],
)
def test_trimming_drops_only_the_zeros_after_the_point(value, places, text):
    assert exact.trimmed(value, places) == text
