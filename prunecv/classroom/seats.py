"""One person's place in an assignment, and the paper that is drawn for them when they open it."""

import secrets
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from sqlalchemy import Connection, and_, bindparam, func, or_, select

from prunecv.classroom import problems, windows
from prunecv.classroom.windows import Window
from prunecv.exercises.own import OWN
from prunecv.store import tables
from prunecv.store.database import Record, Store, add, lock
from prunecv.store.tables import assignments, audiences, classes, extensions, students, teachers
from prunecv.study import papers
from prunecv.study.papers import ClosedError

_PERSON = bindparam("person", type_=students.c.person_id.type)
_own = tables.papers
_SEATS = (
    select(
        assignments,
        classes.c.title.label("class_title"),
        *classes.c["time_zone", "archived"],
        students.c.id.label("student_id"),
        extensions.c.due_at.label("extended_to"),
        extensions.c.extra_minutes,
        _own.c.id.label("paper_id"),
        *_own.c["ends_at", "finished_at"],
        *windows.longest_extension(assignments.c.id),
    )
    .join_from(assignments, classes)
    .outerjoin(
        students,
        and_(
            students.c.class_id == classes.c.id,
            students.c.person_id == _PERSON,
            ~students.c.removed,
        ),
    )
    .outerjoin(teachers, and_(teachers.c.class_id == classes.c.id, teachers.c.person_id == _PERSON))
    .outerjoin(
        audiences,
        and_(
            audiences.c.assignment_id == assignments.c.id, audiences.c.student_id == students.c.id
        ),
    )
    .outerjoin(
        extensions,
        and_(
            extensions.c.assignment_id == assignments.c.id, extensions.c.student_id == students.c.id
        ),
    )
    .outerjoin(_own, and_(_own.c.assignment_id == assignments.c.id, _own.c.person_id == _PERSON))
    .where(
        or_(
            teachers.c.person_id.is_not(None),
            and_(
                students.c.id.is_not(None),
                assignments.c.published,
                ~assignments.c.for_some | audiences.c.student_id.is_not(None),
            ),
        )
    )
)
_SEAT = _SEATS.where(assignments.c.id == bindparam("assignment"))


@dataclass(frozen=True)
class Seat:
    """`row` is the assignment, with the person's extension and paper.

    An instructor's seat is a preview, which ignores the assignment's times and is never graded.
    """

    row: Record
    person_id: int
    now: datetime

    @property
    def is_preview(self) -> bool:
        return self.row.student_id is None

    @cached_property
    def window(self) -> Window:
        if self.is_preview:
            return Window(None, None, None, None, self.row.minutes)
        own = windows.window(self.row, self.row.extended_to, self.row.extra_minutes)
        last = windows.window(self.row, self.row.longest_due_at, self.row.longest_extra_minutes)
        return replace(own, release=windows.release(self.row, own, last))

    @property
    def state(self) -> str:
        """One of "waiting", "ready", "working" and "over"."""
        if self.row.paper_id:
            return "over" if papers.is_over(self.row, self.now) else "working"
        if self.row.archived or (self.window.closes and self.now > self.window.closes):
            return "over"
        return "waiting" if self.window.opens and self.now < self.window.opens else "ready"

    @property
    def is_late(self) -> bool:
        return self.window.due is not None and self.now > self.window.due

    @property
    def is_released(self) -> bool:
        return (
            self.state == "over"
            and self.window.release is not None
            and self.now >= self.window.release
        )

    @property
    def shows_marks(self) -> bool:
        return bool(self.row.kind == "homework" or self.is_released)


def find(connection: Connection, assignment_id: int, person_id: int, now: datetime) -> Seat | None:
    row = connection.execute(_SEAT, {"assignment": assignment_id, "person": person_id}).first()
    return Seat(row, person_id, now) if row else None


def in_class(connection: Connection, class_id: int, person_id: int, now: datetime) -> list[Seat]:
    query = _SEATS.where(assignments.c.class_id == class_id).order_by(
        assignments.c.due_at.asc().nulls_last(), assignments.c.id
    )
    return [Seat(row, person_id, now) for row in connection.execute(query, {"person": person_id})]


def _undrawn(connection: Connection, seat: Seat) -> list[Record]:
    drawn = select(func.count()).where(tables.attempts.c.paper_id == (seat.row.paper_id or 0))
    return problems.of(connection, seat.row.id)[connection.scalar(drawn) :]


def _draw(seat: Seat, row: Record) -> papers.Question:
    variant = problems.variant(row, secrets.randbelow(10**15))
    return papers.question(variant, seat.row.five_choices and variant.family is not OWN, row.id)


def open_paper(store: Store, seat: Seat) -> int:
    """Draws and freezes whatever has not been drawn for this person. A test's clock starts here."""
    with store.read() as connection:
        wanted = _undrawn(connection, seat)
    if seat.row.paper_id and not wanted:
        return int(seat.row.paper_id)
    drawn = {(row.id, row.entry, seat.row.five_choices): _draw(seat, row) for row in wanted}
    with store.write() as connection:
        # Students share this lock. It keeps out only an instructor's edit.
        connection.execute(
            select(assignments.c.id).filter_by(id=seat.row.id).with_for_update(read=True)
        )
        lock(connection, tables.people, seat.person_id)
        latest = find(connection, seat.row.id, seat.person_id, store.now())
        if latest is None or latest.state not in ("ready", "working"):
            raise ClosedError("The assignment is not open.")
        assignment, wanted = latest.row, _undrawn(connection, latest)
        if not (wanted or assignment.paper_id):
            raise ClosedError("The assignment has no problems yet.")
        paper_id = assignment.paper_id or add(
            connection,
            _own,
            person_id=seat.person_id,
            assignment_id=assignment.id,
            kind=assignment.kind,
            started_at=latest.now,
            **windows.terms(assignment, latest.window, latest.now),
        )
        questions = [
            drawn.get((row.id, row.entry, assignment.five_choices)) or _draw(latest, row)
            for row in wanted
        ]
        if questions:
            papers.add_questions(
                connection, lock(connection, _own, paper_id), questions, wanted[0].position
            )
    return int(paper_id)
