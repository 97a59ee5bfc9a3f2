"""When an assignment is open to one student, and the terms that this gives their paper."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from math import ceil
from typing import Any

from sqlalchemy import Connection, Select, and_, bindparam, select

from prunecv.store import tables
from prunecv.store.database import Record, change, lock
from prunecv.store.term_tables import section_times
from prunecv.work import attempts, papers
from prunecv.work.submitting import accepted
from prunecv.work.terms import GRACE, percent_at

_OF_SECTIONS = (
    select(section_times)
    .join(tables.assignments)
    .where(tables.assignments.c.class_id == bindparam("id"))
    .order_by(section_times.c.section)
)


@dataclass(frozen=True)
class Window:
    """When one student can work on an assignment, and from which `room`'s addresses.

    None means no limit, and so does no room. Work after `due` is late.
    """

    opens: datetime | None
    due: datetime | None
    closes: datetime | None
    minutes: int
    room: str = ""

    def is_closed(self, now: datetime) -> bool:
        return self.closes is not None and now > self.closes


@dataclass(frozen=True)
class OwnTimes:
    """What sets one student's times apart: their section, accommodation and extension."""

    section_opens_at: datetime | None = None
    section_due_at: datetime | None = None
    time_percent: int = 100
    extended_to: datetime | None = None
    extra_minutes: int = 0
    anywhere: bool = False


USUAL = OwnTimes()
# The sections that have times of their own in one assignment, by name.
BySection = Mapping[str, OwnTimes]
Query = Select[*tuple[Any, ...]]


def with_own_times(query: Query, assignment_id: object) -> Query:
    """A query of students, with the fields of `OwnTimes` in each row."""
    line, granted, timed = tables.students.c, tables.extensions.c, section_times.c
    return (
        query.add_columns(
            timed.opens_at.label("section_opens_at"),
            timed.due_at.label("section_due_at"),
            line.time_percent,
            granted.due_at.label("extended_to"),
            *granted["extra_minutes", "anywhere"],
        )
        .outerjoin(
            tables.extensions,
            and_(granted.assignment_id == assignment_id, granted.student_id == line.id),
        )
        .outerjoin(
            section_times, and_(timed.assignment_id == assignment_id, timed.section == line.section)
        )
    )


def own_times(connection: Connection, assignment_id: int, student_id: int) -> OwnTimes:
    query = with_own_times(select().select_from(tables.students), assignment_id)
    row = connection.execute(query.where(tables.students.c.id == student_id)).first()
    return OwnTimes(**{it: value for it, value in row._asdict().items() if value}) if row else USUAL


def of_sections(connection: Connection, class_id: int) -> dict[int, dict[str, OwnTimes]]:
    """A class's sections' own times, by assignment and then by name."""
    found: dict[int, dict[str, OwnTimes]] = {}
    for row in connection.execute(_OF_SECTIONS, {"id": class_id}):
        found.setdefault(row.assignment_id, {})[row.section] = OwnTimes(row.opens_at, row.due_at)
    return found


def window(assignment: Any, own: Any = USUAL) -> Window:
    """An assignment's times for one student. `own` has the fields of `OwnTimes`.

    A section's late work lasts as long as the class's. Extra time moves the end of a test too, or
    it would be of no use in a fixed hour. Closing it early cuts short everything but a student's
    own due time.
    """
    minutes, room = assignment.minutes, ""
    if assignment.kind == "test":
        minutes = ceil(minutes * own.time_percent / 100) + (own.extra_minutes or 0)
        room = "" if own.anywhere else assignment.room
    extra, due, closes = timedelta(minutes=minutes - assignment.minutes), None, None
    if usual := own.section_due_at or assignment.due_at or assignment.release_at:
        due = closes = usual + extra
        if assignment.late_until:
            closes += assignment.late_until - assignment.due_at
    if early := assignment.closed_at:
        due, closes = min(due or early, early), min(closes or early, early)
    if own.extended_to and due and closes:
        due = max(due, own.extended_to + extra)
        closes = max(closes, due)
    return Window(own.section_opens_at or assignment.opens_at, due, closes, minutes, room)


def overall(assignment: Any, sections: BySection) -> Window:
    """From when the first section can work on it, until the last can no longer."""
    every = [window(assignment, own) for own in (USUAL, *sections.values())]

    def extreme(pick: Callable[[list[datetime]], datetime], name: str) -> datetime | None:
        moments = [getattr(each, name) for each in every]
        return None if None in moments else pick(moments)

    opens, due, closes = extreme(min, "opens"), extreme(max, "due"), extreme(max, "closes")
    return replace(every[0], opens=opens, due=due, closes=closes)


def just_ended(now: datetime) -> datetime:
    """The latest end after which nothing is accepted now, grace and all."""
    return now - GRACE - timedelta(seconds=1)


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
        "offers_hints": assignment.hints and assignment.kind == "homework",
        "closed_book": assignment.kind == "test" and not assignment.open_book,
        "room": own.room,
    }


def opened(assignment: Record) -> Query:
    """The query for the class's papers, each with its student's own times."""
    students = tables.students
    theirs = select(tables.papers, students.c.removed).join_from(
        tables.papers, students, students.c.person_id == tables.papers.c.person_id
    )
    return with_own_times(theirs, assignment.id).where(
        tables.papers.c.assignment_id == assignment.id, students.c.class_id == assignment.class_id
    )


def refresh(
    connection: Connection, assignment_id: int, now: datetime, student_id: int | None = None
) -> None:
    """Passes changed times and limits on to papers that have been opened.

    No edit takes away a mark, a try, a hint, or a minute of a test that has begun, or makes one of
    its minutes late. Nor does one reopen a paper whose solutions are released: its student must
    ask for fresh numbers.
    """
    assignment = lock(connection, tables.assignments, assignment_id)
    archived = lock(connection, tables.classes, assignment.class_id).archived
    query = opened(assignment).with_for_update(of=tables.papers, key_share=True)
    if student_id:
        query = query.where(tables.students.c.id == student_id)
    for paper in connection.execute(query).all():
        own = window(assignment, paper)
        if not paper.released_at:
            new = terms(assignment, own, paper.started_at)
            new["tries"] = max(new["tries"], paper.tries)
            new["offers_hints"] |= paper.offers_hints
            if assignment.kind == "test":
                new["ends_at"] = max(new["ends_at"], paper.ends_at)
                if new["late_after"]:
                    new["late_after"] = max(new["late_after"], paper.late_after or paper.ends_at)
            if archived or paper.removed:
                new["ends_at"] = min(just_ended(now), paper.ends_at or now)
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
    """Weighs a paper's late answers again.

    Answers that were late may no longer be, or may now earn more.
    """
    given = tables.answers.c
    late = select(given.attempt_id).where(
        given.attempt_id == tables.attempts.c.id, (given.percent < 100) | (given.held == "late")
    )
    of_paper = select(tables.attempts.c.id).filter_by(paper_id=paper_id).where(late.exists())
    ids = connection.scalars(of_paper).all()
    for stored in attempts.load(connection, tables.attempts.c.id.in_(ids)) if ids else ():
        paper = lock(connection, tables.papers, paper_id)
        counts = papers.counts_in(paper.kind)
        answers = tuple(
            replace(each, percent=max(each.percent, percent_at(due, percent, each.at)))
            for each in stored.answers
        )
        in_time = [
            each
            for each in answers
            if each.held == "late"
            and stored.row.position
            and not (each.after_solution or papers.is_over(paper, each.at))
        ]
        after = accepted(replace(stored.attempt, answers=answers), in_time, counts)
        attempts.save(connection, stored.attempt, after, counts)
