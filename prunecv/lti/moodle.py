"""Telling Moodle's teachers from its non-editing teachers, which no launch does.

Both launch as Instructor. Only those who can edit the course are Instructor in its roster, or can
ask for a deep link. So a non-editing teacher is whoever the roster calls a Learner.
"""

from dataclasses import dataclass, replace

from sqlalchemy import select

from prunecv.lti import rosters
from prunecv.lti.launching import Arrival
from prunecv.store.database import Record, Store
from prunecv.store.lti_tables import lti_users
from prunecv.store.tables import teachers


@dataclass(frozen=True)
class Vetted:
    """An arrival with the role that counts. For Moodle's staff, `enrolled` is the roster's word.

    It `is_unproven` for one who is an assistant only because nothing shows that they can edit.
    """

    arrival: Arrival
    enrolled: bool | None = None
    is_unproven: bool = False


def _teaches(store: Store, arrival: Arrival, course: Record) -> bool:
    names = {"issuer": arrival.platform.issuer, "subject": arrival.launch.subject}
    account = select(lti_users.c.person_id).filter_by(**names)
    own = select(teachers).filter_by(class_id=course.class_id)
    with store.read() as connection:
        return bool(connection.execute(own.where(teachers.c.person_id.in_(account))).first())


def vetted(store: Store, arrival: Arrival, course: Record | None) -> Vetted:
    """Asks the roster about Moodle's staff. Any other arrival is taken at its word."""
    launch = arrival.launch
    if launch.product.family != "moodle":
        return Vetted(arrival)
    teaches = course is not None and _teaches(store, arrival, course)
    if launch.role != "instructor" and not teaches:
        return Vetted(arrival)
    from prunecv.lti.delivering import roster_for

    everyone = roster_for(store, arrival)
    listed = rosters.active(everyone or ()).get(launch.subject)
    is_proven = listed.role == "instructor" if listed else launch.is_picking or teaches
    # A teacher who has switched role to Student launches as a Learner, and is still a teacher.
    if launch.role != "instructor" and not (listed and is_proven):
        return Vetted(arrival)
    staff = replace(arrival, launch=launch.as_staff("instructor" if is_proven else "assistant"))
    return Vetted(staff, bool(listed) or everyone is None, not (listed or is_proven))
