"""An attempt: one exercise as it was shown, and every answer given to it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from fractions import Fraction
from typing import Any, Literal

from sqlalchemy import Connection, Executable, Select, bindparam, select

from prunecv.questions.marking import Outcome, Verdict
from prunecv.questions.model import HandInPart, Mistake, Part
from prunecv.store import tables
from prunecv.store.database import Record, add
from prunecv.work.freezing import Frozen, thaw_parts
from prunecv.work.terms import Counts

# Longer than any option, and than any number that can be read.
MAX_TYPED = 1_000
# Of a written answer. In any script, a form with this many characters is within its size limit.
MAX_WRITTEN = 20_000

# Why an answer waits for the instructor: it came after the end, or its key could have been seen.
Hold = Literal["", "late", "exposed"]


@dataclass(frozen=True)
class Answer:
    """`part`, `number` within the part, and `turn` within the attempt all count from 1.

    `at` is when it arrived, and `typed_at` when a paper's browser says that it was typed.
    `percent` is the credit left after lateness. While it is `held`, it earns nothing.
    """

    attempt_id: int
    part: int
    number: int
    typed: str
    at: datetime
    turn: int = 0
    hints: int = 0
    after_solution: bool = False
    percent: int = 100
    outcome: Outcome = "blank"
    value: str | None = None
    reading: str = ""
    mistake: str | None = None
    feedback: str = ""
    credit: bool = False
    typed_at: datetime | None = None
    held: Hold = ""

    @property
    def note(self) -> str:
        """What may be said during a test: how it was read, and nothing of whether it is right."""
        if self.outcome == "unreadable":
            return f"Saved, but it cannot be marked. {self.feedback}"
        return f"Saved as {self.reading}." if self.reading else "Saved." if self.typed else ""

    @property
    def verdict(self) -> Verdict:
        value = None if self.value is None else Fraction(self.value)
        mistake = Mistake(self.mistake, value or 0, self.feedback) if self.mistake else None
        return Verdict(self.outcome, self.feedback, value, self.reading, mistake, self.credit)


def marks(verdict: Verdict) -> dict[str, Any]:
    """The fields of an answer that its marking decides."""
    return {
        "outcome": verdict.outcome,
        "value": None if verdict.value is None else str(verdict.value),
        "reading": verdict.reading,
        "mistake": verdict.mistake and verdict.mistake.name,
        "feedback": verdict.feedback,
        "credit": verdict.credit,
    }


_answers = tables.answers
ANSWERS = select(_answers).order_by(*_answers.primary_key)
WITH_EXERCISE = select(tables.attempts, *tables.exercises.c["given", "parts", "shown"]).join(
    tables.exercises
)
_OF_ATTEMPT = ANSWERS.where(_answers.c.attempt_id == bindparam("id"))
_ADD_EXERCISE = tables.exercises.insert()
_INSERT = _answers.insert()
_REPLACE = _answers.update().where(
    *(key == bindparam(f"its_{key.name}") for key in _answers.primary_key)
)
_UPDATE = tables.attempts.update().where(tables.attempts.c.id == bindparam("its_id"))


@dataclass(frozen=True)
class Attempt:
    """What marking needs. One that is not stored has the id 0.

    It is `exposed` if its key could have been seen somewhere other than on its own page.
    """

    parts: tuple[Part, ...]
    answers: tuple[Answer, ...] = ()
    hints: int = 0
    solution_seen: bool = False
    exposed: bool = False
    family: str = ""
    id: int = 0

    def to(self, part: int) -> list[Answer]:
        return [answer for answer in self.answers if answer.part == part]


def attempt_of(row: Record, answers: Iterable[Answer]) -> Attempt:
    state = (row.hints, row.solution_seen, row.exposed, row.family, row.id)
    return Attempt(thaw_parts(row.parts), tuple(answers), *state)


@dataclass(frozen=True)
class Stored:
    """`row` is from `WITH_EXERCISE`."""

    row: Record
    answers: Sequence[Answer]

    @property
    def frozen(self) -> Frozen:
        return Frozen(self.row.family, self.row.given, self.row.parts, self.row.shown)

    @property
    def attempt(self) -> Attempt:
        return attempt_of(self.row, self.answers)


def start(connection: Connection, frozen: Frozen, **columns: object) -> int:
    attempt_id = add(connection, tables.attempts, family=frozen.family, **columns)
    add_exercises(connection, {attempt_id: frozen})
    return attempt_id


def add_exercises(connection: Connection, by_attempt: Mapping[int, Frozen]) -> None:
    rows = [
        {"attempt_id": attempt_id, "given": it.given, "parts": it.parts, "shown": it.shown}
        for attempt_id, it in by_attempt.items()
    ]
    connection.execute(_ADD_EXERCISE, rows)


def answers_to(connection: Connection, attempt_id: int) -> list[Answer]:
    return [Answer(*row) for row in connection.execute(_OF_ATTEMPT, {"id": attempt_id})]


def load(connection: Connection, *conditions: Any) -> list[Stored]:
    """The attempts that meet the conditions, in two queries however many there are."""
    return run(connection, queries(*conditions))


def queries(*conditions: Any) -> tuple[Select[*tuple[Any, ...]], Executable]:
    """The queries for attempts that meet the conditions, and for their answers."""
    order = tables.attempts.c["paper_id", "position", "id"]
    return (
        WITH_EXERCISE.where(*conditions).order_by(*order),
        ANSWERS.join(tables.attempts).where(*conditions),
    )


def run(connection: Connection, both: tuple[Executable, Executable], **values: int) -> list[Stored]:
    """The attempts that these `queries` find. Building them costs more than running them."""
    of_attempts, of_answers = both
    rows = connection.execute(of_attempts, values).all()
    given: dict[int, list[Answer]] = {row.id: [] for row in rows}
    for answer in connection.execute(of_answers, values):
        given.get(answer.attempt_id, []).append(Answer(*answer))
    return [Stored(row, given[row.id]) for row in rows]


def latest_texts(answers: Iterable[Answer], parts: int) -> list[str]:
    latest = {answer.part: answer.typed for answer in answers}
    return [latest.get(part, "") for part in range(1, parts + 1)]


def save(connection: Connection, before: Attempt, after: Attempt, counts: Counts) -> None:
    """The one writer of answers. It writes what is new or has changed, and the score."""
    known = {(each.part, each.number): each for each in before.answers}
    for answer in after.answers:
        old = known.get((answer.part, answer.number))
        if old is None:
            connection.execute(_INSERT, vars(answer))
        elif old != answer:
            values = dict(vars(answer))
            keys = {f"its_{key.name}": values.pop(key.name) for key in _answers.primary_key}
            connection.execute(_REPLACE, values | keys)
    old_state, state = (
        {"hints": it.hints, "solution_seen": it.solution_seen, "score": score(it, counts)}
        for it in (before, after)
    )
    if state != old_state:
        connection.execute(_UPDATE, {"its_id": after.id, **state})


def score(attempt: Attempt, counts: Counts) -> float | None:
    """The share that it earns, its parts counting equally. None if there is nothing to count.

    A first answer is halved by a hint. An imprecise one is not a try, nor is one that was given
    when the key could have been seen.
    """
    earned: dict[int, float] = {}
    for answer in attempt.answers:
        share = Fraction(answer.value or 0) if answer.outcome == "marked" else answer.credit
        worth = float(share * answer.percent)
        if counts == "first":
            if not answer.after_solution and answer.outcome not in ("imprecise", "blank"):
                earned.setdefault(answer.part, worth / (2 if answer.hints else 1))
        elif not answer.held:
            earned[answer.part] = max(worth, earned.get(answer.part, 0) * (counts == "best"))
    is_answered = earned if counts == "first" else any(each.typed for each in attempt.answers)
    # Nobody marks a hand-in in practice.
    parts = [it for it in attempt.parts if counts != "first" or not isinstance(it, HandInPart)]
    return sum(earned.values()) / (100 * len(parts)) if is_answered else None


def marked_by_hand(attempt: Attempt, answer: Answer, share: Fraction) -> Attempt:
    marked = replace(answer, outcome="marked", value=str(share), credit=share == 1, feedback="")
    return replace(attempt, answers=tuple(marked if it == answer else it for it in attempt.answers))
