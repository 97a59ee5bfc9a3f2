"""A person's private work as a whole: what it amounts to, deleting it, and moving it."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, func, select

from prunecv.store import tables
from prunecv.store.database import Record, Store, change, lock, put
from prunecv.store.scrubbing import note_erasure, scrub
from prunecv.study import private_rows, quota
from prunecv.study.people import VISITOR_BYTES, VISITOR_LIFETIME, Person, count_visitor_bytes

_attempts = tables.attempts.c


def remove_people(connection: Connection, which: ColumnElement[bool]) -> bool:
    """Deletes these people, frees the room that they took, and says whether there were any."""
    count_visitor_bytes(connection, 0)
    removal = tables.people.delete().where(which)
    sizes = connection.scalars(removal.returning(tables.people.c.stored)).all()
    count_visitor_bytes(connection, -sum(sizes))
    return bool(sizes)


def delete(store: Store, person: Person) -> None:
    """Deletes a person's private work.

    A visitor goes altogether. An account stays, with its class work.
    """
    with store.write() as connection:
        if person.is_visitor:
            remove_people(connection, tables.people.c.id == person.id)
        else:
            _empty(connection, person.id)
        note_erasure(connection)
    scrub(store)


def _empty(connection: Connection, person_id: int) -> None:
    count_visitor_bytes(connection, 0)
    stored = lock(connection, tables.people, person_id).stored
    left, own = min(stored, quota.ACCOUNT_BYTES), {"person_id": person_id}
    count_visitor_bytes(connection, left - stored)
    change(connection, tables.people, person_id, stored=left, exam_date=None)
    connection.execute(tables.papers.delete().filter_by(**own, kind="mock"))
    connection.execute(tables.attempts.delete().filter_by(**own, paper_id=None))
    for kind in private_rows.KINDS:
        connection.execute(kind.table.delete().filter_by(**own))
    private_rows.drop_derived(connection, person_id)


def has_any(connection: Connection, person: Record) -> bool:
    """Whether the person, a row of `people`, has any private work."""
    own = {"person_id": person.id}
    queries = (
        select(tables.attempts).filter_by(**own, problem_id=None),
        *(select(kind.table).filter_by(**own) for kind in private_rows.KINDS),
    )
    return bool(person.exam_date) or any(connection.scalar(select(it.exists())) for it in queries)


@dataclass(frozen=True)
class Extent:
    """How many attempts a person's history has, and when the latest was made."""

    attempts: int
    latest: datetime | None


def extent(store: Store, person: Person) -> Extent:
    query = select(func.count(_attempts.listed_at), func.max(_attempts.listed_at))
    with store.read() as connection:
        return Extent(*connection.execute(query.where(_attempts.person_id == person.id)).one())


def count_once(connection: Connection, person_id: int, numbers: Collection[str]) -> None:
    """Where two histories that have become one share these numbers, only the first try counts."""
    for each in numbers:
        same = select(tables.attempts).filter_by(person_id=person_id, numbers=each)
        rows = connection.execute(same.order_by(_attempts.listed_at, _attempts.id)).all()
        seen = [row for row in rows if row.solution_seen or row.mastery is not None]
        for row in seen[1:]:
            if row.paper_id is None:
                # Without its wording, the exercise's page goes back to the first attempt.
                change(connection, tables.attempts, row.id, mastery=None, score=None, wording=None)
                later = tables.answers.update().filter_by(attempt_id=row.id)
                connection.execute(later.values(after_solution=True))


def move_work(connection: Connection, from_id: int, to_id: int) -> None:
    """Gives one person's work to another, with the room that it takes."""
    old, new = (lock(connection, tables.people, each) for each in (from_id, to_id))
    theirs, ours = (
        select(_attempts.numbers).where(_attempts.person_id == each, _attempts.numbers.is_not(None))
        for each in (old.id, new.id)
    )
    shared = connection.scalars(theirs.intersect(ours)).all()
    private_rows.drop_derived(connection, new.id)
    # Where there was no work to merge with, today's list still holds.
    derived = () if has_any(connection, new) else private_rows.DERIVED
    for table in (tables.papers, tables.attempts, *derived):
        connection.execute(table.update().filter_by(person_id=old.id).values(person_id=new.id))
    count_once(connection, new.id, shared)
    for kind in private_rows.KINDS:
        for row in kind.rows(connection, old.id):
            kind.merge(connection, new.id, row)
    kept = {"stored": old.stored + new.stored, "exam_date": new.exam_date or old.exam_date}
    change(connection, tables.people, new.id, **kept)
    change(connection, tables.people, old.id, stored=0)


def take_over(connection: Connection, visitor: Person, account: Person) -> None:
    """The visitor's work becomes the account's, and the visitor is no more."""
    count_visitor_bytes(connection, 0)
    move_work(connection, visitor.id, account.id)
    remove_people(connection, tables.people.c.id == visitor.id)


def adopt(store: Store, visitor: Person, account: Person) -> None:
    with store.write() as connection:
        take_over(connection, visitor, account)


def forget_absent_visitors(connection: Connection, now: datetime) -> None:
    """Deletes visitors whose cookies have expired, since nobody can reach their work.

    Then it adds up the room that is taken, which an older version counted for visitors alone.
    """
    people = tables.people.c
    if remove_people(
        connection, (people.role == "visitor") & (people.seen_at < now - VISITOR_LIFETIME)
    ):
        note_erasure(connection)
    taken = connection.scalar(select(func.sum(people.stored)))
    put(connection, tables.tallies, name=VISITOR_BYTES, value=int(taken or 0))
