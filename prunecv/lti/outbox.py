"""The outbox of grades: a row for each student and column, with the latest released grade.

Nothing announces a changed grade, and a test ends without a request. So the released grades are
compared with the outbox again and again, and only a difference is written.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, select

from prunecv.classroom import released
from prunecv.classroom.record import Edit
from prunecv.lti import members
from prunecv.store import tables
from prunecv.store.database import Record, Store, add, find, lock
from prunecv.store.lti_tables import (
    lti_columns,
    lti_courses,
    lti_links,
    lti_members,
    lti_platforms,
    lti_scores,
)
from prunecv.store.tables import answers, attempts, papers, students

# Longer than a call can last, so that two servers never send one student's grade at once.
LEASE = timedelta(seconds=45)
FIRST_RETRY, LONGEST_RETRY = timedelta(seconds=5), timedelta(minutes=15)

_score = lti_scores.c
_AGAIN = {"state": "waiting", "version": _score.version + 1}
SCORES = lti_scores.join(lti_columns).join(lti_links)


@dataclass(frozen=True)
class _Difference:
    column_id: int
    member: Record
    points: float | None
    out_of: float
    unmarked: bool
    old: Record | None


def _differences(
    connection: Connection, course: Record, link: Record, now: datetime
) -> list[_Difference]:
    assignment = find(connection, tables.assignments, id=link.assignment_id, published=True)
    if not (assignment and (grades := released.grades(connection, assignment, now))):
        return []
    columns = connection.scalars(select(lti_columns.c.id).filter_by(link_id=link.id)).all()
    rows = connection.execute(select(lti_scores).where(_score.column_id.in_(columns)))
    queued, found = {(row.column_id, row.member_id): row for row in rows}, []
    for member in members.of(connection, course, role="student"):
        if (grade := grades.get(member.line_id)) is None:
            continue
        out_of = round(grade.out_of, 6)
        # A platform would count part of a grade in the course's total as if it were the whole.
        is_withheld = grade.is_waiting or not out_of
        points = None if grade.points is None or is_withheld else round(grade.points, 6)
        for column_id in columns:
            old = queued.get((column_id, member.id))
            before = (old.points, old.unmarked) if old else (None, False)
            is_rescaled = old is not None and points is not None and old.out_of != out_of
            if (points, grade.is_waiting) != before or is_rescaled:
                found.append(_Difference(column_id, member, points, out_of, grade.is_waiting, old))
    return found


def _last_answers(connection: Connection, course: Record, link: Record) -> dict[int, datetime]:
    """By roster line."""
    query = (
        select(students.c.id, func.max(answers.c.at))
        .join_from(students, papers, papers.c.person_id == students.c.person_id)
        .join(attempts, attempts.c.paper_id == papers.c.id)
        .join(answers)
        .where(students.c.class_id == course.class_id, papers.c.assignment_id == link.assignment_id)
    )
    return {row[0]: row[1] for row in connection.execute(query.group_by(students.c.id))}


def reconcile(store: Store, course: Record, link: Record) -> None:
    """Queues each released grade of the link's assignment that differs from the outbox's."""
    with store.read() as connection:
        if not _differences(connection, course, link, store.now()):
            return
    with store.write() as connection:
        # Under the class's lock no edit is half seen, and no server queues what it read earlier.
        lock(connection, tables.classes, course.class_id)
        now, worked = store.now(), _last_answers(connection, course, link)
        for each in _differences(connection, course, link, now):
            grade = {"points": each.points, "out_of": each.out_of, "unmarked": each.unmarked}
            values: dict[str, Any] = {**grade, "worked_at": worked.get(each.member.line_id)}
            if each.old is None:
                names = {"column_id": each.column_id, "member_id": each.member.id}
                add(connection, lti_scores, **names, **values, due_at=now)
            else:
                changed = lti_scores.update().filter_by(id=each.old.id)
                connection.execute(changed.values(values | _AGAIN))


def _is_ready(now: datetime) -> ColumnElement[bool]:
    is_free = _score.leased_until.is_(None) | (_score.leased_until < now)
    return (_score.state == "waiting") & (_score.due_at <= now) & is_free


def next_ready(store: Store, platform_id: int) -> Record | None:
    """A grade that can be sent now, with its `url`, `subject` and `deployment`."""
    now, paused = store.now(), lti_platforms.c.paused_until
    query = (
        select(lti_scores, lti_columns.c.url, lti_members.c.subject, lti_courses.c.deployment)
        .select_from(lti_scores.join(lti_columns).join(lti_members))
        .join(lti_courses, lti_courses.c.id == lti_members.c.course_id)
        .join(lti_platforms)
        .where(lti_platforms.c.id == platform_id, paused.is_(None) | (paused <= now))
    )
    with store.read() as connection:
        ready = query.where(_is_ready(now)).order_by(_score.tries, _score.due_at, _score.id)
        return connection.execute(ready.limit(1)).first()


def claim(store: Store, score: Record) -> datetime | None:
    """The timestamp to send it under, or None if it has changed or another server has it.

    Each is later than the last by a second at least, as Moodle counts no finer. A platform refuses
    an earlier one, so even a request that lingers on its way cannot undo a later grade.
    """
    now = store.now()
    stamp = max(now, score.stamped_at + timedelta(seconds=1)) if score.stamped_at else now
    same = lti_scores.update().filter_by(
        id=score.id, version=score.version, stamped_at=score.stamped_at
    )
    with store.write() as connection:
        taking = same.where(_is_ready(now)).values(leased_until=now + LEASE, stamped_at=stamp)
        return stamp if connection.execute(taking).rowcount else None


def finish(store: Store, score: Record, stamp: datetime, state: str, problem: str = "") -> None:
    """Records how a claimed grade fared. One that has changed meanwhile goes on waiting."""
    now, row = store.now(), lti_scores.update().filter_by(id=score.id)
    values: dict[str, Any] = {"leased_until": None, "problem": problem, "tries": 0}
    if state == "sent":
        values["sent_at"] = now
    elif state == "waiting":
        wait = min(FIRST_RETRY * 2 ** min(score.tries, 20), LONGEST_RETRY)
        values |= {"tries": score.tries + 1, "due_at": now + wait}
    with store.write() as connection:
        if connection.execute(row.filter_by(stamped_at=stamp).values(values)).rowcount:
            connection.execute(row.filter_by(version=score.version).values(state=state))
        else:  # The lease ran out, so this may have arrived after a later one.
            connection.execute(row.values(_AGAIN))


def resend(edit: Edit, assignment_id: int | None) -> int:
    """Queues one assignment's grades again, or else every one that has not arrived."""
    course = select(lti_courses.c.id).filter_by(class_id=edit.klass.id)
    own = select(_score.id).select_from(SCORES).where(lti_links.c.course_id.in_(course))
    which = lti_links.c.assignment_id == assignment_id if assignment_id else _score.state != "sent"
    again = lti_scores.update().where(_score.id.in_(own.where(which).correlate(None)))
    return edit.connection.execute(again.values(**_AGAIN, tries=0, due_at=edit.now)).rowcount
