"""A simulated class to look around in. Its students are numbered, and a program answers."""

import secrets
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

from prunecv.catalogue.families import families
from prunecv.catalogue.sets import Problem, bundled_sets
from prunecv.classroom import (
    accounts,
    adjustments,
    assignments,
    assistants,
    categories,
    classes,
    demo_bank,
    demo_hand_ins,
    opening,
    passwords,
    pooling,
    problems,
    roster,
    sections,
    student_assignments,
    times,
)
from prunecv.classroom.entry import Arrival
from prunecv.classroom.record import editing
from prunecv.classroom.windows import OwnTimes
from prunecv.parsing.errors import InputError
from prunecv.parsing.rosters import ListedStudent
from prunecv.questions.dice import Dice
from prunecv.questions.model import ChoicePart, Part
from prunecv.settings import Settings
from prunecv.store import tables
from prunecv.store.database import Store, change
from prunecv.store.upgrade import open_store
from prunecv.study.people import Person
from prunecv.work import attempts, papers
from prunecv.work.submitting import Responses, is_done

MAX_STUDENTS = 1_000
ZONE = "America/Chicago"

SECTIONS = ("A", "B")
ACCESS_CODE = "maple"

_NOTES = "This is a simulated class. Its students and their answers were made up by a program."


@dataclass(frozen=True)
class _Student:
    """`slip_percent` is how often they fall for a part's main mistake."""

    person: Person
    dice: Dice
    slip_percent: int

    def answer(self, part: Part, turn: int) -> str:
        luck = self.dice.between(1, 100) * (1 + turn)
        if part.mistakes and luck <= self.slip_percent:
            mistake = self.dice.pick(part.mistakes) if self.dice.one_in(4) else part.mistakes[0]
            return part.submitted(mistake.value)
        if luck > self.slip_percent + 6:
            return part.submitted(part.key)
        return (
            part.submitted(self.dice.between(0, len(part.options) - 1))
            if isinstance(part, ChoicePart)
            else part.submitted(part.key + 2)
        )


def _account(store: Store, name: str, username: str, role: str) -> tuple[Person, dict[str, str]]:
    details = accounts.NewAccount(
        name=name, username=username, password=secrets.token_urlsafe(9), zone=ZONE
    )
    password = passwords.hashed(details.password)
    with store.write() as connection:
        person = accounts.create(connection, details, password, role, store.now())
    return person, {"username": username, "password": details.password}


def _assign(
    store: Store, teacher: Person, class_id: int, chosen: Sequence[Problem], **terms: object
) -> int:
    """A test is shuffled, and draws two of its last three problems."""
    if is_test := terms.get("kind") == "test":
        terms |= {"shuffle_order": True, "shuffle_choices": True, "access_code": ACCESS_CODE}
    with editing(store, class_id, teacher) as edit:
        notes = _NOTES + f" Its access code is {ACCESS_CODE}." * is_test
        new = assignments.create(edit, notes=notes, **terms)
        problems.append(edit, new, [replace(each, points=Decimal(2)) for each in chosen])
        if is_test:
            ids = [row.id for row in problems.of(edit.connection, new)[-3:]]
            pooling.make(edit, new, pooling.NewPool(problem=ids, draws=2))
        assignments.update(edit, new, published=True)
    return new


def _work(store: Store, student: _Student, assignment_id: int) -> int:
    """Answers the assignment, and gives the paper's id."""
    with store.read() as connection:
        assigned = student_assignments.find(
            connection, assignment_id, student.person.id, store.now()
        )
    assert assigned is not None
    paper_id = opening.open_paper(store, assigned, Arrival(ACCESS_CODE))
    with store.read() as connection:
        drawn = attempts.load(connection, tables.attempts.c.paper_id == paper_id)
    for stored in drawn:
        where = {"paper": paper_id, "person": student.person.id, "position": stored.row.position}
        left = dict(enumerate(stored.frozen.exercise.parts, start=1))
        for turn in range(1 if assigned.row.kind == "test" else student.dice.between(1, 3)):
            typed = {at: student.answer(part, turn) for at, part in left.items()}
            done = papers.answer(store, Responses(store.now(), typed), None, **where)
            attempt = done.submitted.attempt
            left = {at: it for at, it in left.items() if not is_done(attempt, at, done.terms)}
    return paper_id


def _organise(store: Store, teacher: Person, class_id: int, lines: list[int]) -> dict[str, str]:
    """Sections, weights and an accommodation. Gives the login of the first section's assistant."""
    assistant, login = _account(store, "Demo assistant", "assistant", "student")
    with editing(store, class_id, teacher) as edit:
        for at, name in enumerate(SECTIONS):
            sections.move(edit, set(lines[at :: len(SECTIONS)]), name)
        assistants.appoint(edit, assistant.id, SECTIONS[:1])
        adjustments.accommodate(edit, lines[-1], adjustments.Accommodation(factor=Decimal("1.5")))
        for details in categories.USUAL:
            categories.save(edit, details)
    return login


