"""The editable grid of a calculator: made from a table or a form, changed, and written as text."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from html import escape

from markupsafe import Markup

from prunecv.calculators.model import Layout, NewColumn
from prunecv.reading.cells import join_cells
from prunecv.reading.errors import InputError, Place
from prunecv.reading.tables import Table

# Past this a page of inputs is slow to type in, and the table is edited as text.
MAX_CELLS = 1_500

_EMPTY = "<td></td>"


@dataclass(frozen=True)
class Grid:
    """Row 0 is the header. `source` is the table that it was made from, if it was."""

    rows: tuple[tuple[str, ...], ...]
    source: Table | None = None

    @classmethod
    def of(cls, table: Table) -> "Grid":
        return cls(table.rows, table)

    @classmethod
    def from_cells(cls, cells: Sequence[str], width: str) -> "Grid | None":
        with suppress(ValueError):
            step = int(width)
            if step > 0 and cells and not len(cells) % step:
                return cls(tuple(tuple(cells[at : at + step]) for at in range(0, len(cells), step)))
        return None

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def fits(self) -> bool:
        return len(self.rows) * self.width <= MAX_CELLS

    @property
    def text(self) -> str:
        return join_cells(self.rows)

    def locate(self, place: Place | None) -> str:
        """The id of the input that holds a place in the text."""
        if place is None:
            return ""
        row, column = place
        if self.source:
            # With no header in the text, the blank one shares the first row's line.
            row = max(at for at, line in enumerate(self.source.lines) if line == row)
            column = self.source.columns.index(column)
        return cell_id(row, column)

    def edited(self, edit: str, layout: Layout) -> tuple["Grid", str]:
        """The grid after a button's edit, and the id of what should take the focus."""
        rows, height, width = self.rows, len(self.rows), self.width
        if edit == "add-row":
            return Grid((*rows, ("",) * width)), cell_id(height, 0)
        for kind in layout.columns:
            if edit == f"add-{kind.noun}":
                return self._with_column(kind), cell_id(0, 0) if kind.first else cell_id(1, width)
        for at in range(1, height):
            if edit == f"remove-row-{at}":
                return Grid(rows[:at] + rows[at + 1 :]), "add-row"
        for at in range(width if width > 1 else 0):
            if edit == f"remove-column-{at}":
                return Grid(tuple(row[:at] + row[at + 1 :] for row in rows)), "add-row"
        return self, ""

    def _with_column(self, kind: NewColumn) -> "Grid":
        names = (kind.heading.format(number) for number in range(1, self.width + 2))
        heading = next(name for name in names if name not in map(str.lower, self.rows[0]))
        cells = [heading, *[""] * (len(self.rows) - 1)]
        pairs = zip(cells, self.rows, strict=True)
        return Grid(tuple((cell, *row) if kind.first else (*row, cell) for cell, row in pairs))

    def with_block(self, text: str, corner: str, layout: Layout) -> "Grid":
        """The grid with a pasted block laid over it, from the cell whose id is `corner`."""
        # A spreadsheet separates cells by tabs alone: commas and spaces are part of a cell.
        block = [
            [cell.strip() for cell in line.split("\t")] for line in text.rstrip("\r\n").splitlines()
        ]
        places = [(row, column) for row in range(len(self.rows)) for column in range(self.width)]
        top, left = next((place for place in places if cell_id(*place) == corner), (0, 0))
        height, width = top + len(block), left + max(map(len, block), default=0)
        if height * width > 20 * MAX_CELLS:
            raise InputError("That block is too large for the grid. Use “Edit as text”.")
        grid = self
        while grid.width < width:
            grid = grid._with_column(next(iter(layout.columns), NewColumn("", "column {}")))
        rows = [list(row) for row in grid.rows]
        rows += [[""] * grid.width for _ in range(height - len(rows))]
        for row, cells in zip(rows[top:], block, strict=False):
            row[left : left + len(cells)] = cells
        return Grid(tuple(map(tuple, rows)))

    def html(self, layout: Layout, invalid: str, focus: str) -> Markup:
        """The table's rows. A template would spend much of the reply on escaping them."""
        headings = [escape(name) or f"column {at + 1}" for at, name in enumerate(self.rows[0])]
        flags = {invalid: ' aria-invalid="true" aria-describedby="problem"'}
        flags[focus] = flags.get(focus, "") + " autofocus"
        parts = []
        for row, cells in enumerate(self.rows):
            name = escape(" ".join(cells[: layout.naming]).strip()) or f"number {row + 1}"
            parts.append("<tr>")
            for column, cell in enumerate(cells):
                own = cell_id(row, column)
                about = f"{name}, {headings[column]}"
                if not row:
                    about = f"Heading of column {column + 1}"
                elif column < layout.naming:
                    about = f"Row {row + 1}, {headings[column]}"
                parts.append(
                    f'<td><input name="cell" id="{own}" value="{escape(cell)}" '
                    f'aria-label="{about}"{flags.get(own, "")}></td>'
                )
            parts.append(f"{_remover('row', row, name) if row else _EMPTY}</tr>")
        first = 0 if any(kind.first for kind in layout.columns) else 1
        removers = [
            _remover("column", at, name) if layout.columns and at >= first else _EMPTY
            for at, name in enumerate(headings)
        ]
        return Markup(f"{''.join(parts)}<tr>{''.join(removers)}{_EMPTY}</tr>")


def _remover(axis: str, at: int, name: str) -> str:
    return (
        f'<td><button class="remove" name="edit" value="remove-{axis}-{at}" '
        f'aria-label="Remove the {axis} {name}">×</button></td>'
    )


def cell_id(row: int, column: int) -> str:
    return f"cell-{row}-{column}"
