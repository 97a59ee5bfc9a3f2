"""When an assignment is open to one student, and the terms that this gives their paper."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, and_, func, select

from prunecv.store import tables
from prunecv.store.database import Record, change, lock
from prunecv.study import attempts, papers
from prunecv.study.freezing import thaw_parts


@dataclass(frozen=True)
class Window:
    """None means no limit, and for `release`, not yet decided. Work after `due` is late."""

    opens: datetime | None
    due: datetime | None
    closes: datetime | None
    release: datetime | None
    minutes: int


def window(
    assignment: Record, extended_to: datetime | None = None, extra_minutes: int | None = None
) -> Window:
    """Extra time moves the end of a test too, or it would be of no use in a fixed hour."""
    extra = (extra_minutes or 0) * (assignment.kind == "test")
    due, closes = None, assignment.release_at
    if assignment.due_at or closes:
        usual = assignment.due_at or closes
        due = max(usual, extended_to or usual) + timedelta(minutes=extra)
        closes = max(due, (assignment.late_until or usual) + timedelta(minutes=extra))
    shown = closes and max(closes, assignment.release_at or closes)
    return Window(assignment.opens_at, due, closes, shown, assignment.minutes + extra)


def longest_extension(assignment_id: Any) -> list[Any]:
    """Columns for a query: the latest due time and the most extra minutes that anyone has."""
    given = tables.extensions.alias()
    return [
        select(func.max(given.c[name]))
        .where(given.c.assignment_id == assignment_id)
        .label(f"longest_{name}")
        for name in ("due_at", "extra_minutes")
    ]


def for_the_last(connection: Connection, assignment: Record) -> Window:
    """No student's window ends after this one."""
    return window(assignment, *connection.execute(select(*longest_extension(assignment.id))).one())


def release(assignment: Record, own: Window, last: Window) -> datetime | None:
    """Unless a time is set for them, a test's solutions wait for the last student to finish."""
    return (last if assignment.kind == "test" and not assignment.release_at else own).release


def class_release(connection: Connection, assignment: Record) -> datetime | None:
    return release(assignment, window(assignment), for_the_last(connection, assignment))


def terms(assignment: Record, own: Window, started: datetime) -> dict[str, Any]:
    ends = own.closes
    if assignment.kind == "test":
        limit = started + timedelta(minutes=own.minutes)
        ends = min(limit, ends or limit)
    return {
        "title": assignment.title,
        "ends_at": ends,
        # With no late window there is nothing to be late in, even for a test that runs on.
        "late_after": own.due if own.due != own.closes else None,
        "late_percent": assignment.late_percent,
        "tries": assignment.tries,
        "hints": assignment.hints and assignment.kind == "homework",
    }


def refresh(
    connection: Connection, assignment_id: int, now: datetime, student_id: int | None = None
) -> None:
    """Passes changed times and limits on to papers that have been opened.

    No edit takes away a mark, a try, a hint, or a minute of a test that has begun.
    """
    assignment = lock(connection, tables.assignments, assignment_id)
    archived = lock(connection, tables.classes, assignment.class_id).archived
    students, extensions = tables.students, tables.extensions
    query = (
        select(tables.papers, students.c.removed, *extensions.c["due_at", "extra_minutes"])
        .join_from(tables.papers, students, students.c.person_id == tables.papers.c.person_id)
        .outerjoin(
            extensions,
            and_(
                extensions.c.student_id == students.c.id,
                extensions.c.assignment_id == assignment_id,
            ),
        )
        .where(
            tables.papers.c.assignment_id == assignment_id,
            students.c.class_id == assignment.class_id,
        )
        .with_for_update(of=tables.papers, key_share=True)
    )
    opened = connection.execute(query.where(students.c.id == student_id) if student_id else query)
    for paper in opened.all():
        own = window(assignment, paper.due_at, paper.extra_minutes)
        new = terms(assignment, own, paper.started_at)
        new |= {"tries": max(new["tries"], paper.tries), "hints": new["hints"] or paper.hints}
        if assignment.kind == "test":
            new["ends_at"] = max(new["ends_at"], paper.ends_at)
        if archived or paper.removed:
            new["ends_at"] = min(now - 2 * papers.GRACE, new["ends_at"] or now)
        change(connection, tables.papers, paper.id, **new)
        _forgive(connection, paper.id, own.due, assignment.late_percent)


def refresh_class(
    connection: Connection, class_id: int, now: datetime, student_id: int | None = None
) -> None:
    for assignment_id in connection.scalars(
        select(tables.assignments.c.id).filter_by(class_id=class_id)
    ).all():
        refresh(connection, assignment_id, now, student_id)


def _forgive(connection: Connection, paper_id: int, due: datetime | None, percent: int) -> None:
    """Answers that were late may no longer be, or may now earn more."""
    late = select(tables.answers.c.attempt_id).where(
        tables.answers.c.attempt_id == tables.attempts.c.id, tables.answers.c.percent < 100
    )
    of_paper = select(tables.attempts.c.id).filter_by(paper_id=paper_id).where(late.exists())
    ids = connection.scalars(of_paper).all()
    for stored in attempts.load(connection, tables.attempts.c.id.in_(ids)) if ids else ():
        row = stored.row
        after = [
            replace(each, percent=max(each.percent, papers.percent_at(due, percent, each.at)))
            for each in stored.answers
        ]
        parts = thaw_parts(row.family, row.given, row.parts)
        attempts.save_scored(connection, stored.answers, after, len(parts))