def _set_quiz(store: Store, teacher: Person, class_id: int, cohort: list[_Student]) -> None:
    """An open test, later for the second section, which a few have handed in."""
    due, later = (times.end_of_day(store.now(), days, ZONE) for days in (7, 8))
    chosen = bundled_sets()["logistic-regression"].problems[:5]
    terms = {"title": "Quiz: logistic regression", "kind": "test", "minutes": 30, "due_at": due}
    quiz = _assign(store, teacher, class_id, chosen, **terms)
    with editing(store, class_id, teacher) as edit:
        sections.set_times(edit, quiz, {SECTIONS[1]: OwnTimes(section_due_at=later)})
    for student in cohort[2:6]:
        paper_id = _work(store, student, quiz)
        with store.write() as connection:
            papers.hand_in(connection, paper_id, store.now())


def make(folder: Path, count: int) -> dict[str, Any]:
    """Always in SQLite, so that it cannot end up in a real class's database."""
    if not 1 <= count <= MAX_STUDENTS:
        raise InputError(f"the number of students must be from 1 to {MAX_STUDENTS:,}")
    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder} is not empty; the demo needs a new or empty folder")
    with closing(open_store(Settings(data_dir=folder, database_url=None))) as store:
        return fill(store, count)


def fill(store: Store, count: int) -> dict[str, Any]:
    """The passwords, and where to look first. It sets the store's clock, to write a past."""
    clock, today = store.now, store.now()

    def go_to(moment: datetime) -> None:
        store.now = lambda: moment

    def evening(days: int) -> datetime:
        return times.end_of_day(today, days, ZONE)

    go_to(evening(-21))
    teacher, login = _account(store, "Demo instructor", "instructor", "instructor")
    class_id = classes.create(
        store, teacher, classes.Details(title="Simulated class (demo)", time_zone=ZONE)
    )
    entries = [
        ListedStudent(f"Simulated student {at:03}", f"{at:05}", f"student{at}")
        for at in range(1, count + 1)
    ]
    with editing(store, class_id, teacher) as edit:
        roster.apply_import(edit, entries)
        lines = sorted(roster.everyone(edit.connection, class_id), key=lambda line: line.id)
    assistant = _organise(store, teacher, class_id, [line.id for line in lines])
    cohort, logins = [], []
    for line in lines:
        person, credentials = _account(store, line.name, line.login, "student")
        with store.write() as connection:
            change(connection, tables.students, line.id, person_id=person.id, claim_code=None)
        dice = Dice(f"demo/{line.login}")
        cohort.append(_Student(person, dice, dice.between(5, 55)))
        logins.append(credentials)
    sets, pooled = bundled_sets(), families()["pooled-error"]
    past: list[tuple[str, str, int, dict[str, object]]] = [
        ("Week 1: pooling folds", "pooling-folds", -14, {"late_until": evening(-12)}),
        ("Week 2: linear regression", "least-squares", -7, {}),
        ("Test: across the syllabus", "mixed-review", -3, {"kind": "test", "five_choices": True}),
    ]
    for title, slug, days, terms in past:
        new = _assign(
            store,
            teacher,
            class_id,
            sets[slug].problems[:5],
            title=title,
            due_at=evening(days),
            **terms,
        )
        for at, student in enumerate(cohort, start=1):
            is_late = "late_until" in terms and at % 7 == 0
            go_to(evening(days + is_late) - timedelta(minutes=student.dice.between(70, 900)))
            if at % 11 != days % 11 or at < 3:
                _work(store, student, new)
    go_to(evening(-4))
    people = [each.person for each in cohort]
    demo_bank.add(store, teacher, class_id, people, evening(-2))
    project = demo_hand_ins.assign(store, teacher, class_id, people, evening(-2))
    store.now = clock
    demo_hand_ins.mark_one(store, teacher, project, people[0])
    chosen = [
        Problem(pooled.title, pooled, "unequal-folds"),
        *sets["selecting-a-size"].problems[:3],
    ]
    current = _assign(
        store, teacher, class_id, chosen, title="Week 3: selecting a size", due_at=evening(14)
    )
    with editing(store, class_id, teacher) as edit:
        extension = adjustments.Extension.model_construct(
            due_at=evening(16), reason="Simulated illness"
        )
        adjustments.extend(edit, current, lines[-1].id, extension)
    _set_quiz(store, teacher, class_id, cohort)
    return {
        "instructor": login,
        "assistant": assistant,
        "students": logins,
        "gradebook_path": f"/classes/{class_id}/gradebook",
        "problem_path": f"/work/{current}/1",
    }
