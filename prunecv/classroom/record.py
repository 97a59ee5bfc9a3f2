"""The record of every change that bears on a grade: who made it, when, and why."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, select

from prunecv.store.database import Record, Store, add, find, lock
from prunecv.store.tables import assignments, changes, classes, people, students
from prunecv.study.people import Person

SHOWN = 500

_MOST_TOO_LATE = 50


@dataclass(frozen=True)
class Edit:
    """An instructor's transaction on one class."""

    connection: Connection
    klass: Record
    author: Person
    now: datetime

    def note(self, what: str, reason: str = "", **about: int | None) -> None:
        author = f"{self.author.name} ({self.author.username})"
        add(
            self.connection,
            changes,
            class_id=self.klass.id,
            at=self.now,
            author=author,
            what=what,
            reason=reason,
            **about,
        )

    def assignment(self, assignment_id: int) -> Record:
        """Locked, so that no student opens it while it changes."""
        return lock(self.connection, assignments, assignment_id)


@contextmanager
def editing(store: Store, class_id: int, author: Person) -> Iterator[Edit]:
    """Changes to one class take turns."""
    with store.write() as connection:
        yield Edit(connection, lock(connection, classes, class_id), author, store.now())


def note_too_late(
    store: Store, paper: Record, sitter: Person, position: int, typed: Mapping[int, str]
) -> None:
    """A connection may come back only after a test's end. The instructor can then still decide."""
    with store.write() as connection:
        lock(connection, people, sitter.id)
        class_id = connection.scalar(
            select(assignments.c.class_id).filter_by(id=paper.assignment_id)
        )
        student = find(connection, students, class_id=class_id, person_id=sitter.id)
        if student is None:
            return
        about = {"assignment_id": paper.assignment_id, "student_id": student.id}
        edit = Edit(
            connection,
            connection.execute(select(classes).filter_by(id=class_id)).one(),
            sitter,
            store.now(),
        )
        known = [each.what for each in entries(connection, None, **about)]
        for part, text in list(typed.items())[: max(0, _MOST_TOO_LATE - len(known))]:
            what = f"Problem {position}, part {part}: “{text[:200]}” arrived too late to be marked"
            if what not in known:
                edit.note(what, **about)


def entries(connection: Connection, before: int | None, **about: int) -> list[Record]:
    """The latest first, from before the one with this id."""
    query = (
        select(changes, students.c.name.label("student"), assignments.c.title.label("assignment"))
        .outerjoin_from(changes, students, students.c.id == changes.c.student_id)
        .outerjoin(assignments, assignments.c.id == changes.c.assignment_id)
        .where(*(changes.c[name] == value for name, value in about.items()))
    )
    if before:
        query = query.where(changes.c.id < before)
    return list(connection.execute(query.order_by(changes.c.id.desc()).limit(SHOWN)))
