"""Grades by student and assignment, in the same few queries for a class of any size."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sqlalchemy import Connection, and_, select

from prunecv.classroom import assignments, pools, problems, roster
from prunecv.classroom.assistants import Sections
from prunecv.store import tables
from prunecv.store.database import Record
from prunecv.store.tables import answers, attempts, audiences, overrides, papers, students

_later = answers.alias()
_REPLACEMENTS = select(_later).where(
    _later.c.attempt_id == answers.c.attempt_id,
    _later.c.part == answers.c.part,
    _later.c.number > answers.c.number,
    _later.c.held == "",
)
# A condition on answers: of a part's, the latest that is not held. Only that hand-in is marked.
IS_STANDING = (answers.c.held == "") & ~_REPLACEMENTS.exists()


@dataclass(frozen=True)
class Gradebook:
    """A class's marks, from which its grades are worked out.

    `scores` and `overrides` are by student and problem, and so is what each has `drawn` from pools
    and what is `waiting` to be marked by hand. The other sets are by student and assignment.
    """

    students: Sequence[Record]
    assignments: Sequence[Record]
    problems: Mapping[int, Sequence[Record]]
    scores: Mapping[tuple[int, int], float]
    overrides: Mapping[tuple[int, int], float]
    started: frozenset[tuple[int, int]]
    audience: frozenset[tuple[int, int]]
    drawn: frozenset[tuple[int, int]] = frozenset()
    waiting: frozenset[tuple[int, int]] = frozenset()

    @cached_property
    def possible(self) -> dict[int, float]:
        return {key: problems.total(rows) for key, rows in self.problems.items()}

    @cached_property
    def _counted(self) -> dict[int, list[tuple[int, float]]]:
        return {
            key: [(row.id, row.points) for row in rows if not (row.dropped or row.pool)]
            for key, rows in self.problems.items()
        }

    @cached_property
    def _pools(self) -> dict[int, list[pools.Pool]]:
        return {key: pools.among(rows) for key, rows in self.problems.items()}

    def _from_pool(
        self, student_id: int, pool: pools.Pool, without: Collection[int]
    ) -> list[float]:
        """A dropped problem gives its points to whoever drew it. No override overfills a pool."""
        earned = [
            row.points if row.dropped else self.earned(student_id, row.id, row.points)
            for row in pool.rows
            if row.id not in without and (not row.dropped or (student_id, row.id) in self.drawn)
        ]
        return sorted((each for each in earned if each is not None), reverse=True)[: pool.draws]

    @cached_property
    def _ids(self) -> dict[int, list[int]]:
        return {
            key: [it.id for it in rows if not it.dropped] for key, rows in self.problems.items()
        }

    def is_assigned(self, student_id: int, assignment: Record) -> bool:
        return not assignment.for_some or (student_id, assignment.id) in self.audience

    def assigned(self, assignment: Record) -> list[Record]:
        return [each for each in self.students if self.is_assigned(each.id, assignment)]

    def earned(self, student_id: int, problem_id: int, worth: float) -> float | None:
        """A student's points on a problem.

        None if the problem has neither an answer nor an override.
        """
        key = (student_id, problem_id)
        if key in self.overrides:
            return min(self.overrides[key], worth)
        return self.scores[key] * worth if key in self.scores else None

    def grade(
        self, student_id: int, assignment_id: int, without: Collection[int] = ()
    ) -> float | None:
        """A student's points on an assignment.

        None if the student has not started, which is not the same as zero.
        """
        counted = self._counted[assignment_id]
        earned = [self.earned(student_id, *each) for each in counted if each[0] not in without]
        given = [each for each in earned if each is not None]
        for pool in self._pools[assignment_id]:
            given += self._from_pool(student_id, pool, without)
        return sum(given, 0.0) if given or (student_id, assignment_id) in self.started else None

    def out_of(self, assignment_id: int, without: Collection[int]) -> float:
        """The points, less those of some of the problems that a student was asked."""
        left_out = (row for row in self.problems[assignment_id] if row.id in without)
        lost: float = sum(row.points for row in left_out if row.pool or not row.dropped)
        return max(0.0, self.possible[assignment_id] - lost)

    def is_overridden(self, student_id: int, assignment_id: int) -> bool:
        return bool(self.overrides) and any(
            (student_id, problem_id) in self.overrides for problem_id in self._ids[assignment_id]
        )

    def is_waiting(self, student_id: int, assignment_id: int) -> bool:
        """Whether the grade will rise once somebody has marked it. It needs `with_waiting`."""
        return bool(self.waiting) and any(
            (student_id, problem_id) in self.waiting for problem_id in self._ids[assignment_id]
        )

    def settled_grade(self, student_id: int, assignment_id: int) -> float | None:
        """The grade for another system, which could not tell that part of it waits to be marked."""
        is_waiting = self.is_waiting(student_id, assignment_id)
        return None if is_waiting else self.grade(student_id, assignment_id)

    def total(self, student_id: int) -> tuple[float, float]:
        """The points earned, and those that were assigned."""
        own = [each.id for each in self.assignments if self.is_assigned(student_id, each)]
        return sum(self.grade(student_id, each) or 0.0 for each in own), sum(
            self.possible[each] for each in own
        )

    def grades(self, assignment_id: int) -> list[float]:
        every = (self.grade(student.id, assignment_id) for student in self.students)
        return [grade for grade in every if grade is not None]


def read(
    connection: Connection,
    class_id: int,
    assignment_id: int | None = None,
    student_id: int | None = None,
    sections: Sections = None,
) -> Gradebook:
    """The gradebook of a class, or of one assignment, one student or some sections.

    Drafts and removed students are left out, unless one is asked for.
    """
    whose = and_(
        students.c.class_id == class_id,
        students.c.id == student_id if student_id else ~students.c.removed,
        roster.in_sections(sections),
    )
    of = tables.assignments.c
    which = and_(of.class_id == class_id, of.id == assignment_id if assignment_id else of.published)
    columns = [
        each
        for each in assignments.of_class(connection, class_id)
        if each.id == assignment_id or (each.published and not assignment_id)
    ]
    listed: dict[int, list[Record]] = {each.id: [] for each in columns}
    for row in connection.execute(
        select(tables.problems)
        .join(tables.assignments)
        .where(which)
        .order_by(tables.problems.c.position)
    ):
        listed.get(row.assignment_id, []).append(row)
    sat = (
        select(students.c.id)
        .join(papers, papers.c.person_id == students.c.person_id)
        .join(tables.assignments, of.id == papers.c.assignment_id)
        .where(whose, which)
    )
    scored = (
        sat.add_columns(*attempts.c["problem_id", "score"])
        .join(attempts, attempts.c.paper_id == papers.c.id)
        .where(attempts.c.score.is_not(None))
        .order_by(attempts.c.score)  # Of a problem's sittings, the best comes last, and stands.
    )
    set_by_hand = (
        select(*overrides.c["student_id", "problem_id", "points"]).join(students).where(whose)
    )
    chosen = select(*audiences.c["student_id", "assignment_id"]).join(students).where(whose)
    pooled = [row.id for rows in listed.values() for row in rows if row.pool]
    asked = sat.add_columns(attempts.c.problem_id).join(
        attempts, attempts.c.paper_id == papers.c.id
    )
    drawn = connection.execute(asked.where(attempts.c.problem_id.in_(pooled))) if pooled else ()
    return Gradebook(
        drawn=frozenset((row[0], row[1]) for row in drawn),
        students=roster.everyone(connection, class_id, whose),
        assignments=columns,
        problems=listed,
        scores={(row[0], row[1]): row[2] for row in connection.execute(scored)},
        overrides={(row[0], row[1]): row[2] for row in connection.execute(set_by_hand)},
        started=frozenset((row[0], row[1]) for row in connection.execute(sat.add_columns(of.id))),
        audience=frozenset((row[0], row[1]) for row in connection.execute(chosen)),
    )


def with_waiting(connection: Connection, book: Gradebook) -> Gradebook:
    """The book with the problems that wait to be marked by hand. It reads every answer in it."""
    query = (
        select(students.c.id, attempts.c.problem_id)
        .join_from(answers, attempts)
        .join(papers, papers.c.id == attempts.c.paper_id)
        .join(students, students.c.person_id == papers.c.person_id)
        .where(students.c.id.in_([each.id for each in book.students]))
        .where(papers.c.assignment_id.in_(list(book.problems)))
        .where(answers.c.outcome == "waiting", IS_STANDING)
    )
    found = frozenset((row[0], row[1]) for row in connection.execute(query))
    return replace(book, waiting=found.difference(book.overrides))
