"""Giving a course's people their places in its class, and taking them away. No work is deleted."""

import json
from urllib.parse import urlsplit

from sqlalchemy import Connection, and_, func, select

from prunecv.classroom import assistants, classes, roster, windows
from prunecv.classroom.record import Edit, editing
from prunecv.lti.messages import Launch, Role, User
from prunecv.lti.refusals import RefusedError
from prunecv.parsing.errors import check_count
from prunecv.parsing.rosters import MAX_STUDENTS
from prunecv.store import term_tables
from prunecv.store.database import Record, Store, add, change, find, put
from prunecv.store.lti_tables import lti_members, lti_users
from prunecv.store.scrubbing import note_erasure
from prunecv.store.tables import assignments, audiences, changes, papers, people, students, teachers
from prunecv.study.people import Person

_ENROLLED = "enrolled"


def of(connection: Connection, course: Record, **which: object) -> list[Record]:
    """The course's members, each with their account's `person_id` and their `line_id`, if any."""
    is_them = and_(
        lti_users.c.issuer == course.issuer, lti_users.c.subject == lti_members.c.subject
    )
    is_own = and_(
        students.c.class_id == course.class_id, students.c.person_id == lti_users.c.person_id
    )
    line_id = func.coalesce(students.c.id, lti_members.c.student_id).label("line_id")
    query = select(lti_members).filter_by(course_id=course.id, **which)
    joined = query.outerjoin_from(lti_members, lti_users, is_them).outerjoin(students, is_own)
    return list(connection.execute(joined.add_columns(lti_users.c.person_id, line_id)))


def is_enrolled(member: Record) -> bool | None:
    """For Moodle's staff, whether its roster lists them. For anyone else, None."""
    enrolled: bool | None = json.loads(member.details).get(_ENROLLED)
    return enrolled


def _said_of(member: Record) -> dict[str, str]:
    return {name: it for name, it in json.loads(member.details).items() if name != _ENROLLED}


def author(course: Record) -> Person:
    """Who the class's record says made a change."""
    return Person(0, "instructor", "The LMS", urlsplit(course.issuer).hostname)


def _role_in(connection: Connection, class_id: int, person_id: int) -> Role | None:
    own = {"class_id": class_id, "person_id": person_id}
    if find(connection, teachers, **own):
        return "instructor"
    if find(connection, term_tables.assistants, **own):
        return "assistant"
    return "student" if find(connection, students, **own, removed=False, admitted=True) else None


def _enlist(edit: Edit, course: Record, user: User) -> tuple[Record, Record | None]:
    """The member as they were, who is from now on in the course, and their roster line."""
    connection, names = edit.connection, {"course_id": course.id, "subject": user.subject}
    now = {"role": user.role, "seen_at": edit.now}
    if not find(connection, lti_members, **names):
        add(connection, lti_members, **names, **now)
    (member,) = of(connection, course, subject=user.subject)
    change(connection, lti_members, member.id, **now, has_left=False)
    return member, find(connection, students, id=member.line_id) if member.line_id else None


def leave_staff(edit: Edit, person_id: int) -> bool:
    """False for a class's only instructor, who stays."""
    assistants.dismiss(edit, person_id)
    teaching = [each.id for each in classes.teachers_of(edit.connection, edit.klass.id)]
    if person_id in teaching and len(teaching) > 1:
        classes.remove_teacher(edit, person_id)
    return teaching != [person_id]


def details_of(user: User) -> dict[str, str]:
    is_named = user.name or user.given_name or user.family_name
    given = {"name": is_named and user.shown_name, "email": user.email}
    return {name: text for name, text in (given | {"student_id": user.student_id}).items() if text}


def _new_line(edit: Edit, user: User) -> int:
    connection, own = edit.connection, students.c.class_id == edit.klass.id
    size, unclaimed = connection.execute(
        select(func.count(), func.count(students.c.claim_code)).where(own)
    ).one()
    check_count(size + 1, "students", MAX_STUDENTS)
    details = {"name": user.shown_name} | details_of(user)
    # Beside an uploaded roster it stays a line that the instructor can match to one of those.
    return add(connection, students, class_id=edit.klass.id, imported=not unclaimed, **details)


