"""A person's private work as a whole: downloading it, deleting it, and moving it to an account."""

import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, select

from prunecv.render.markdown import markdown
from prunecv.store import tables
from prunecv.store.database import Store, change, find, lock, put
from prunecv.study import attempts
from prunecv.study.people import VISITOR_LIFETIME, Person, count_visitor_bytes

_BATCH = 200


def _described(stored: attempts.Stored, is_marked: bool) -> dict[str, Any]:
    row, exercise = stored.row, stored.frozen.exercise
    shown = [
        "part",
        "typed",
        "at",
        "hints",
        *(("outcome", "mistake", "after_solution") * is_marked),
    ]
    return {
        "family": row.family,
        "kind": "class work" if row.problem_id else "mock exam" if row.paper_id else "practice",
        **({"seed": row.seed, "given": json.loads(row.given)} if is_marked else {}),
        "prompt": markdown(exercise.prompt),
        "asks": [part.asks for part in exercise.parts],
        "hints": row.hints,
        "solution_seen": row.solution_seen,
        "answers": [{name: getattr(answer, name) for name in shown} for answer in stored.answers],
    }


def download(store: Store, person: Person) -> Iterator[str]:
    """JSON, in pieces. Class work and an exam under way come without marks, seeds or numbers."""
    about = {name: getattr(person, name) for name in ("name", "username", "time_zone", "exam_date")}
    own = tables.attempts.c
    with store.read() as connection:
        cards = connection.execute(select(tables.cards).filter_by(person_id=person.id))
        review = {row.family: json.loads(row.card) for row in cards}
        ids = connection.scalars(
            select(own.id).filter_by(person_id=person.id).order_by(own.id)
        ).all()
    yield _json({"format": 1, **about, "review": review})[:-1] + ', "attempts": ['
    for start in range(0, len(ids), _BATCH):
        with store.read() as connection:
            batch = attempts.load(connection, own.id.in_(ids[start : start + _BATCH]))
        for at, stored in enumerate(batch):
            yield (",\n" if start or at else "\n") + _json(
                _described(stored, bool(stored.row.numbers))
            )
    yield "\n]}\n"


def _json(value: object) -> str:
    return json.dumps(value, default=lambda moment: moment.isoformat(), ensure_ascii=False)


def _remove_visitors(connection: Connection, which: ColumnElement[bool]) -> None:
    count_visitor_bytes(connection, 0)
    removal = tables.people.delete().where(which).filter_by(role="visitor")
    count_visitor_bytes(
        connection, -sum(connection.scalars(removal.returning(tables.people.c.stored)))
    )


def delete(store: Store, person: Person) -> None:
    """A visitor goes altogether. An account stays, with its class work."""
    with store.write() as connection:
        if person.is_visitor:
            _remove_visitors(connection, tables.people.c.id == person.id)
            return
        change(connection, tables.people, person.id, stored=0, exam_date=None)
        connection.execute(tables.papers.delete().filter_by(person_id=person.id, kind="mock"))
        connection.execute(tables.attempts.delete().filter_by(person_id=person.id, paper_id=None))
        connection.execute(tables.cards.delete().filter_by(person_id=person.id))


def adopt(store: Store, visitor: Person, account: Person) -> None:
    """Where both have a family's card, the one reviewed later is kept."""
    with store.write() as connection:
        count_visitor_bytes(connection, 0)
        old, new = (lock(connection, tables.people, each.id) for each in (visitor, account))
        for table in (tables.papers, tables.attempts):
            connection.execute(table.update().filter_by(person_id=old.id).values(person_id=new.id))
        for card in connection.execute(select(tables.cards).filter_by(person_id=old.id)).all():
            rival = find(connection, tables.cards, person_id=new.id, family=card.family)
            if rival is None or rival.reviewed_at < card.reviewed_at:
                put(connection, tables.cards, **{**card._asdict(), "person_id": new.id})
        kept = {"stored": old.stored + new.stored, "exam_date": new.exam_date or old.exam_date}
        change(connection, tables.people, new.id, **kept)
        _remove_visitors(connection, tables.people.c.id == old.id)


def forget_absent_visitors(connection: Connection, now: datetime) -> None:
    """Their cookies have expired, so nobody can reach their work."""
    _remove_visitors(connection, tables.people.c.seen_at < now - VISITOR_LIFETIME)
