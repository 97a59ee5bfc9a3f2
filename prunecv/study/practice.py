"""Saving private practice. The same numbers count once, in whichever form is answered first."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from sqlalchemy import Connection, select

from prunecv.questions.family import Variant
from prunecv.questions.model import Exercise
from prunecv.store import tables
from prunecv.store.database import Store, change, lock
from prunecv.study import flashcards, quota, review
from prunecv.study.people import Newcomer, Person, digest, enrol
from prunecv.study.practice_state import first_answers, practice_state
from prunecv.work import attempts
from prunecv.work.attempts import Attempt
from prunecv.work.freezing import freeze, wording_json
from prunecv.work.submitting import Responses, Submitted, submit
from prunecv.work.terms import PRACTICE


@dataclass(frozen=True)
class ShownVariant:
    """A variant, and the form in which it is on the page."""

    variant: Variant
    exercise: Exercise

    @cached_property
    def numbers(self) -> str:
        return digest(self.variant.family.slug + self.variant.numbers)[:20]

    @cached_property
    def wording(self) -> str:
        return digest(wording_json(self.exercise))[:20]


@dataclass(frozen=True)
class Saved:
    """A press that has just been stored, with the attempt `before` and `after` it."""

    person: Person
    shown: ShownVariant
    before: Attempt
    after: Attempt
    at: datetime


# What a lesson, a set or a tally keeps of a press, in the press's own transaction. It gives the
# bytes that it has added.
Note = Callable[[Connection, Saved], int]


def _so_far(connection: Connection, person: Person, shown: ShownVariant) -> Attempt:
    """The person's attempt at these numbers, in this form.

    Another form of the same numbers shares its hints, and exposes them once it is marked.
    """
    columns = tables.attempts.c
    is_answered = select(tables.answers).where(tables.answers.c.attempt_id == columns.id).exists()
    query = select(tables.attempts, is_answered.label("is_answered"))
    rows = connection.execute(
        query.where(columns.person_id == person.id, columns.numbers == shown.numbers)
    ).all()
    own = next((row for row in rows if row.wording == shown.wording), None)
    return Attempt(
        shown.exercise.parts,
        tuple(attempts.answers_to(connection, own.id)) if own else (),
        hints=max((row.hints for row in rows), default=0),
        solution_seen=bool(own and own.solution_seen),
        exposed=any(row.solution_seen or row.is_answered for row in rows if row is not own),
        id=own.id if own else 0,
    )


def as_left(store: Store, person: Person, shown: ShownVariant) -> Attempt:
    """The person's attempt at these numbers, which is empty if they have made none."""
    with store.read() as connection:
        return _so_far(connection, person, shown)


def answer(
    store: Store,
    who: Person | Newcomer,
    shown: ShownVariant,
    responses: Responses,
    visitor_bytes: int,
    note: Note | None = None,
) -> Submitted:
    """Submits to the person's attempt at these numbers, and stores what comes of it."""
    family = shown.variant.family.slug
    with store.write() as connection:
        person = enrol(connection, who, responses.at)
        lock(connection, tables.people, person.id)
        before, size = _so_far(connection, person, shown), 0
        if not before.id:
            frozen = freeze(shown.variant, shown.exercise)
            new_id = attempts.start(
                connection,
                frozen,
                person_id=person.id,
                seed=shown.variant.seed,
                five_choices=shown.exercise is not shown.variant.exercise,
                numbers=shown.numbers,
                wording=shown.wording,
                hints=before.hints,
                listed_at=responses.at,
            )
            before, size = replace(before, id=new_id), quota.size_of(frozen)
        submitted = submit(before, responses, PRACTICE)
        after = submitted.attempt
        size += sum(quota.ROW_BYTES + len(it.typed) for it in {*after.answers} - {*before.answers})
        attempts.save(connection, before, after, PRACTICE.counts)
        saved = Saved(person, shown, before, after, responses.at)
        size += _note_miss(connection, saved) + (note(connection, saved) if note else 0)
        quota.take(connection, person, size, visitor_bytes)
        old, mastery = (attempts.score(each, PRACTICE.counts) for each in (before, after))
        if mastery != old:
            change(connection, tables.attempts, after.id, mastery=mastery)
        if mastery != old or _gave_up(before, after):
            review.grade(connection, person.id, family, after.id, mastery or 0.0, responses.at)
    return submitted


def _note_miss(connection: Connection, saved: Saved) -> int:
    """Numbers that were met in another form have had their say already."""
    is_new = practice_state(saved.after) == "missed" and practice_state(saved.before) != "missed"
    if saved.after.exposed or not is_new:
        return 0
    variant = saved.shown.variant
    chosen = next((each.typed for each in first_answers(saved.after)), None)
    miss = flashcards.Miss(variant.family.slug, variant.seed, variant.numbers, chosen)
    return flashcards.note_miss(connection, saved.person, miss, saved.at)


def _gave_up(before: Attempt, after: Attempt) -> bool:
    """Whether they have just given up.

    Asking for the solution without an answer leaves mastery alone, but is a lapse.
    """
    return after.solution_seen and not (before.solution_seen or before.exposed or before.answers)


def reveal(store: Store, attempt: attempts.Stored) -> None:
    with store.write() as connection:
        change(connection, tables.attempts, attempt.row.id, solution_seen=True)