def seat_student(edit: Edit, course: Record, user: User) -> bool:
    """False if an instructor has removed them, which the platform does not undo."""
    connection, (member, line) = edit.connection, _enlist(edit, course, user)
    if member.person_id and not leave_staff(edit, member.person_id):
        return True
    if line and member.person_id and line.person_id not in (None, member.person_id):
        line = None
    if line and line.removed:
        if not (member.has_left or member.role != "student"):
            return False
        roster.set_removed(edit, line.id, False)
    line_id = line.id if line else _new_line(edit, user)
    owner = {"person_id": member.person_id, "claim_code": None} if member.person_id else {}
    old, new = _said_of(member), details_of(user)
    changed = {name: text for name, text in new.items() if old and old.get(name) != text}
    change(connection, students, line_id, admitted=True, **owner, **changed)
    if line and owner and line.person_id is None:
        windows.refresh_class(connection, edit.klass.id, edit.now, line_id)
    change(connection, lti_members, member.id, student_id=line_id, details=json.dumps(old | new))
    return True


def note_enrolled(connection: Connection, member: Record, enrolled: bool | None) -> None:
    noted = {} if enrolled is None else {_ENROLLED: enrolled}
    change(connection, lti_members, member.id, details=json.dumps(_said_of(member) | noted))


def _is_unused(connection: Connection, line: Record) -> bool:
    """It has no work, and no instructor has given it anything."""
    of_class = select(assignments.c.id).filter_by(class_id=line.class_id)
    work = select(papers.c.id).filter_by(person_id=line.person_id)
    if line.person_id and connection.scalar(work.where(papers.c.assignment_id.in_(of_class))):
        return False
    return not any(find(connection, each, student_id=line.id) for each in (changes, audiences))


def seat_staff(
    edit: Edit, course: Record, user: User, person: Person, enrolled: bool | None
) -> None:
    connection, (member, line) = edit.connection, _enlist(edit, course, user)
    note_enrolled(connection, member, enrolled)
    # Moodle's roster makes a line for a non-editing teacher, who never was a student.
    if line and enrolled and _is_unused(connection, line):
        connection.execute(students.delete().filter_by(id=line.id))
    elif line and not line.removed:
        roster.set_removed(edit, line.id, True)
    if user.role == "instructor":
        change(connection, people, person.id, role="instructor")
    if _role_in(connection, edit.klass.id, person.id) == user.role:
        return
    if user.role == "instructor":
        assistants.dismiss(edit, person.id)
        put(connection, teachers, class_id=edit.klass.id, person_id=person.id)
        edit.note(f"Added {person.name} as an instructor")
    elif leave_staff(edit, person.id):
        assistants.appoint(edit, person.id)


def seat(
    store: Store, course: Record, launch: Launch, person: Person, enrolled: bool | None
) -> Role:
    """Gives someone who has launched the platform's role for them, and says which they now have.

    It is another only for a class's last instructor. For `enrolled`, see `is_enrolled`.
    """
    with store.read() as connection:
        role = _role_in(connection, course.class_id, person.id)
        known = of(connection, course, subject=launch.subject, role=launch.role, has_left=False)
    if known and role and (role, is_enrolled(known[0])) == (launch.role, enrolled):
        return role
    with editing(store, course.class_id, author(course)) as edit:
        if launch.role != "student":
            seat_staff(edit, course, launch, person, enrolled)
        elif edit.klass.archived and not (known or role):
            raise RefusedError("archived")
        elif not seat_student(edit, course, launch):
            raise RefusedError("removed")
        return _role_in(edit.connection, course.class_id, person.id) or "student"


def forget_erased(store: Store, course: Record) -> None:
    """Drops what is kept of deleted students, with their outbox, and of staff with no account."""
    with store.read() as connection:
        erased = [
            it.id
            for it in of(connection, course)
            if it.line_id is None and (it.role == "student" or it.person_id is None)
        ]
    if erased:
        with store.write() as connection:
            unseated = lti_members.delete().filter_by(student_id=None)
            connection.execute(unseated.where(lti_members.c.id.in_(erased)))
            note_erasure(connection)
