"""Saving private practice. The same numbers in the same form are one attempt, however reached."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from sqlalchemy import Connection, select

from prunecv.exercises.family import Variant
from prunecv.exercises.marking import Verdict
from prunecv.exercises.model import Exercise
from prunecv.store import tables
from prunecv.store.database import Record, Store, change, lock
from prunecv.study import attempts, review, room
from prunecv.study.attempts import Answer
from prunecv.study.freezing import freeze, given_json, parts_json
from prunecv.study.mastery import mastery_of
from prunecv.study.people import Newcomer, Person, digest, enrol


@dataclass(frozen=True)
class Posed:
    """A variant, and the form in which it is on the page."""

    variant: Variant
    exercise: Exercise

    @cached_property
    def numbers(self) -> str:
        return digest(self.variant.family.slug + given_json(self.variant))[:20]

    @cached_property
    def wording(self) -> str:
        return digest(parts_json(self.exercise))[:20]


@dataclass(frozen=True)
class Work:
    """What one press adds. `checked` has the typed text and verdict of parts, counted from 1."""

    checked: Mapping[int, tuple[str, Verdict]] = field(default_factory=dict)
    hints: int = 0
    solution: bool = False


def _earlier(connection: Connection, person: Person, posed: Posed) -> tuple[Record | None, bool]:
    """This attempt, and whether the solution to these numbers has been seen in any form."""
    query = select(tables.attempts).filter_by(person_id=person.id, numbers=posed.numbers)
    rows = connection.execute(query).all()
    own = next((row for row in rows if row.wording == posed.wording), None)
    return own, any(row.solution_seen for row in rows)


def so_far(store: Store, person: Person, posed: Posed) -> tuple[Record, list[Answer]] | None:
    with store.read() as connection:
        row, _ = _earlier(connection, person, posed)
        return row and (row, attempts.answers_to(connection, row.id))


def record(
    store: Store, who: Person | Newcomer, posed: Posed, work: Work, visitor_bytes: int
) -> None:
    """An answer equal in value to the part's last one is not recorded again."""
    frozen, now = freeze(posed.variant, posed.exercise), store.now()
    with store.write() as connection:
        person = enrol(connection, who, now)
        lock(connection, tables.people, person.id)
        row, seen = _earlier(connection, person, posed)
        attempt_id = (
            row.id
            if row
            else attempts.start(
                connection,
                frozen,
                person_id=person.id,
                seed=posed.variant.seed,
                five_choices=posed.exercise is not posed.variant.exercise,
                numbers=posed.numbers,
                wording=posed.wording,
                listed_at=now,
            )
        )
        before = attempts.answers_to(connection, attempt_id)
        hints, seen = max(work.hints, row.hints if row else 0), seen or work.solution
        after = list(before)
        for part, (typed, verdict) in work.checked.items():
            earlier = [answer for answer in before if answer.part == part]
            if not earlier or earlier[-1].verdict.value != verdict.value:
                given = (attempt_id, part, len(earlier) + 1, typed[: attempts.MAX_TYPED], now)
                after.append(
                    Answer(*given, hints=hints, after_solution=seen, **attempts.marks(verdict))
                )
        size = sum(room.ROW_BYTES + len(each.typed) for each in after[len(before) :])
        room.take(connection, person, size + (0 if row else room.size_of(frozen)), visitor_bytes)
        attempts.save(connection, before, after)
        mastery = mastery_of(after, len(posed.exercise.parts))
        change(
            connection,
            tables.attempts,
            attempt_id,
            hints=hints,
            solution_seen=work.solution or bool(row and row.solution_seen),
            mastery=mastery,
        )
        # Asking for the solution without an answer leaves mastery alone, but is a lapse.
        changed = (
            row is None or mastery != row.mastery or (seen and not row.solution_seen and not after)
        )
        if changed and (mastery is not None or seen):
            review.grade(connection, person.id, frozen.family, attempt_id, mastery or 0.0, now)


def reveal(store: Store, attempt: attempts.Stored) -> None:
    with store.write() as connection:
        change(connection, tables.attempts, attempt.row.id, solution_seen=True)
