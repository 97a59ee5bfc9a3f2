"""A learner's typed answer, which may be a little arithmetic, into its exact value."""

import re
from collections import deque
from fractions import Fraction

from prunecv.reading.errors import InputError, quoted
from prunecv.reading.numbers import MAX_CHARACTERS, read_unsigned, with_plain_signs

_OPERATORS = str.maketrans("×·÷", "**/")
_TOKEN = re.compile(r" ?([\d.,](?:[\d.,' ]*[\d.,])?(?:[eE][+-]?\d+)?|[-+*/()%])", re.ASCII)


def read_answer(text: str) -> Fraction:
    """Numbers, percentages, + − × ÷ and brackets."""
    text = text.strip()
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"That is longer than {MAX_CHARACTERS} characters.")
    plain = with_plain_signs(text).translate(_OPERATORS).removeprefix("=")
    tokens = deque(_TOKEN.findall(plain))
    try:
        if _TOKEN.sub("", plain):
            raise SyntaxError
        value = _sum(tokens)
        if tokens:
            raise SyntaxError
    except SyntaxError:
        raise InputError(f"{quoted(text)} is not a number.") from None
    except ZeroDivisionError:
        raise InputError(f"{quoted(text)} divides by zero.") from None
    return value


def _take(tokens: deque[str], *wanted: str) -> str | None:
    return tokens.popleft() if tokens and tokens[0] in wanted else None


def _sum(tokens: deque[str]) -> Fraction:
    value = _product(tokens)
    while sign := _take(tokens, "+", "-"):
        value += _product(tokens) * (1 if sign == "+" else -1)
    return value


def _product(tokens: deque[str]) -> Fraction:
    value = _factor(tokens)
    while operator := _take(tokens, "*", "/"):
        value = value * _factor(tokens) if operator == "*" else value / _factor(tokens)
    return value


def _factor(tokens: deque[str]) -> Fraction:
    sign = -1 if _take(tokens, "+", "-") == "-" else 1
    if _take(tokens, "("):
        value = _sum(tokens)
        if not _take(tokens, ")"):
            raise SyntaxError
    elif tokens and tokens[0][0] in "0123456789.,":
        value = read_unsigned(tokens.popleft())
    else:
        raise SyntaxError
    return sign * value / (100 if _take(tokens, "%") else 1)
