"""A stored attempt: one exercise as it was shown, and every answer given to it."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from fractions import Fraction
from typing import Any

from sqlalchemy import Connection, bindparam, select

from prunecv.exercises.marking import Outcome, Verdict
from prunecv.exercises.model import Mistake
from prunecv.store import tables
from prunecv.store.database import Record, add
from prunecv.store.prebuilt import Prebuilt
from prunecv.study.freezing import Frozen

# Longer than any option, and than any number that can be read.
MAX_TYPED = 1_000


@dataclass(frozen=True)
class Answer:
    """`part` and `number` count from 1. `percent` is the credit left after lateness.

    `stamp` is when it was typed, in milliseconds, which may be long before it arrived.
    """

    attempt_id: int
    part: int
    number: int
    typed: str
    at: datetime
    stamp: int = 0
    hints: int = 0
    after_solution: bool = False
    percent: int = 100
    outcome: Outcome = "blank"
    value: str | None = None
    reading: str = ""
    mistake: str | None = None
    feedback: str = ""
    credit: bool = False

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
_OF_ATTEMPT = Prebuilt(ANSWERS.where(_answers.c.attempt_id == bindparam("id")))
_INSERT = Prebuilt(_answers.insert())
_REPLACE = Prebuilt(
    _answers.update().where(*(key == bindparam(f"its_{key.name}") for key in _answers.primary_key)),
    sets=[column.name for column in _answers.c if not column.primary_key],
)
_SCORE = Prebuilt(
    tables.attempts.update().where(tables.attempts.c.id == bindparam("its_id")), sets=["score"]
)


@dataclass(frozen=True)
class Stored:
    """`row` is from `WITH_EXERCISE`."""

    row: Record
    answers: Sequence[Answer]

    @property
    def frozen(self) -> Frozen:
        return Frozen(self.row.family, self.row.given, self.row.parts, self.row.shown)

    def to(self, part: int) -> list[Answer]:
        return [answer for answer in self.answers if answer.part == part]


def start(connection: Connection, frozen: Frozen, **columns: object) -> int:
    attempt_id = add(connection, tables.attempts, family=frozen.family, **columns)
    texts = {name: value for name, value in asdict(frozen).items() if name != "family"}
    connection.execute(tables.exercises.insert(), {"attempt_id": attempt_id, **texts})
    return attempt_id


def answers_to(connection: Connection, attempt_id: int) -> list[Answer]:
    return [Answer(*row) for row in _OF_ATTEMPT.run(connection, id=attempt_id)]


def load(connection: Connection, *conditions: Any) -> list[Stored]:
    """The attempts that meet the conditions, in two queries however many there are."""
    order = tables.attempts.c["paper_id", "position", "id"]
    rows = connection.execute(WITH_EXERCISE.where(*conditions).order_by(*order)).all()
    given: dict[int, list[Answer]] = {row.id: [] for row in rows}
    for answer in connection.execute(ANSWERS.join(tables.attempts).where(*conditions)):
        given.get(answer.attempt_id, []).append(Answer(*answer))
    return [Stored(row, given[row.id]) for row in rows]


def latest_texts(answers: Iterable[Answer], parts: int) -> list[str]:
    latest = {answer.part: answer.typed for answer in answers}
    return [latest.get(part, "") for part in range(1, parts + 1)]


def save(connection: Connection, before: Sequence[Answer], after: Sequence[Answer]) -> None:
    """Writes the answers that are new, or have changed."""
    known = {(each.part, each.number): each for each in before}
    for answer in after:
        old = known.get((answer.part, answer.number))
        if old is None:
            _INSERT.run(connection, **vars(answer))
        elif old != answer:
            keys = {f"its_{key.name}": getattr(answer, key.name) for key in _answers.primary_key}
            _REPLACE.run(connection, **vars(answer), **keys)


def score_of(answers: Iterable[Answer], parts: int) -> float:
    """The share of the points. The parts count equally, each for its best answer."""
    best: dict[int, int] = {}
    for answer in answers:
        best[answer.part] = max(best.get(answer.part, 0), answer.percent * answer.credit)
    return sum(best.values()) / (100 * parts)


def save_scored(
    connection: Connection, before: Sequence[Answer], after: Sequence[Answer], parts: int
) -> None:
    """For a paper. An attempt with nothing in it has no score, which is not the same as zero."""
    save(connection, before, after)
    old, new = (
        score_of(answers, parts) if any(answer.typed for answer in answers) else None
        for answers in (before, after)
    )
    if new != old:
        _SCORE.run(connection, its_id=after[0].attempt_id, score=new)
