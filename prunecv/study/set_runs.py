"""A learner's way through one version of a set. Its marks are read from their practice attempts."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from prunecv.catalogue.sets import Problem, bundled_sets
from prunecv.store import tables
from prunecv.store.course_tables import set_runs
from prunecv.store.database import Store, find, put
from prunecv.study import quota
from prunecv.study.people import Person
from prunecv.study.practice import Saved
from prunecv.study.practice_state import PracticeState, is_settled, practice_state
from prunecv.work import attempts
from prunecv.work.attempts import Attempt

_UNTRIED = "-"


@dataclass(frozen=True)
class Marked:
    """One problem of the set, numbered from 1, with the attempt at it if there is one."""

    number: int
    problem: Problem
    attempt: Attempt | None

    @property
    def state(self) -> PracticeState:
        return practice_state(self.attempt) if self.attempt else "untried"

    @property
    def is_settled(self) -> bool:
        return bool(self.attempt and is_settled(self.attempt))

    @property
    def mistakes(self) -> list[str]:
        answers = self.attempt.answers if self.attempt else ()
        return list(dict.fromkeys(each.mistake for each in answers if each.mistake))


@dataclass(frozen=True)
class Run:
    problems: Sequence[Marked]
    is_finished: bool = False

    @property
    def score(self) -> int:
        return sum(each.state == "done" for each in self.problems)

    @property
    def left(self) -> list[int]:
        """The numbers of the problems that have a part still to try."""
        return [each.number for each in self.problems if not each.is_settled]


def _numbers(stored: str, slug: str) -> list[str]:
    """The set may have gained or lost problems since."""
    size = len(bundled_sets()[slug].problems)
    return [*stored.split(), *[_UNTRIED] * size][:size]


def _marked(connection: Connection, person: Person, slug: str, numbers: list[str]) -> list[Marked]:
    own = tables.attempts.c
    in_parts = (own.person_id == person.id, own.paper_id.is_(None), ~own.five_choices)
    stored = attempts.load(connection, *in_parts, own.numbers.in_(numbers))
    found = {each.row.numbers: each.attempt for each in stored}
    return [
        Marked(at + 1, problem, found.get(numbers[at]))
        for at, problem in enumerate(bundled_sets()[slug].problems)
    ]


def untried(slug: str) -> Run:
    problems = enumerate(bundled_sets()[slug].problems, start=1)
    return Run([Marked(number, problem, None) for number, problem in problems])


def run_of(store: Store, person: Person, slug: str, seed: int) -> Run:
    with store.read() as connection:
        row = find(connection, set_runs, person_id=person.id, problem_set=slug, seed=seed)
        if row is None:
            return untried(slug)
        marked = _marked(connection, person, slug, _numbers(row.numbers, slug))
    return Run(marked, bool(row.finished_at))


def note_answer(slug: str, seed: int, number: int, connection: Connection, saved: Saved) -> int:
    """Notes a press on this problem. The set resumes at the next that is open, or finishes."""
    key = {"person_id": saved.person.id, "problem_set": slug, "seed": seed}
    row = find(connection, set_runs, **key)
    numbers = _numbers(row.numbers if row else "", slug)
    numbers[number - 1] = saved.shown.numbers
    left = Run(_marked(connection, saved.person, slug, numbers)).left
    put(
        connection,
        set_runs,
        **key,
        numbers=" ".join(numbers),
        position=min(left, key=lambda other: (other < number, other), default=number),
        finished_at=(row and row.finished_at) or (None if left else saved.at),
        seen_at=saved.at,
    )
    return 0 if row else quota.ROW_BYTES


def finish(store: Store, person: Person, slug: str, seed: int) -> None:
    """Finishes it with problems left, so that it is no longer offered to resume."""
    which = {"person_id": person.id, "problem_set": slug, "seed": seed, "finished_at": None}
    with store.write() as connection:
        now = store.now()
        connection.execute(
            set_runs.update().filter_by(**which).values(finished_at=now, seen_at=now)
        )
