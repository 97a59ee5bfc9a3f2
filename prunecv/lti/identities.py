"""A platform's people, who are known by issuer and subject alone, and their accounts here."""

import secrets

from sqlalchemy import Connection, Table, exc, select

from prunecv.classroom import accounts, passwords, windows
from prunecv.classroom.accounts import NewAccount
from prunecv.classroom.passwords import Browser
from prunecv.lti.launching import Arrival
from prunecv.parsing.errors import InputError
from prunecv.store import tables
from prunecv.store.account_tables import recovery_codes
from prunecv.store.database import Record, Store, change, find, lock
from prunecv.store.lti_tables import lti_platforms, lti_users
from prunecv.store.tables import assignments, papers, people, students, teachers
from prunecv.store.term_tables import assistants
from prunecv.study import personal, private_rows
from prunecv.study.people import Person, count_visitor_bytes

_BOTH_WORKED = (
    "Both accounts have a part in the same class, and one would be lost. Nothing was changed. "
    "Ask your instructor."
)
# Private work is merged by `move_work`, and the ways into an account end with it.
_NOT_HANDED_OVER = {*(kind.table for kind in private_rows.KINDS), *private_rows.DERIVED}
_NOT_HANDED_OVER |= {tables.sign_ins, tables.links, recovery_codes}


def _known(connection: Connection, arrival: Arrival) -> Person | None:
    names = {"issuer": arrival.platform.issuer, "subject": arrival.launch.subject}
    query = select(*people.c["id", "role", "name", "username", "time_zone"]).join(lti_users)
    row = connection.execute(query.filter_by(**names)).first()
    return Person(*row) if row else None


def account_for(store: Store, arrival: Arrival) -> tuple[Person, bool]:
    """The account of whoever has arrived, and whether it is new. A new one has no password."""
    with store.read() as connection:
        if person := _known(connection, arrival):
            return person, False
    launch = arrival.launch
    details = NewAccount.model_construct(
        name=launch.shown_name,
        username=f"lms-{secrets.token_hex(5)}",
        zone=launch.parameter("time_zone"),
    )
    role = "instructor" if launch.role == "instructor" else "student"
    with store.write() as connection:
        lock(connection, lti_platforms, arrival.platform.id)
        if person := _known(connection, arrival):
            return person, False
        person = accounts.create(connection, details, "", role, store.now())
        names = {"issuer": arrival.platform.issuer, "subject": launch.subject}
        connection.execute(lti_users.insert(), {**names, "person_id": person.id})
    return person, True


def is_known(store: Store, person_id: int) -> bool:
    """Whether an LMS opens this account."""
    with store.read() as connection:
        return find(connection, lti_users, person_id=person_id) is not None


def sign_in(store: Store, person: Person) -> str:
    with store.write() as connection:
        return accounts.admit(connection, person.id, store.now())


def link(store: Store, made: Person, username: str, password: str, browser: Browser) -> str:
    """Moves all that an LMS's account holds into the one that this password opens.

    Gives the token of a sign-in to that one, which launches will open from now on.
    """
    opened = passwords.check(store, username, password, browser)[0]
    try:
        with store.write() as connection:
            count_visitor_bytes(connection, 0)
            rows = {it: lock(connection, people, it) for it in sorted((made.id, opened.id))}
            old, kept = rows[made.id], rows[opened.id]
            _check_linkable(connection, old, kept)
            _settle_classes(connection, old.id, kept.id)
            personal.move_work(connection, old.id, kept.id)
            _hand_over(connection, people, old.id, kept.id)
            for line in connection.execute(select(students).filter_by(person_id=kept.id)).all():
                windows.refresh_class(connection, line.class_id, store.now(), line.id)
            if old.role == "instructor":
                change(connection, people, kept.id, role="instructor")
            connection.execute(tables.links.delete().filter_by(person_id=kept.id))
            personal.remove_people(connection, people.c.id == old.id)
            return accounts.admit(connection, kept.id, store.now())
    except exc.IntegrityError:
        raise InputError(_BOTH_WORKED) from None


def _check_linkable(connection: Connection, old: Record, kept: Record) -> None:
    if old.password:
        raise InputError("Your LMS already opens an account that has a password.")
    if len(accounts.parts_of(connection, kept.id)) > 1:
        raise InputError("That account has two passwords. Sign in to it and join its parts first.")
    issuers = select(lti_users.c.issuer).filter_by(person_id=old.id)
    rivals = select(lti_users).filter_by(person_id=kept.id).where(lti_users.c.issuer.in_(issuers))
    if connection.execute(rivals).first():
        raise InputError("That account is linked to somebody else in your LMS.")


def _classes(connection: Connection, person_id: int, *of: Table) -> set[int]:
    queries = (select(table.c.class_id).filter_by(person_id=person_id) for table in of)
    return {class_id for query in queries for class_id in connection.scalars(query)}


def _settle_classes(connection: Connection, old: int, kept: int) -> None:
    """Where both accounts are in a class, leaves one place in it: the older account's."""
    for staff, student in ((old, kept), (kept, old)):
        taken = _classes(connection, student, students)
        if taken & _classes(connection, staff, teachers, assistants):
            raise InputError(_BOTH_WORKED)
    for table, person_id, held in (
        (teachers, old, _classes(connection, kept, teachers)),
        (assistants, old, _classes(connection, kept, teachers, assistants)),
        (assistants, kept, _classes(connection, old, teachers)),
    ):
        doubled = table.delete().filter_by(person_id=person_id).where(table.c.class_id.in_(held))
        connection.execute(doubled)
    for line in connection.execute(select(students).filter_by(person_id=old)).all():
        if own := find(connection, students, class_id=line.class_id, person_id=kept):
            _drop_empty_papers(connection, old, line.class_id)
            _hand_over(connection, students, line.id, own.id)
            connection.execute(students.delete().filter_by(id=line.id))
            given = {
                "section": own.section or line.section,
                "time_percent": max(own.time_percent, line.time_percent),
                "removed": own.removed and line.removed,
            }
            change(connection, students, own.id, admitted=True, **given)


def _drop_empty_papers(connection: Connection, person_id: int, class_id: int) -> None:
    """Homework that was only looked at need not stand in the way. A test is never dropped."""
    attempts = tables.attempts.c
    of_class = select(assignments.c.id).filter_by(class_id=class_id)
    touched = select(attempts.id).where(
        attempts.paper_id == papers.c.id,
        attempts.solution_seen
        | (attempts.hints > 0)
        | select(tables.answers).filter_by(attempt_id=attempts.id).exists(),
    )
    own = papers.delete().filter_by(person_id=person_id, kind="homework")
    connection.execute(own.where(papers.c.assignment_id.in_(of_class), ~touched.exists()))


def _hand_over(connection: Connection, parent: Table, old: int, kept: int) -> None:
    """Makes every row that names one account or roster line name another. A clash is an error."""
    for table in tables.metadata.sorted_tables:
        for key in table.foreign_keys:
            if key.references(parent) and table not in _NOT_HANDED_OVER:
                moving = table.update().where(key.parent == old)
                connection.execute(moving.values({key.parent: kept}))
