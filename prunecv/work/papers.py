"""A paper: one person's sitting of a mock exam, a test or homework, with its clock and terms."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, bindparam, func, select

from prunecv.parsing.addresses import is_within
from prunecv.parsing.errors import InputError
from prunecv.questions.exam import as_exam
from prunecv.questions.family import Variant
from prunecv.store import tables
from prunecv.store.database import Record, Store, change, lock
from prunecv.work import attempts
from prunecv.work.attempts import Attempt
from prunecv.work.freezing import Frozen, freeze
from prunecv.work.submitting import Responses, Submitted, submit
from prunecv.work.terms import GRACE, Counts, Terms


class MissingError(LookupError):
    """The person has no such paper, or it has no such question."""


class ClosedError(InputError):
    """The paper takes no more answers."""


class ElsewhereError(InputError):
    """The test is sat in a room, and this came from outside it."""


def check_place(room: str, address: str | None) -> None:
    if room and not is_within(room, address):
        raise ElsewhereError(
            "This test can be sat only from the exam room’s network, and your address, "
            f"{address or 'which is unknown'}, is outside it."
        )


@dataclass(frozen=True)
class Question:
    """A frozen question. With a `choice_seed`, its page shows the choices shuffled."""

    frozen: Frozen
    seed: int | None
    five_choices: bool
    choice_seed: int | None = None


def question(variant: Variant, five_choices: bool) -> Question:
    exercise = as_exam(variant) if five_choices else variant.exercise
    return Question(freeze(variant, exercise), variant.seed, five_choices)


@dataclass(frozen=True)
class Placed:
    """A question at its place in a paper, with the assignment's problem that it was drawn from."""

    position: int
    question: Question
    problem_id: int | None = None
    exposed: bool = False


def add_questions(
    connection: Connection, paper_id: int, person_id: int, placed: Sequence[Placed]
) -> None:
    """Stores them in two statements, however many there are."""
    if not placed:
        return
    rows = [
        {
            "person_id": person_id,
            "paper_id": paper_id,
            "position": each.position,
            "problem_id": each.problem_id,
            "exposed": each.exposed,
            "family": each.question.frozen.family,
            "seed": each.question.seed,
            "five_choices": each.question.five_choices,
            "choice_seed": each.question.choice_seed,
        }
        for each in placed
    ]
    ids = {row.position: row.id for row in connection.execute(_ADD_ATTEMPTS, rows)}
    attempts.add_exercises(connection, {ids[it.position]: it.question.frozen for it in placed})


def is_over(paper: Record, now: datetime) -> bool:
    return bool(paper.finished_at or (paper.ends_at and now > paper.ends_at + GRACE))


def seconds_left(paper: Record, now: datetime) -> float:
    return max(0.0, float((paper.ends_at - now).total_seconds()))


def counts_in(kind: str) -> Counts:
    return "best" if kind == "homework" else "last"


def terms_of(paper: Record) -> Terms:
    is_homework = paper.kind == "homework"
    return Terms(
        counts_in(paper.kind),
        tries=paper.tries if is_homework else None,
        hints=paper.offers_hints,
        graded=paper.kind != "mock",
        late_after=paper.late_after,
        late_percent=paper.late_percent,
    )


_papers, _attempts, _sign_ins = tables.papers, tables.attempts, tables.sign_ins
_NOW = bindparam("now", type_=_papers.c.ends_at.type)
_ADD_ATTEMPTS = _attempts.insert().returning(_attempts.c.position, _attempts.c.id)
IN_PAPER = attempts.queries(
    _attempts.c.paper_id == bindparam("paper"), _attempts.c.position.is_not(None)
)


def closed_book_test(person_id: Any, now: Any = _NOW) -> Any:
    """A subquery: the id of the closed-book test whose clock is running for this person."""
    other = _papers.alias()
    running = other.c.closed_book & other.c.finished_at.is_(None) & (other.c.ends_at > now)
    return (
        select(func.max(other.c.id))
        .where(other.c.person_id == person_id, running)
        .scalar_subquery()
    )


