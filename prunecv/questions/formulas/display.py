"""The functions that write numbers, words and tables for a question to show."""

import csv
import io
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from prunecv.blocks import Block, Cell, Code, Items, Row, Sheet, Step, notation
from prunecv.blocks.markup import as_words, with_tex
from prunecv.exact import Exact, terminates
from prunecv.questions.formulas.calls import Places, offered, same_length
from prunecv.questions.formulas.values import FormulaError, Value, is_number
from prunecv.questions.links import CalculatorLink

Show = Callable[[Exact], str]

_NUMERAL = re.compile(r"[-−]?\d+(\.\d+)?")


class Rounded(str):
    """A number that lost digits when it was written, so that "=" before it becomes "≈"."""


@dataclass(frozen=True)
class Tex:
    """A piece of a formula that a function wrote."""

    tex: str


@dataclass(frozen=True)
class WorkedOut:
    """The end of a calculation: the fraction, if it is short and new, and then the decimal."""

    value: Exact
    places: int


def in_words(value: Value, show: Show = notation.short) -> str:
    """A value as plain text."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "yes" if value else "no"
    if is_number(value):
        return show(value)
    if isinstance(value, list | tuple):
        return ", ".join([in_words(each, show) for each in value])
    if isinstance(value, WorkedOut):
        return notation.in_full(value.value, value.places)
    raise FormulaError("only a number, a text or a list of them can be written here")


def in_tex(value: Value, before: str = "", after: str = "", show: Show = notation.near) -> str:
    """A value as TeX. A negative one gets brackets wherever its neighbours need them."""
    if isinstance(value, Tex):
        return value.tex
    if isinstance(value, list | tuple):
        return r",\ ".join([in_tex(each, show=show) for each in value])
    words = in_words(value, show)
    if not _NUMERAL.fullmatch(words):
        return r"\text{" + re.sub(r"[{}$%&#_]", r"\\\g<0>", re.sub(r"[\\^~]", " ", words)) + "}"
    follows_sign = before.rstrip().endswith(("+", "-", "−", r"\times", r"\cdot", r"\div", r"\pm"))
    is_exposed = follows_sign or after.lstrip().startswith("^")
    return f"({words})" if is_exposed and words[0] in "-−" else words


def fixed(x: Exact, places: Places = 4) -> str:
    """x with exactly this many decimal places."""
    written = notation.fixed(x, places)
    return written if terminates(x, places) else Rounded(written)


def worked_out(x: Exact, places: Places = 4) -> WorkedOut:
    """After "=": x as a fraction, if that is short, and then as a decimal."""
    return WorkedOut(x, places)


def aligned(xs: Sequence[Exact]) -> list[str]:
    """The numbers with the same places throughout, up to 6, so that a column lines up."""
    return notation.aligned(xs)


def percent(x: Exact | Sequence[Exact]) -> str | list[str]:
    """0.21 as 21%. A list gets the same places throughout."""
    return notation.percents(x) if isinstance(x, Sequence) else notation.percent(x)


def with_commas(n: int) -> str:
    """12000 as 12,000."""
    return f"{n:,}"


def places_for(xs: Sequence[Exact]) -> int:
    """Four places, or as many as give the smallest of the numbers two digits."""
    return notation.places_for(xs)


def counted(n: int, singular: str, plural: str = "") -> str:
    """As in "1 fold" and "3 folds"."""
    return notation.counted(n, singular, plural)


def listed(xs: Sequence[Value], last: str = "and") -> str:
    """As in "2, 3 and 5"."""
    return notation.listed([in_words(each) for each in xs], len(xs), last)


def joined(xs: Sequence[Value], between: str) -> str:
    """The items as one text."""
    return between[:20].join(map(in_words, xs))


def capitalised(text: str) -> str:
    """With a capital first letter."""
    return text[:1].upper() + text[1:]


def filled(text: str, values: Mapping[str, Value]) -> str:
    """A text with each `{name}` replaced by that entry of a lookup table."""
    return re.sub(r"\{(\w+)\}", lambda found: in_words(values[found[1]])[:100], text)


def added(pattern: str, *xs: Value) -> Tex:
    r"""In a formula, a sum with a term for each item: `added('(# - #)^2', ys, 5)`.

    Each # takes the next argument: an item of it, if it is a list.
    """
    first, *rest = pattern.split("#")
    lists = [each for each in xs if isinstance(each, list)]
    if len(rest) != len(xs) or not lists:
        raise FormulaError("added needs an argument for each #, and a list among them")
    same_length(*lists)
    terms = []
    for at in range(len(lists[0])):
        term = first
        for values, after in zip(xs, rest, strict=True):
            term += in_tex(values[at] if isinstance(values, list) else values, "+" + term, after)
            term += after
        terms.append(term)
    return Tex(notation.added(terms, 4 if pattern == "#" else 2))


def hide(xs: Sequence[Value], k: int) -> list[Value]:
    """The list with a question mark for its kth item, counted from 1."""
    if not 1 <= k <= len(xs):
        raise FormulaError(f"there is no item {k} among {len(xs)}, counted from 1")
    return ["?" if at == k else each for at, each in enumerate(xs, start=1)]


def _cell(value: Value) -> Cell:
    if isinstance(value, list) and len(value) == 2:
        return in_words(value[0]), in_words(value[1])
    return with_tex(in_words(value))


def sheet(
    caption: str,
    header: Sequence[Value],
    rows: Sequence[Sequence[Value]],
    marked: int | None = None,
    tags: Sequence[str] = (),
) -> Sheet:
    """A table, row by row. A cell may hold TeX between dollar signs, or be a pair of lines.

    `marked` is the position of a row to pick out, and `tags` has a word or "" for each row.
    """
    if len(header) < 2 or not rows or any(len(row) != len(header) for row in rows):
        raise FormulaError("a table needs two columns, and each row as long as its header")
    made = [
        Row(tuple(map(_cell, row)), tag, at == marked)
        for at, (row, tag) in enumerate(zip(rows, tags or [""] * len(rows), strict=True))
    ]
    return Sheet(as_words(caption), tuple(map(_cell, header)), tuple(made))


def _heading(name: str) -> str:
    return name if len(name) == 1 else capitalised(name.replace("_", " "))


def table(across: str, caption: str = "", **rows: Sequence[Value]) -> Sheet:
    """A table with numbered columns, and a row for each name: `table('Fold', records=sizes)`."""
    lines = [[_heading(name), *row] for name, row in rows.items()]
    header = [across, *range(1, max(map(len, lines), default=0))]
    return sheet(caption or f"By {notation.uncapitalised(across)}", header, lines)


def steps(labels: Sequence[Value], texts: Sequence[str]) -> Items:
    """Lines with a label each, such as the steps of a procedure."""
    return Items(tuple(zip(map(in_words, labels), map(as_words, texts), strict=True)))


def code(lines: Sequence[str]) -> Code:
    """Lines in a fixed-width font, as a program prints them."""
    return Code("\n".join(lines))


def working(steps: Sequence[Step]) -> list[Block]:
    """The working of some steps that a function made, to show inside a step of your own."""
    return [block for step in steps for block in step.working]


def calculator(name: str, rows: Sequence[Sequence[Value]], **options: Value) -> CalculatorLink:
    """A link that opens these rows in a calculator. An option that is None is left out."""
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows([map(in_words, row) for row in rows])
    chosen = {key: in_words(value) for key, value in options.items() if value is not None}
    return CalculatorLink(name, file.getvalue().rstrip("\n"), chosen)


FUNCTIONS = offered(
    *(fixed, worked_out, aligned, percent, with_commas, places_for),
    *(counted, listed, joined, capitalised, filled, added),
    *(hide, table, sheet, steps, code, working, calculator),
)
