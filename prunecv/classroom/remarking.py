"""Marking a problem's stored answers again, by today's key."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, select

from prunecv.classroom import homework, problems, roster, times
from prunecv.classroom.record import Edit
from prunecv.exercises.exam import as_exam
from prunecv.exercises.own import OWN
from prunecv.exercises.sets import Problem
from prunecv.reading.errors import InputError
from prunecv.store import tables
from prunecv.store.database import Record
from prunecv.study import attempts, papers
from prunecv.study.attempts import Answer, Stored
from prunecv.study.freezing import Frozen, freeze, pose_again
from prunecv.study.people import digest


@dataclass(frozen=True)
class Change:
    """One attempt with its new key. If `reworded`, the student saw another text than today's."""

    student: Record
    stored: Stored
    frozen: Frozen
    answers: list[Answer]
    reworded: bool

    @property
    def scores(self) -> tuple[float, float]:
        parts = len(self.frozen.exercise.parts)
        return attempts.score_of(self.stored.answers, parts), attempts.score_of(self.answers, parts)

    @property
    def verdicts(self) -> list[tuple[Answer, Answer]]:
        pairs = zip(self.stored.answers, self.answers, strict=True)
        return [
            (old, new)
            for old, new in pairs
            if (old.outcome, old.mistake) != (new.outcome, new.mistake)
        ]


@dataclass(frozen=True)
class Plan:
    """`unmatched` students were asked something else, so today's key cannot mark them."""

    changes: Sequence[Change]
    unmatched: Sequence[Record]

    @property
    def fingerprint(self) -> str:
        """Ties the button to the preview that was on the screen."""
        return digest(
            repr([(each.stored.row.id, each.frozen.parts, each.scores) for each in self.changes])
        )


def _today(stored: Stored, problem: Problem) -> Frozen | None:
    """A family poses the student's own numbers again. A written question has its latest key."""
    row = stored.row
    variant = (
        problem.fixed
        if row.family == OWN.slug == problem.family.slug
        else pose_again(row.family, row.given)
    )
    if variant is None:
        return None
    frozen = freeze(variant, as_exam(variant) if row.five_choices else variant.exercise)
    old, new = (
        [getattr(part, "options", None) for part in each.exercise.parts]
        for each in (stored.frozen, frozen)
    )
    return frozen if old == new else None


def _asked(frozen: Frozen) -> object:
    return frozen.exercise.prompt, [part.asks for part in frozen.exercise.parts]


def plan(connection: Connection, assignment: Record, row: Record) -> Plan:
    by_person = {each.person_id: each for each in roster.everyone(connection, assignment.class_id)}
    again = homework.marked_again if assignment.kind == "homework" else papers.marked_together
    changes, unmatched = [], []
    for stored in attempts.load(connection, tables.attempts.c.problem_id == row.id):
        if (student := by_person.get(stored.row.person_id)) is None:
            continue
        if (today := _today(stored, problems.problem(row))) is None:
            unmatched.append(student)
            continue
        frozen, answers = (
            stored.frozen.with_keys_of(today),
            again(today.exercise.parts, stored.answers),
        )
        if (frozen.parts, frozen.exercise.steps, answers) != (
            stored.row.parts,
            stored.frozen.exercise.steps,
            stored.answers,
        ):
            changes.append(
                Change(student, stored, frozen, answers, _asked(today) != _asked(stored.frozen))
            )
    return Plan(changes, unmatched)


def apply(edit: Edit, row: Record, changes: Sequence[Change], reason: str) -> None:
    connection, about = edit.connection, {"assignment_id": row.assignment_id}
    connection.execute(
        select(tables.papers.c.id).filter_by(**about).with_for_update(key_share=True)
    )
    for each in changes:
        attempt_id, frozen = each.stored.row.id, each.frozen
        if attempts.answers_to(connection, attempt_id) != each.stored.answers:
            raise InputError("New answers have just come in. Look at the changes again.")
        texts = {"given": frozen.given, "parts": frozen.parts, "shown": frozen.shown}
        connection.execute(tables.exercises.update().filter_by(attempt_id=attempt_id), texts)
        attempts.save_scored(
            connection, each.stored.answers, each.answers, len(frozen.exercise.parts)
        )
        before, after = (times.points(score * row.points) for score in each.scores)
        if before != after:
            edit.note(
                f"Problem {row.position}: re-marked, from {before} to {after}",
                reason,
                student_id=each.student.id,
                **about,
            )
    edit.note(f"Problem {row.position}: re-marked for {len(changes)} of the class", reason, **about)