_QUESTION = (
    select(
        *_papers.c["kind", "ends_at", "finished_at", "late_after", "late_percent", "tries"],
        *_papers.c["offers_hints", "room"],
        *_attempts.c["id", "hints", "family", "flagged", "solution_seen", "exposed"],
        tables.exercises.c.parts,
    )
    .join_from(_papers, _attempts)
    .join(tables.exercises)
    .where(_attempts.c.position == bindparam("position"))
    # Whatever was locked is read again after a wait, so a re-marking is never missed.
    .with_for_update(key_share=True)
)
_THE_PAPER, _IS_HOMEWORK = _papers.c.id == bindparam("paper"), _papers.c.kind == "homework"
_OF_TOKEN_HOLDER = _papers.c.person_id == (
    select(_sign_ins.c.person_id)
    .where(_sign_ins.c.token == bindparam("token"), _sign_ins.c.expires_at > _NOW)
    .scalar_subquery()
)
TIMED_FOR_TOKEN = (_THE_PAPER, ~_IS_HOMEWORK, _OF_TOKEN_HOLDER)
_QUESTIONS = {
    frozenset({"position", *names}): _QUESTION.where(*conditions)
    for names, conditions in (
        (("paper", "person"), (_THE_PAPER, _papers.c.person_id == bindparam("person"))),
        (("paper", "token"), TIMED_FOR_TOKEN),
        (
            ("homework", "token"),
            (
                _papers.c.assignment_id == bindparam("homework"),
                _IS_HOMEWORK,
                _OF_TOKEN_HOLDER,
                closed_book_test(_papers.c.person_id).is_(None),
            ),
        ),
    )
}


@dataclass(frozen=True)
class Answered:
    """`paper` has its kind and times. If it `is_over`, these answers came after its end."""

    submitted: Submitted
    terms: Terms
    paper: Record
    flagged: bool
    is_over: bool


def answer(
    store: Store,
    responses: Responses,
    flagged: bool | None = None,
    address: str | None = None,
    /,
    **where: int | str,
) -> Answered:
    """Submits to the question at a `position` of a `paper`, and stores what comes of it.

    The paper must be a `person`'s, or that of whoever is signed in with the digest `token`.
    Their paper can also be named by its `homework`. A test in a room needs an `address` in it.
    """
    with store.write() as connection:
        query = _QUESTIONS[frozenset(where)]
        row = connection.execute(query, {"now": responses.at, **where}).one_or_none()
        if row is None:
            raise MissingError
        before = attempts.attempt_of(row, attempts.answers_to(connection, row.id))
        terms, over = terms_of(row), is_over(row, responses.at)
        if over:
            submitted = _after_the_end(row, before, responses, terms)
        else:
            check_place(row.room, address)
            submitted = submit(before, responses, terms)
        attempts.save(connection, before, submitted.attempt, terms.counts)
        if flagged is None or over:
            flagged = row.flagged
        if flagged != row.flagged:
            change(connection, _attempts, row.id, flagged=flagged)
    return Answered(submitted, terms, row, flagged, over)


def _after_the_end(
    paper: Record, attempt: Attempt, responses: Responses, terms: Terms
) -> Submitted:
    """A mock exam believes the browser's clock. A test holds the answer for the instructor."""
    if paper.kind == "test":
        return submit(attempt, responses, replace(terms, is_over=True))
    end = paper.finished_at or paper.ends_at
    typed_at = [responses.typed_at.get(part, responses.at) for part in responses.typed]
    if paper.kind == "homework" or any(each >= end for each in typed_at):
        raise ClosedError("It has been handed in." if paper.finished_at else "The time is up.")
    in_time = submit(replace(attempt, solution_seen=False), responses, terms).attempt
    return Submitted(replace(in_time, solution_seen=attempt.solution_seen))


def _stop_watch(connection: Connection, paper: Record, now: datetime) -> None:
    """Gives the time since the last move to the question that was on the screen."""
    if paper.viewing:
        spent = max(0.0, (min(now, paper.ends_at) - paper.viewed_at).total_seconds())
        shown = _attempts.update().filter_by(paper_id=paper.id, position=paper.viewing)
        connection.execute(shown.values(seconds=_attempts.c.seconds + spent))


def turn_to(store: Store, paper_id: int, position: int | None, at: datetime) -> None:
    """`at` is when the sitter moved, which may be long before the news of it arrives."""
    with store.write() as connection:
        paper = lock(connection, tables.papers, paper_id)
        if not is_over(paper, at) and at >= (paper.viewed_at or at):
            _stop_watch(connection, paper, at)
            change(connection, tables.papers, paper_id, viewing=position, viewed_at=at)


def hand_in(connection: Connection, paper_id: int, now: datetime) -> bool:
    """Whether this is what ended the paper."""
    paper = lock(connection, tables.papers, paper_id)
    if paper.finished_at:
        return False
    _stop_watch(connection, paper, now)
    change(connection, tables.papers, paper_id, finished_at=min(now, paper.ends_at), viewing=None)
    return True


def questions(connection: Connection, paper_id: int) -> list[attempts.Stored]:
    """In order. One that has been drawn afresh leaves its earlier attempt without a position."""
    return attempts.run(connection, IN_PAPER, paper=paper_id)


def positions(connection: Connection, paper_id: int) -> dict[int, int]:
    """Where the paper asks each of an assignment's problems, by the problem's id."""
    query = select(*_attempts.c["problem_id", "position"]).filter_by(paper_id=paper_id)
    return {row.problem_id: row.position for row in connection.execute(query) if row.position}
