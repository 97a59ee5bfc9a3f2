"""Who may use the routes of accounts and classes. Each rule leaves what it loaded in `g`.

What belongs to another class is refused just like what never was.
"""

from flask import abort, g

from prunecv.classroom import seats
from prunecv.store import tables
from prunecv.store.database import find
from prunecv.web import who
from prunecv.web.access import ask_to_sign_in


def signed_in(**_: object) -> None:
    g.me = who.account() or ask_to_sign_in()


def instructor(**_: object) -> None:
    signed_in()
    if g.me.role != "instructor":
        abort(403)


def member(class_id: int, **_: object) -> None:
    signed_in()
    own = {"class_id": class_id, "person_id": g.me.id}
    with who.store().read() as connection:
        g.teaches = find(connection, tables.teachers, **own) is not None
        if not (g.teaches or find(connection, tables.students, **own, removed=False)):
            abort(404)
        g.klass = find(connection, tables.classes, id=class_id)


def teacher(
    class_id: int, assignment_id: int = 0, problem_id: int = 0, student_id: int = 0, **_: object
) -> None:
    member(class_id)
    if not g.teaches:
        abort(403)
    with who.store().read() as connection:
        if assignment_id:
            g.assignment = find(
                connection, tables.assignments, id=assignment_id, class_id=class_id
            ) or abort(404)
        if problem_id:
            g.problem = find(
                connection, tables.problems, id=problem_id, assignment_id=assignment_id
            ) or abort(404)
        if student_id:
            g.student = find(
                connection, tables.students, id=student_id, class_id=class_id
            ) or abort(404)


def seated(assignment_id: int, **_: object) -> None:
    """A student to whom it is assigned, or one of its instructors viewing it as a student."""
    signed_in()
    with who.store().read() as connection:
        g.seat = seats.find(connection, assignment_id, g.me.id, who.store().now()) or abort(404)
