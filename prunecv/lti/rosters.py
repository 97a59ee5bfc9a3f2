"""Making a class follow its course's roster. Staff gain places only by launching."""

import json
from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import select

from prunecv.classroom import classes, roster
from prunecv.classroom.record import Edit, editing
from prunecv.lti import members
from prunecv.lti.messages import Member
from prunecv.parsing.errors import InputError, check_count
from prunecv.parsing.rosters import MAX_STUDENTS
from prunecv.store.database import Record, Store, change, find
from prunecv.store.lti_tables import lti_courses, lti_members
from prunecv.store.tables import students
from prunecv.study.people import Person

# A long roster is written in turns, so that no answer waits for all of it.
_BATCH = 100


def active(everyone: Sequence[Member]) -> dict[str, Member]:
    """Those who have a place in the class, by subject."""
    return {it.subject: it for it in everyone if it.status.lower() == "active" and it.role}


def _withdraw(edit: Edit, member: Record) -> None:
    line = member.line_id and find(edit.connection, students, id=member.line_id)
    if member.role == "student" and line and line.removed:
        return
    if member.person_id and not members.leave_staff(edit, member.person_id):
        return
    if line and not line.removed:
        roster.set_removed(edit, line.id, True)
    change(edit.connection, lti_members, member.id, has_left=True)


def _is_moodle_staff(member: Record | None) -> bool:
    return bool(member and not member.has_left and members.is_enrolled(member) is not None)


def _is_current(member: Record | None, listed: Member, teaching: set[int]) -> bool:
    """Whether the roster's line asks for no change."""
    if member is None or member.has_left:
        return listed.role != "student"
    if listed.role == "student":
        is_same = members.details_of(listed).items() <= json.loads(member.details).items()
        return bool(member.role == "student" and is_same)
    is_demoted = listed.role == "assistant" and member.person_id in teaching
    return not (is_demoted or members.is_enrolled(member) is False)


def _follow(edit: Edit, course: Record, member: Record | None, listed: Member | None) -> None:
    if listed and listed.role == "student":
        members.seat_student(edit, course, listed)
    elif member is None or member.has_left:
        return
    elif listed is None:
        _withdraw(edit, member)
    else:
        enrolled = _is_moodle_staff(member) or None
        members.note_enrolled(edit.connection, member, enrolled)
        teaching = [each.id for each in classes.teachers_of(edit.connection, course.class_id)]
        # An instructor who has become an assistant may stay signed in, and never launch again.
        if listed.role == "assistant" and member.person_id in teaching:
            person = Person(member.person_id, "instructor")
            members.seat_staff(edit, course, listed, person, enrolled)


def sync(store: Store, course: Record, everyone: Sequence[Member], read_at: datetime) -> None:
    """Makes the class's students those of the roster, and takes lost roles from its staff."""
    if not everyone:
        raise InputError("The LMS listed nobody, not even you, so nothing was changed.")
    with store.read() as connection:
        known = {each.subject: each for each in members.of(connection, course)}
        removed = select(students.c.id).filter_by(class_id=course.class_id, removed=True)
        is_out = set(connection.scalars(removed))
        teaching = {each.id for each in classes.teachers_of(connection, course.class_id)}
    listed = active(everyone)
    for subject, each in listed.items():
        # Moodle lists a non-editing teacher as a learner, and only their launch says otherwise.
        if each.role == "student" and _is_moodle_staff(known.get(subject)):
            listed[subject] = each.as_staff("assistant")
    check_count(sum(each.role == "student" for each in listed.values()), "students", MAX_STUDENTS)
    # A platform may list its students alone, and Moodle lists no manager who is not enrolled.
    lists_staff = any(each.role in ("instructor", "assistant") for each in everyone)

    def is_missed(member: Record) -> bool:
        if member.role == "student":
            return member.line_id not in is_out
        enrolled = members.is_enrolled(member)
        return lists_staff if enrolled is None else enrolled

    steps = [
        *(
            key
            for key, it in known.items()
            if key not in listed and not it.has_left and is_missed(it)
        ),
        *(key for key, it in listed.items() if not _is_current(known.get(key), it, teaching)),
    ]
    for start in range(0, len(steps), _BATCH):
        with editing(store, course.class_id, members.author(course)) as edit:
            if not find(edit.connection, lti_courses, id=course.id):
                return
            for subject in steps[start : start + _BATCH]:
                member = next(iter(members.of(edit.connection, course, subject=subject)), None)
                # A launch since the roster was read is the later word.
                if member is None or member.seen_at <= read_at:
                    _follow(edit, course, member, listed.get(subject))
