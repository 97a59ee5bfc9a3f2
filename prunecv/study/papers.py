"""Sitting a paper: its questions, its clock, and answers that may be changed until the end.

Mock exams and timed tests both work this way. Homework shares the paper and its questions.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, bindparam, select

from prunecv.exercises.exam import as_exam
from prunecv.exercises.family import Variant
from prunecv.exercises.marking import mark
from prunecv.exercises.model import Part
from prunecv.reading.errors import InputError
from prunecv.store import tables
from prunecv.store.database import Record, Store, change, lock
from prunecv.store.prebuilt import Prebuilt
from prunecv.study import attempts
from prunecv.study.attempts import Answer
from prunecv.study.freezing import Frozen, freeze, thaw_parts
from prunecv.study.people import TOKEN_HOLDER

# An answer sent as the clock reaches zero may take this long to arrive.
GRACE = timedelta(seconds=5)


class MissingError(LookupError):
    """The person has no such paper, or it has no such question."""


class ClosedError(InputError):
    """The paper takes no more answers."""


@dataclass(frozen=True)
class Question:
    frozen: Frozen
    seed: int | None
    five_choices: bool
    problem_id: int | None = None


def question(variant: Variant, five_choices: bool, problem_id: int | None = None) -> Question:
    exercise = as_exam(variant) if five_choices else variant.exercise
    return Question(freeze(variant, exercise), variant.seed, five_choices, problem_id)


def add_questions(
    connection: Connection, paper: Record, questions: Iterable[Question], first: int = 1
) -> None:
    for position, each in enumerate(questions, start=first):
        attempts.start(
            connection,
            each.frozen,
            person_id=paper.person_id,
            paper_id=paper.id,
            position=position,
            problem_id=each.problem_id,
            seed=each.seed,
            five_choices=each.five_choices,
        )


def is_over(paper: Record, now: datetime) -> bool:
    return bool(paper.finished_at or (paper.ends_at and now > paper.ends_at + GRACE))


def seconds_left(paper: Record, now: datetime) -> float:
    return max(0.0, float((paper.ends_at - now).total_seconds()))


def percent_at(due: datetime | None, late_percent: int, moment: datetime) -> int:
    return late_percent if due is not None and moment > due + GRACE else 100


def stamp_of(moment: datetime) -> int:
    return int(moment.timestamp() * 1000)


_papers, _attempts = tables.papers, tables.attempts
_QUESTION = (
    select(
        *tables.papers.c[
            "kind", "ends_at", "finished_at", "late_after", "late_percent", "tries", "hints"
        ],
        _attempts.c.id.label("attempt_id"),
        _attempts.c.hints.label("hints_used"),
        *_attempts.c["family", "flagged", "solution_seen"],
        *tables.exercises.c["given", "parts"],
    )
    .join_from(tables.papers, _attempts)
    .join(tables.exercises)
    .where(_attempts.c.position == bindparam("position"))
    # Whatever was locked is read again after a wait, so a re-marking is never missed.
    .with_for_update(key_share=True)
)
_THE_PAPER = _papers.c.id == bindparam("paper")
_THE_HOMEWORK = (_papers.c.assignment_id == bindparam("homework")) & (_papers.c.kind == "homework")
_QUESTIONS = {
    frozenset({"position", *names}): Prebuilt(_QUESTION.where(paper, _papers.c.person_id == owner))
    for names, paper, owner in (
        (("paper", "person"), _THE_PAPER, bindparam("person")),
        (("paper", "token"), _THE_PAPER, TOKEN_HOLDER),
        (("homework", "token"), _THE_HOMEWORK, TOKEN_HOLDER),
    )
}


def open_question(
    connection: Connection, now: datetime, **where: int | str
) -> tuple[Record, tuple[Part, ...], list[Answer]]:
    """Locks the question at a `position` of a `paper`, if it still takes answers.

    The paper must be a `person`'s, or that of whoever is signed in with the digest `token`.
    Their paper can also be named by its `homework`. The row has the paper's terms too.
    """
    rows = _QUESTIONS[frozenset(where)].run(connection, now=now, **where)
    if not rows:
        raise MissingError
    (row,) = rows
    if is_over(row, now):
        raise ClosedError("It has been handed in." if row.finished_at else "The time is up.")
    parts = thaw_parts(row.family, row.given, row.parts)
    return row, parts, attempts.answers_to(connection, row.attempt_id)


@dataclass(frozen=True)
class Saved:
    answers: list[Answer]
    flagged: bool
    seconds_left: float


def save(
    store: Store,
    typed: Mapping[int, tuple[str, int | None]],
    flagged: bool | None,
    **where: int | str,
) -> Saved:
    """`typed` gives each changed part its text, and when it was typed if that is known.

    A text typed before the stored one is ignored, as when another tab's retry arrives late.
    """
    now = store.now()  # The time of arrival: waiting for the database is not the sitter's fault.
    with store.write() as connection:
        row, parts, before = open_question(connection, now, **where)
        if row.kind == "homework":
            raise MissingError
        current = {answer.part: answer for answer in before}
        for part, (text, stamp) in typed.items():
            old, text = current.get(part), text[: attempts.MAX_TYPED].replace("\0", "\ufffd")
            stamp = min(stamp or stamp_of(now), stamp_of(now + GRACE))
            if not 1 <= part <= len(parts) or (old and stamp < old.stamp) or not (old or text):
                continue
            if old and old.typed == text:
                current[part] = replace(old, stamp=stamp)
            else:
                current[part] = Answer(
                    row.attempt_id,
                    part,
                    1,
                    text,
                    now,
                    stamp,
                    after_solution=row.solution_seen,
                    percent=percent_at(row.late_after, row.late_percent, now),
                )
        after = marked_together(parts, current.values())
        attempts.save_scored(connection, before, after, len(parts))
        if flagged is not None and flagged != row.flagged:
            change(connection, _attempts, row.attempt_id, flagged=flagged)
    return Saved(after, row.flagged if flagged is None else flagged, seconds_left(row, now))


def marked_together(parts: tuple[Part, ...], answers: Iterable[Answer]) -> list[Answer]:
    """Changing one part can change what carries forward to the next, so all are marked."""
    ordered = sorted(answers, key=lambda answer: answer.part)
    verdicts = mark(parts, attempts.latest_texts(ordered, len(parts)))
    return [replace(each, **attempts.marks(verdicts[each.part - 1])) for each in ordered]


def _stop_watch(connection: Connection, paper: Record, now: datetime) -> None:
    """Gives the time since the last move to the question that was on the screen."""
    if paper.viewing:
        spent = max(0.0, (min(now, paper.ends_at) - paper.viewed_at).total_seconds())
        shown = _attempts.update().filter_by(paper_id=paper.id, position=paper.viewing)
        connection.execute(shown.values(seconds=_attempts.c.seconds + spent))


def turn_to(store: Store, paper_id: int, position: int | None) -> None:
    with store.write() as connection:
        paper, now = lock(connection, tables.papers, paper_id), store.now()
        if not is_over(paper, now):
            _stop_watch(connection, paper, now)
            change(connection, tables.papers, paper_id, viewing=position, viewed_at=now)


def hand_in(connection: Connection, paper_id: int, now: datetime) -> bool:
    """Whether this is what ended the paper."""
    paper = lock(connection, tables.papers, paper_id)
    if paper.finished_at:
        return False
    _stop_watch(connection, paper, now)
    change(connection, tables.papers, paper_id, finished_at=min(now, paper.ends_at), viewing=None)
    return True


def outline(connection: Connection, paper_id: int) -> list[Any]:
    """For the navigator: each question's position and flag, and whether it has an answer."""
    columns = (
        *_attempts.c["position", "flagged"],
        _attempts.c.score.is_not(None).label("answered"),
    )
    query = select(*columns).filter_by(paper_id=paper_id).order_by(_attempts.c.position)
    return list(connection.execute(query))
