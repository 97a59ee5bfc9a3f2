"""How the statistical calculators write, and ask for, numbers of any size."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction

from prunecv.blocks import Cell, Formula, Row, Sheet
from prunecv.blocks.notation import BREAK, fixed
from prunecv.exact import Exact, terminates
from prunecv.questions.carry import Carry
from prunecv.questions.model import Mistake, NumberPart

Number = Exact | float
CellValue = str | Number
# A mistake's name, the value that it leads to, and what to say.
Slip = tuple[str, Number, str]

DIGITS = 4
MOST_ROWS = 30
ROUNDING = "Keep all your digits from one part to the next."

_SMALLEST_PLAIN = 1e-7


def sqrt(square: Number) -> Fraction:
    """The root to a float's precision, which unlike a number of places suits any size."""
    return Fraction(math.sqrt(square))


def _places(value: Number) -> int:
    """Those that show four significant digits."""
    return DIGITS - 1 - math.floor(math.log10(abs(float(value))))


def _without_noise(value: Number) -> Fraction:
    """A float's last digits would turn 1 into 1.0000."""
    return Fraction(f"{value:.13g}" if isinstance(value, float) else value)


def shown(value: Number) -> str:
    """In full if that is short, and otherwise to four places or four digits, whichever is more."""
    if not float(value):
        return "0"
    if abs(float(value)) < _SMALLEST_PLAIN:
        return f"{float(value):.3e}".replace("-", "−")
    exact, places = _without_noise(value), max(DIGITS, _places(value))
    text = fixed(exact, places)
    return text.rstrip("0").rstrip(".") if terminates(exact, places) else text


def tex(value: Number) -> str:
    digits, _, power = shown(value).partition("e")
    return rf"{digits}\times10^{{{power}}}" if power else digits


def factor(value: Number) -> str:
    """In TeX, and in brackets if it is negative."""
    return f"({tex(value)})" if value < _SMALLEST_PLAIN and value else tex(value)


def p_value(p: Number) -> str:
    return "< 0.0001" if p < 0.0001 else fixed(Fraction(p))


def worked(*links: str, result: Number, label: str = "") -> Formula:
    """A symbol, its formula and the numbers put in, and then the result."""
    sign = "=" if terminates(_without_noise(result), DIGITS) else r"\approx "
    return Formula(f"{BREAK}{{}}=".join(links) + f"{BREAK}{{}}{sign}{tex(result)}", label)


def sheet(caption: str, header: Sequence[Cell], rows: Iterable[Sequence[CellValue]]) -> Sheet:
    """A table of words and numbers. A long one keeps its first and last rows."""
    body = list(rows)
    if len(body) > MOST_ROWS:
        caption += f" ({MOST_ROWS} of {len(body):,} rows)"
        body[MOST_ROWS - 5 : -5] = [["…"] * len(header)]
    cells = [[each if isinstance(each, str) else shown(each) for each in row] for row in body]
    return Sheet(caption, tuple(header), tuple(Row(tuple(row)) for row in cells))


def named(names: Sequence[str], rows: Iterable[Sequence[CellValue]]) -> list[Sequence[CellValue]]:
    """The rows of a table, each after its name."""
    return [[name, *row] for name, row in zip(names, rows, strict=True)]


def asked(
    asks: str, key: Number, step: str, *slips: Slip, carry: Carry | None = None
) -> NumberPart:
    """A part that wants four significant digits."""
    places = _places(key) if float(key) else DIGITS
    return NumberPart(
        asks=asks,
        key=Fraction(key),
        step=step,
        places=max(places, 0),
        digits=DIGITS if key else 0,
        within=None if places > 0 else Fraction(10**-places),
        irrational=Fraction(key).denominator > 10**6,
        possible_mistakes=_mistakes(slips),
        carry=carry,
    )


def asked_count(asks: str, key: int, step: str, *slips: Slip) -> NumberPart:
    return NumberPart(asks=asks, key=key, step=step, places=0, possible_mistakes=_mistakes(slips))


def _mistakes(slips: Sequence[Slip]) -> list[Mistake]:
    return [Mistake(name, Fraction(value), feedback) for name, value, feedback in slips]
