"""A table as a CSV file, and a figure as an SVG file that stands alone."""

import csv
import io
import re
from functools import cache
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring

from prunecv.blocks import Cell, Sheet
from prunecv.blocks.figures import Figure
from prunecv.blocks.markup import as_words
from prunecv.parsing.numbers import is_number
from prunecv.paths import STATIC
from prunecv.render.figures import figure_html

_WIDTH, _MARGIN, _AXIS = 720, 20, 46
# The pages' light colours. They are written into the rules, since few drawing programs know `var`.
COLOURS = {
    "--card": "#fff",
    "--shade": "#f1efe8",
    "--ink": "#20241f",
    "--quiet": "#5a6058",
    "--line": "#dedbd0",
    "--edge": "#84897f",
    "--accent": "#0f6a62",
    "--on-accent": "#fff",
    "--wash": "#e6f2ef",
    "--tint": "#c4e1db",
    "--warn": "#855200",
    "--warn-wash": "#fcf3df",
    "--bad": "#a32c22",
}
# A file has no web fonts. At 12.5 px this one fits the boxes that were sized for the page's.
_PLAIN = {"--ground": "#fff", "--sans": "Arial, Helvetica, sans-serif", "--figure-type": "12.5px"}
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def csv_file(sheet: Sheet) -> bytes:
    file = io.StringIO()
    rows = [sheet.header, *(row.cells for row in sheet.rows)]
    csv.writer(file).writerows([[_inert(_value(cell)) for cell in row] for row in rows])
    return file.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8.


def _value(cell: Cell) -> str:
    first = cell[0] if isinstance(cell, tuple) else cell
    return first if isinstance(first, str) else as_words(first)


def _inert(cell: str) -> str:
    """The cell, made safe to open. A spreadsheet must not take anyone's text for a formula."""
    is_risky = cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    if (is_risky or "−" in cell) and is_number(cell):  # The grammar is too slow for every cell.
        return cell.replace("−", "-")
    return f"'{cell}" if is_risky else cell


@cache
def _styles() -> str:
    """The figures' style sheet, with a value in place of each variable."""
    sheet = (STATIC / "figures.css").read_text(encoding="utf-8")
    for name, value in (COLOURS | _PLAIN).items():
        sheet = sheet.replace(f"var({name})", value)
    return sheet


def svg_file(figure: Figure) -> bytes:
    drawn = fromstring(NOT_IN_XML.sub("", figure_html(figure)))
    picture = next(svg for svg in drawn.iter("svg") if svg.get("role") == "img")
    least = re.search(r"min-width: (\d+)", picture.attrib.pop("style", ""))
    width = max(_WIDTH, int(least[1]) + 2 * _MARGIN if least else 0)
    left = _MARGIN + _AXIS * ("plot" in drawn.attrib["class"])
    picture.attrib |= {"x": str(left), "y": "44", "width": str(width - left - _MARGIN)}
    keys = list(drawn.iter("span"))
    bottom = 44 + int(picture.attrib["height"])
    size = {"width": str(width), "height": str(bottom + 20 * len(keys) + _MARGIN)}
    page = Element("svg", size, xmlns="http://www.w3.org/2000/svg")
    SubElement(page, "style").text = _styles()
    SubElement(page, "rect", size, fill="#fff")
    body = SubElement(page, "g", {"class": f"figure {drawn.attrib['class']}"})
    SubElement(body, "text", {"class": "mark"}, x=str(_MARGIN), y="28").text = drawn.findtext(
        "figcaption"
    )
    body.append(picture)
    for line, key in enumerate(keys):
        symbol, top = key[0], bottom + 20 * line + 4
        SubElement(body, "text", x=str(_MARGIN + 32), y=str(top + 10)).text = (
            symbol.tail or ""
        ).strip()
        symbol.attrib |= {"x": str(_MARGIN), "y": str(top)}
        symbol.tail = None
        body.append(symbol)
    data: bytes = tostring(page, encoding="utf-8", xml_declaration=True)
    return data
