"""The text of a table, into rows of cells and back."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import islice

from prunecv.parsing.errors import InputError
from prunecv.parsing.limits import HAND_SIZED, Limits

_SEPARATORS = [",", ";", "\t", "|"]
_SAMPLE_LINES = 12
_SAMPLE_CHARACTERS = 4_000
_MOST_ACCENTS = 30
_SHARED_CELLS = 4_096
_OTHER_SPACES = "\t\v\f\x1c\x1d\x1e\x1f"
_STATED_SEPARATOR = re.compile(r'\A"?sep=(.)"?$', re.IGNORECASE | re.MULTILINE)
_COMMENT = re.compile(r"^(?:#(?: [^,;\t|\n]*)?|```\w*)$", re.MULTILINE)
_RULED_LINE = re.compile(r"[-:=]{3}[-:= +]*")
_NEEDS_QUOTES = re.compile(r'[,;\t|"\n\r]|^[#`]')
_SPACED_CELL = re.compile(
    r'"[^"]*"|(?:outer )?fold \d+|fold size|number of leaves|\d+ lea(?:f|ves)\b|\S+(?: %)?',
    re.IGNORECASE,
)


def split_cells(
    text: str, limits: Limits = HAND_SIZED, separator: str = ""
) -> tuple[list[list[str]], str]:
    """Every row's cells, trimmed, and the separator. Empty rows stay, so rows keep their number."""
    if len(text) > limits.size:
        raise InputError(f"The table is longer than the limit of {limits.size:,} characters.")
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip()
    if text.count("\n") >= limits.lines:
        raise InputError(f"The table has more than the limit of {limits.lines:,} lines.")
    _refuse_garbled(text)
    text = unicodedata.normalize("NFC", _COMMENT.sub("", _STATED_SEPARATOR.sub("", text)))
    separator = separator or _separator(text)
    rows = _delimited(text, separator) if separator else _spaced(text)
    if any(len(row) > limits.columns for row in rows):
        raise InputError(f"The table has more than the limit of {limits.columns:,} columns.")
    if not _is_tidy(text, separator, len(rows)):
        for row in rows:
            row[:] = [" ".join(cell.split()) for cell in row]
    return rows, separator


def _is_tidy(text: str, separator: str, rows: int) -> bool:
    """Whether no cell can have a space to trim, which spares a large file a pass over its cells."""
    others = _OTHER_SPACES if '"' in text else _OTHER_SPACES.replace(separator, "")
    stray = ("  ", ' "', '" ', " \n", f" {separator}", *others)
    on_one_line = text.count("\n") + 1 == rows
    return text.isascii() and on_one_line and not any(each in text for each in stray)


def is_blank(row: Sequence[str]) -> bool:
    """Whether the row is empty, or only rules a line."""
    return not any(row) or (row[0][:1] in "-:=" and bool(_RULED_LINE.fullmatch("".join(row))))


def join_cells(rows: Iterable[Sequence[str]]) -> str:
    """Comma-separated text. Cells that hold any separator are quoted, so it reads back the same."""
    return "\n".join([",".join([_quote(cell) for cell in row]) for row in rows])


def _quote(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell


def _refuse_garbled(text: str) -> None:
    """Refuses text that cannot be a table.

    A NUL stops the separator's detector, and normalising a run of accents is quadratic.
    """
    causes = {"\0": "a NUL character"}
    letters = () if text.isascii() else sorted(set(text))
    if accents := "".join(each for each in letters if unicodedata.category(each)[0] == "M"):
        causes[f"[{accents}]{{{_MOST_ACCENTS + 1}}}"] = f"over {_MOST_ACCENTS} accents on a letter"
    for pattern, cause in causes.items():
        if found := re.search(pattern, text):
            line = text.count("\n", 0, found.start()) + 1
            raise InputError(f"Line {line} has {cause}. Type it again, or save the table as CSV.")


def _separator(text: str) -> str:
    lines = [line[0] for line in islice(re.finditer(r".+", text), _SAMPLE_LINES)]
    share = _SAMPLE_CHARACTERS // _SAMPLE_LINES
    # Quoted text and numbers say nothing about the separator, and they slow the detector.
    sample = "\n".join([re.sub(r'"[^"]*"', "x", line[: 4 * share])[:share] for line in lines])
    present = [separator for separator in _SEPARATORS if separator in sample]
    if len(present) < 2:
        return "".join(present)
    from clevercsv.detect import Detector  # It is large, and most tables never need it.

    dialect = Detector().detect(sample, delimiters=present)
    return (dialect and dialect.delimiter) or present[0]


def _delimited(text: str, separator: str) -> list[list[str]]:
    lines = (line[0] for line in re.finditer(r".*\n|.+", text))  # StringIO would copy it fourfold.
    # Strict, because a lax reader lets one unclosed quote swallow the rows after it.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    rows: list[list[str]] = []
    # Equal cells share one string, so a large file is smaller and its columns are quicker to walk.
    shared: dict[str, str] = {}
    try:
        for row in reader:
            if len(shared) > _SHARED_CELLS:
                shared.clear()
            rows.append([*map(shared.setdefault, row, row)])
    except csv.Error as error:
        cause = "a cell that is too long" if "limit" in str(error) else 'a stray quotation mark (")'
        raise InputError(f"Line {len(rows) + 1} has {cause}.") from None
    return rows


def _spaced(text: str) -> list[list[str]]:
    return [[cell.strip('"') for cell in _SPACED_CELL.findall(line)] for line in text.split("\n")]
