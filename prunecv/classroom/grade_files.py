"""The gradebook as a table: plain, or laid out for import into Canvas or Moodle."""

import re
from collections.abc import Callable, Sequence

from prunecv.classroom import times
from prunecv.classroom.gradebook import Gradebook
from prunecv.store.database import Record
from prunecv.worked.blocks import Row, Sheet

# Canvas drops a column whose title holds one of its own totals, and reads "(12)" as an id.
_CANVAS_TOTAL = re.compile(r"(current|final|override) (score|grade|points|status)", re.IGNORECASE)
_CANVAS_ID = re.compile(r"\((\d+)\)")


def _points(value: float | None) -> str:
    return "" if value is None else times.points(value)


def _distinct(titles: Sequence[str]) -> list[str]:
    turns = [titles[: at + 1].count(title) for at, title in enumerate(titles)]
    return [title + f" #{turn}" * (turn > 1) for title, turn in zip(titles, turns, strict=True)]


def _sheet(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Sheet:
    return Sheet("Grades", tuple(header), tuple(Row(tuple(row)) for row in rows))


def plain(book: Gradebook) -> Sheet:
    header = ["Name", "Student ID", "Login", "Email", "Section", "Username"]
    for title, assignment in zip(
        _distinct([each.title for each in book.assignments]), book.assignments, strict=True
    ):
        header.append(f"{title} (out of {_points(book.possible[assignment.id])})")
        for row in book.problems[assignment.id]:
            worth = "dropped" if row.dropped else f"out of {_points(row.points)}"
            header.append(f"{title}, problem {row.position} ({worth})")
    rows = []
    for student in book.students:
        cells = [
            student.name,
            student.student_id,
            student.login,
            student.email,
            student.section,
            student.username or "",
        ]
        for assignment in book.assignments:
            assigned = book.is_assigned(student.id, assignment)
            cells.append(
                _points(book.grade(student.id, assignment.id)) if assigned else "not assigned"
            )
            cells += [
                _points(book.earned(student.id, row.id, row.points))
                for row in book.problems[assignment.id]
            ]
        rows.append([*cells, *map(_points, book.total(student.id))])
    return _sheet([*header, "Total", "Total possible"], rows)


def known_to_canvas(book: Gradebook) -> list[Record]:
    """Canvas falls back on names, so a name that a student chose must not pass for a roster's."""
    return [each for each in book.students if each.imported] or list(book.students)


def known_to_moodle(book: Gradebook) -> list[Record]:
    """One student whom Moodle cannot identify fails the whole file."""
    return [each for each in book.students if each.student_id or each.login or each.email]


def canvas(book: Gradebook) -> Sheet:
    titles = [
        _CANVAS_ID.sub(r"[\1]", _CANVAS_TOTAL.sub(r"\1-\2", each.title))
        for each in book.assignments
    ]
    rows = [
        [
            "Points Possible",
            "",
            "",
            "",
            "",
            *(_points(book.possible[each.id]) for each in book.assignments),
        ]
    ]
    for student in known_to_canvas(book):
        grades = [
            _points(book.grade(student.id, each.id)) if book.is_assigned(student.id, each) else "EX"
            for each in book.assignments
        ]
        rows.append(
            [
                student.name,
                student.canvas_id,
                student.student_id,
                student.login,
                student.section,
                *grades,
            ]
        )
    return _sheet(
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *_distinct(titles)], rows
    )


def moodle(book: Gradebook) -> Sheet:
    rows = [
        [
            student.name,
            student.student_id,
            student.login,
            student.email,
            *(_points(book.grade(student.id, each.id)) for each in book.assignments),
        ]
        for student in known_to_moodle(book)
    ]
    return _sheet(
        [
            "Name",
            "ID number",
            "Username",
            "Email address",
            *_distinct([each.title for each in book.assignments]),
        ],
        rows,
    )


LAYOUTS: dict[str, Callable[[Gradebook], Sheet]] = {
    "plain": plain,
    "canvas": canvas,
    "moodle": moodle,
}
