"""A data set's cell as a number, however an accountant's spreadsheet has dressed it."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from prunecv.lab.engine.arrays import Floats
from prunecv.parsing.errors import InputError, quoted
from prunecv.parsing.numbers import Marks, decimal_mark, either_way, read_number
from prunecv.parsing.tables import MAX_MAGNITUDE

_CURRENCY = re.compile(r"(?:US|CA|AU|NZ|[ACR])?\$|[€£¥₹₩]|\b(?:USD|EUR|GBP|CAD|AUD|CHF|JPY|INR)\b")
_DASHES = "-\u2212\u2013"
_FLOAT_DIGITS = 15
_DECIMAL_MARKS = {"default": r"\.", "point": r"\.", "comma": ",", "unmarked": "(?!)"}
# What `float` reads as the number grammar would, and far more quickly.
_PLAIN = {
    marks: re.compile(rf"-?\d{{1,15}}(?:{mark}\d{{1,30}})?(?:[eE][+-]?\d{{1,3}})?", re.ASCII)
    for marks, mark in _DECIMAL_MARKS.items()
}
_DIGITS_AS_ONES = bytes.maketrans(b"23456789", b"1" * 8)


def read_amount(cell: str, marks: Marks) -> float:
    if _PLAIN[marks].fullmatch(cell):
        value = float(cell.replace(",", "."))
    elif len(cell) > _FLOAT_DIGITS and cell.isdigit():
        raise InputError(f"{quoted(cell)} has too many digits to be held exactly.")
    else:
        bare = _bare(cell)
        try:
            value = float(read_number(bare, marks))
        except InputError as error:
            raise type(error)(str(error).replace(quoted(bare), quoted(cell))) from None
    if abs(value) > MAX_MAGNITUDE:
        raise InputError(f"{quoted(cell)} is beyond the limit of 1e18.")
    return value


def _bare(cell: str) -> str:
    """A cell without its currency. Brackets and a minus sign after it both make it negative."""
    bare = _CURRENCY.sub("", cell).strip()
    if bare != cell and bare in tuple(_DASHES):  # The accounting format's zero.
        return "0"
    if bare.startswith("(") and bare.endswith(")"):
        return f"-{bare[1:-1].strip()}"
    # Without a decimal or a thousands mark, "18-" is more likely the name of a band.
    if bare.endswith(tuple(_DASHES)) and ("." in bare or "," in bare):
        return f"-{bare[:-1]}"
    return bare or cell


def plain_numbers(cells: Sequence[str], marks: Marks) -> Floats | None:
    """The quick way through the usual column, in which every cell is a bare decimal."""
    if not all(map(_PLAIN[marks].fullmatch, cells)):
        return None
    spelled = (cell.replace(",", ".") for cell in cells) if marks == "comma" else cells
    values = np.fromiter(map(float, spelled), np.float64, len(cells))
    return values if (np.abs(values) <= MAX_MAGNITUDE).all() else None


def column_marks(columns: Iterable[Sequence[str]], separator: str) -> list[Marks]:
    """Each column's decimal mark: by its own cells, or else by the others', or else by custom."""
    patterns = [_patterns(cells) for cells in columns]
    shown = [{mark for each in own if (mark := decimal_mark(each))} for own in patterns]
    everywhere = set().union(*shown)
    return [
        _marks(own, marks if len(marks) == 1 else everywhere, separator)
        for own, marks in zip(patterns, shown, strict=True)
    ]


def _patterns(cells: Sequence[str]) -> set[str]:
    """Each pattern of digits once. Only a leading 0 matters, so most other zeros are masked."""
    masked = "\n".join(set(cells)).encode().translate(_DIGITS_AS_ONES).replace(b"10", b"11")
    return {_bare(each) for each in set(masked.decode().split("\n")) if len(each) < 40}


def _marks(patterns: set[str], shown: set[str], separator: str) -> Marks:
    if len(shown) == 1:
        return "point" if shown == {"."} else "comma"
    doubtful = {digits[-4] for each in patterns if (digits := either_way(each))}
    whole = [len(each.lstrip("-")) for each in patterns if each.lstrip("-").isdigit()]
    among_hundreds = max(whole, default=0) == 3
    if doubtful == {","} and (among_hundreds or separator != ";"):
        return "point"
    if doubtful == {"."} and among_hundreds:
        return "comma" if separator == ";" else "unmarked"
    return "unmarked" if separator == ";" and doubtful else "default"
