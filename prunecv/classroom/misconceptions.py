"""Which named mistakes a class made on an assignment, and a follow-up on them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from sqlalchemy import Connection, select

from prunecv.classroom import assignments, problems, times, windows
from prunecv.classroom.record import Edit
from prunecv.exercises.catalogue import families, mistake_label
from prunecv.exercises.own import UNNAMED
from prunecv.exercises.sets import Problem
from prunecv.store import tables
from prunecv.store.database import Record, find, put
from prunecv.store.tables import answers, attempts

FOLLOW_UP_DAYS = 7


@dataclass
class Misconception:
    """`unmended` students have a part on which they made it, and never then earned the credit."""

    name: str
    times: int = 0
    students: dict[int, Record] = field(default_factory=dict)
    unmended: set[int] = field(default_factory=set)
    problem_ids: list[int] = field(default_factory=list)
    family: str = ""

    @property
    def label(self) -> str:
        return mistake_label(self.name)


def in_assignment(
    connection: Connection, assignment_id: int, students: Sequence[Record]
) -> list[Misconception]:
    """Made by the most students first."""
    by_person = {student.person_id: student for student in students}
    query = (
        select(
            *attempts.c["person_id", "problem_id", "family", "position"],
            *answers.c["attempt_id", "part", "value", "mistake", "credit"],
        )
        .join_from(answers, attempts)
        .join(tables.papers)
        .where(
            tables.papers.c.assignment_id == assignment_id,
            answers.c.mistake.is_not(None) | answers.c.credit,
        )
        .distinct()
        .order_by(attempts.c.position, answers.c.attempt_id)
    )
    rows = connection.execute(query).all()
    credited = {(row.attempt_id, row.part) for row in rows if row.credit}
    found: dict[str, Misconception] = {}
    for row in rows:
        if row.mistake and (student := by_person.get(row.person_id)):
            name = row.mistake + f" in problem {row.position}" * row.mistake.startswith(UNNAMED)
            made = found.setdefault(name, Misconception(name, family=row.family))
            made.times += 1
            made.students[student.id] = student
            if (row.attempt_id, row.part) not in credited:
                made.unmended.add(student.id)
            if row.problem_id not in made.problem_ids:
                made.problem_ids.append(row.problem_id)
    return sorted(found.values(), key=lambda each: (-len(each.students), -each.times, each.name))


def follow_up(
    edit: Edit, source: Record, chosen: Sequence[Misconception], whole_class: bool
) -> int:
    """Homework on which each mistake can be made again, due in a week.

    It stays a draft where it would give away something that the source has not yet released.
    Asking again on the same day only adds the students who have since made the mistake.
    """
    rows = {row.id: row for row in problems.of(edit.connection, source.id)}
    topic = chosen[0].label if len(chosen) == 1 else source.title
    terms = {
        "title": f"Follow-up: {topic}"[:200],
        "for_some": not whole_class,
        "due_at": times.end_of_day(edit.now, FOLLOW_UP_DAYS, edit.klass.time_zone),
    }
    made = find(edit.connection, tables.assignments, class_id=edit.klass.id, **terms)
    new = int(made.id) if made else assignments.create(edit, **terms)
    for each in chosen:
        for student_id in () if whole_class else each.students:
            put(edit.connection, tables.audiences, assignment_id=new, student_id=student_id)
    if made:
        return new
    own_questions = set()
    for each in chosen:
        if family := families().get(each.family):
            count = 2 if len(chosen) == 1 else 1
            problems.append(edit, new, [Problem(family.title, family)] * count, each.name)
        elif each.problem_ids[0] not in own_questions:
            own_questions.add(each.problem_ids[0])
            own = problems.problem(rows[each.problem_ids[0]])
            problems.append(edit, new, [replace(own, points=Decimal(1))])
    release = windows.for_the_last(edit.connection, source).release
    tells = source.kind == "test" or any(each.family not in families() for each in chosen)
    if not tells or (release and release <= edit.now):
        assignments.update(edit, new, published=True)
    return new
