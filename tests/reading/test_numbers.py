from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prunecv.reading.answers import read_answer
from prunecv.reading.errors import InputError
from prunecv.reading.numbers import AmbiguousNumberError, read_number

PLAIN = [
    *(
        (text, "0.21")
        for text in ["0.21", ".21", "0,21", "0.2100", "21%", "21/100", "2.1e-1", "2,1E-01", "+0.21"]
    ),
    ("21 %", "0.21"),
    ("21\u00a0%", "0.21"),
    ("0.185 714 3", "0.1857143"),
    ("\u22120.02", "-0.02"),
    ("1,234.5", "1234.5"),
    ("1.234,5", "1234.5"),
    ("1 234,5", "1234.5"),
    ("1'234.5", "1234.5"),
    ("1,234,567", "1234567"),
    ("0,250", "0.25"),
    ("1.250", "1.25"),
    ("1234,567", "1234.567"),
    ("5.", "5"),
]
UNREADABLE = [
    *[
        "1/0",
        "nan",
        "inf",
        "1e999999999",
        "0x10",
        "1_000",
        "1..2",
        "1,2,3",
        ".",
        "%",
        "-",
        "e5",
        "²",
        "٣",
        "2**3",
        "(1",
        "1)",
        "__import__",
    ],
    "1" * 61,
    "1 1/2",
    "0.2 0.3",
]


@pytest.mark.parametrize("read", [read_number, read_answer])
@pytest.mark.parametrize(("text", "value"), PLAIN)
def test_numbers_are_read_as_people_write_them(read, text, value):
    assert read(text) == F(value)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("(6+6+9)/100", "0.21"),
        ("1 - 79%", "0.21"),
        ("1+2*3", "7"),
        ("8/4/2", "1"),
        ("10-2-3", "5"),
        ("3 × 7 ÷ 100", "0.21"),
        ("=-(1-3)", "2"),
        ("1e-2+2e-1", "0.21"),
    ],
)
def test_an_answer_may_be_arithmetic(text, value):
    assert read_answer(text) == F(value)


@pytest.mark.parametrize("read", [read_number, read_answer])
@pytest.mark.parametrize("text", UNREADABLE)
def test_what_is_not_a_number_is_refused(read, text):
    with pytest.raises(InputError):
        read(text)


def test_a_comma_before_three_digits_asks_which_was_meant():
    with pytest.raises(AmbiguousNumberError, match=r"1250 .* 1\.2500"):
        read_answer("1,250")


@given(st.text("0123456789.,%/()+-*e '−", max_size=70) | st.text(max_size=70))
def test_any_text_is_a_number_or_a_refusal(text):
    for read in (read_number, read_answer):
        try:
            value = read(text)
        except InputError as error:
            value = str(error)
        assert isinstance(value, int | F | str)
