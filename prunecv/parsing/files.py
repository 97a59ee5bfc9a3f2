"""An uploaded CSV file or workbook, into the text of a table."""

import re
from dataclasses import dataclass

from prunecv.parsing.cells import join_cells
from prunecv.parsing.errors import InputError
from prunecv.parsing.limits import HAND_SIZED, Limits
from prunecv.parsing.workbooks import choose_sheet, read_sheets

WORKBOOK_START = b"PK\x03\x04"
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class TableFile:
    """A file's table as text. A text file has the `encoding` that it was read in.

    A workbook has the `sheet` that was read, among the visible `sheets` that hold a table.
    """

    text: str
    encoding: str = ""
    sheet: str = ""
    sheets: tuple[str, ...] = ()

    @property
    def notes(self) -> list[str]:
        """Notes on the choices that were made in reading it, where another could be right."""
        if others := [f"“{name}”" for name in self.sheets if name != self.sheet]:
            return [f"This is the sheet “{self.sheet}”. The workbook also has {', '.join(others)}."]
        if self.encoding and not self.encoding.startswith("utf"):
            return [
                f"The file is not UTF-8, so it was read as {self.encoding.title()}. If any letters "
                "look wrong, save it as .xlsx or as “CSV UTF-8”, and upload it again."
            ]
        return []


def read_file(
    data: bytes,
    limits: Limits = HAND_SIZED,
    sheet: str = "",
    headings: re.Pattern[str] | None = None,
) -> TableFile:
    """The table in a file.

    Of a workbook it reads the named `sheet`, or else the first that has one of the `headings`,
    or else the one that holds the most data.
    """
    if len(data) > limits.size:
        raise InputError(f"The file is larger than the limit of {limits.size // 10**6} MB.")
    if data.startswith(_OLD_WORKBOOK):
        raise InputError(
            "This is an old or password-protected workbook. Save it as .xlsx or CSV, "
            "without a password."
        )
    if data.startswith(WORKBOOK_START):
        sheets = read_sheets(data, limits)
        chosen = choose_sheet(sheets, sheet, headings)
        names = tuple(each.name for each in sheets)
        return TableFile(join_cells(chosen.rows), sheet=chosen.name, sheets=names)
    from bs4 import UnicodeDammit

    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    if decoded.unicode_markup is None or "\0" in decoded.unicode_markup:
        raise InputError("The file is neither text nor a workbook. Upload CSV or .xlsx.")
    return TableFile(decoded.unicode_markup, decoded.original_encoding or "")
