"""What a launch leads to: an account, a place in the course's class, and something to open."""

from dataclasses import dataclass, replace

from sqlalchemy import select

from prunecv.classroom import own_account, permissions
from prunecv.lessons import lessons
from prunecv.lti import courses, identities, links, members, moodle
from prunecv.lti.launching import Arrival
from prunecv.lti.messages import Role
from prunecv.lti.refusals import RefusedError
from prunecv.store.database import Record, Store, find
from prunecv.store.lti_tables import lti_users
from prunecv.store.tables import assignments, students
from prunecv.study.people import Person


@dataclass(frozen=True)
class Admission:
    """Who has come into which class, and what their link names.

    `is_hidden` is for an assignment that they cannot open, and `is_broken` for a link to nothing.
    `is_unproven` is for an assistant who may be a teacher in Moodle.
    """

    person: Person
    class_id: int
    role: Role
    is_new_account: bool
    is_new_class: bool
    is_unproven: bool
    lesson: str | None = None
    assignment_id: int | None = None
    is_hidden: bool = False
    is_broken: bool = False
    copied: int = 0

    @property
    def teaches(self) -> bool:
        return self.role == "instructor"


def enter(store: Store, arrival: Arrival) -> Admission:
    course = courses.launched_from(store, arrival)
    vetted = moodle.vetted(store, arrival, course)
    arrival, launch = vetted.arrival, vetted.arrival.launch
    teaches, is_new_class = launch.role == "instructor", course is None
    if launch.role is None:
        raise RefusedError("role", f"Roles: {', '.join(launch.roles) or 'none'}.")
    if launch.is_picking and not teaches:
        raise RefusedError("picker")
    if is_new_class and not teaches:
        raise RefusedError("unproven" if vetted.is_unproven else "unprepared")
    person, is_new_account = identities.account_for(store, arrival)
    course = course or courses.create(store, arrival, person)
    role = members.seat(store, course, launch, person, vetted.enrolled)
    courses.note_services(store, course, arrival)
    entry = Admission(
        person, course.class_id, role, is_new_account, is_new_class, vetted.is_unproven
    )
    if launch.is_picking:
        return entry
    if launch.parameter("link"):
        return _to_assignment(store, course, arrival, entry)
    if (lesson := launch.parameter("lesson")) and lesson in lessons():
        return replace(entry, lesson=lesson)
    return replace(entry, is_broken=bool(lesson or (teaches and launch.grades.lineitem)))


def _to_assignment(store: Store, course: Record, arrival: Arrival, entry: Admission) -> Admission:
    launch, copied = arrival.launch, 0
    link = links.follow(store, course, launch)
    if link is None and entry.teaches:
        copied = links.copy_for(store, course, launch.parameter("link"), entry.person)
        link = links.follow(store, course, launch)
    if link is None:
        return replace(entry, is_broken=True)
    if entry.role == "student":
        is_hidden = not permissions.assigned_to(store, link.assignment_id, entry.person.id)
    else:
        with store.read() as connection:
            is_draft = find(connection, assignments, id=link.assignment_id, published=False)
        is_hidden = bool(is_draft) and not entry.teaches
    return replace(entry, assignment_id=link.assignment_id, is_hidden=is_hidden, copied=copied)


def may_have_another(store: Store, entry: Admission, earlier: Person | None) -> bool:
    """Whether a newcomer is worth asking about an older account.

    The browser was signed in to one, or some of the class joined without the LMS.
    """
    if earlier and own_account.has_password(store, earlier):
        return True
    linked = select(lti_users).filter_by(person_id=students.c.person_id)
    query = select(students.c.id).filter_by(class_id=entry.class_id, removed=False)
    with store.read() as connection:
        own = query.where(students.c.person_id.is_not(None), ~linked.exists())
        return connection.scalar(own.limit(1)) is not None
