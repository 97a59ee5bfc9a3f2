"""Today's list, with a date or without one, and the next step."""

import json
from contextlib import suppress
from dataclasses import astuple, dataclass
from datetime import timedelta
from typing import Literal

from sqlalchemy import Connection

from prunecv.catalogue.mock_paper import QUESTIONS
from prunecv.lessons import lessons
from prunecv.parsing.errors import InputError
from prunecv.store.database import UNAVAILABLE, Record, Store, find, lock, put
from prunecv.store.plan_tables import plan_days
from prunecv.store.tables import people
from prunecv.study import mock, quota, review
from prunecv.study.mastery import repeated_mistakes
from prunecv.study.people import Person, enrol
from prunecv.study.plan import layout, new_work, tasks
from prunecv.study.plan.records import Records, learner_of, read
from prunecv.study.plan.tasks import Task, Timetable, minutes_for

_LIST_BYTES = 4 * quota.ROW_BYTES
_BETWEEN_MOCKS = timedelta(days=7)


@dataclass(frozen=True)
class ListedTask:
    task: Task
    state: Literal["to do", "done", "skipped", "left out"]


@dataclass(frozen=True)
class Today:
    """`entries` are the plan's list or, without a date, the reviews that are due.

    `beyond` is what to do once they are done, and `sitting` is a paper under way.
    """

    records: Records
    entries: tuple[ListedTask, ...]
    beyond: tuple[Task, ...]
    sitting: Record | None

    @property
    def to_do(self) -> list[Task]:
        return [entry.task for entry in self.entries if entry.state == "to do"]

    @property
    def reviews(self) -> list[Task]:
        return [task for task in self.to_do if task.is_review]

    @property
    def minutes_left(self) -> int:
        return minutes_for(self.to_do)

    @property
    def days_to_go(self) -> int | None:
        timetable = self.records.timetable
        return (timetable.exam - self.records.today).days if timetable else None


def _entry(records: Records, task: Task) -> ListedTask:
    if records.is_done(task):
        return ListedTask(task, "done")
    if task.item in records.skips.for_good:
        return ListedTask(task, "left out")
    return ListedTask(task, "skipped" if task in records.skips else "to do")


def _due(store: Store, records: Records) -> list[Task]:
    """Misses and named mistakes come first."""
    with store.read() as connection:
        mistakes = repeated_mistakes(connection, records.person.id)
    missed = records.missed
    urgent = {*missed, *(slug for each in mistakes for slug in each.families)}
    due = review.queue(records.memories, records.today, urgent)
    listed = (tasks.exercise("miss" if slug in missed else "review", slug) for slug in due)
    return [task for task in listed if task.item not in records.skips.for_good]


def _beyond(connection: Connection, records: Records) -> tuple[Task, ...]:
    """The next lesson and an untried exercise. After the course, a mock or the heaviest gap."""
    learner, course = learner_of(connection, records), records.course
    new = [task for task in new_work.in_course_order(learner) if task not in records.skips]
    reading = [task for task in new if task.kind == "lesson"]
    # Someone who has begun in the middle of the course goes on from there.
    if (start := course.next_lesson) and (course.lessons_done or course.open_lessons):
        numbers = {slug: lesson.number for slug, lesson in lessons().items()}
        reading.sort(key=lambda task: (numbers[task.slug] < start.number, numbers[task.slug]))
    if new:
        return (*reading[:1], *(task for task in new[:1] if task.is_exercise))
    gaps = sorted(learner.needs, key=lambda slug: -learner.needs[slug].gap)
    practice = sorted((tasks.exercise("practice", slug) for slug in gaps), key=records.is_done)
    is_rested = all(day <= records.today - _BETWEEN_MOCKS for day in records.mocks_sat)
    papers = [tasks.mock_exam(QUESTIONS)] if is_rested and not records.timetable else []
    return (*papers, *practice[:1])


def _basis(records: Records, timetable: Timetable) -> str:
    """What today's list was made from. When this changes, the list is made again."""
    return f"{timetable.exam} {timetable.minutes} {records.placement}"


def _stored(connection: Connection, records: Records) -> tuple[str, list[Task]]:
    row = find(connection, plan_days, person_id=records.person.id, day=records.today)
    basis, listed = json.loads(row.tasks) if row else ("", [])
    return basis, [task for fields in listed if (task := Task(*fields)).exists]


def _keep(store: Store, records: Records, basis: str, listed: list[Task], room: int) -> None:
    """A list that cannot be stored is still shown."""
    with suppress(InputError, *UNAVAILABLE), store.write() as connection:
        person = enrol(connection, records.person, store.now())
        lock(connection, people, person.id)
        if not find(connection, plan_days, person_id=person.id):
            quota.take(connection, person, _LIST_BYTES, room)
        text = json.dumps([basis, [astuple(task) for task in listed]])
        put(connection, plan_days, person_id=person.id, day=records.today, tasks=text)


def _planned(store: Store, records: Records, timetable: Timetable, room: int) -> list[Task]:
    """Made at the day's first visit, and kept. If it is made again, what was done stays in it."""
    with store.read() as connection:
        basis, listed = _stored(connection, records)
        if basis == _basis(records, timetable):
            return listed
        learner = learner_of(connection, records)
    done = [task for task in listed if records.is_done(task)]
    calendar = layout.lay_out(learner, timetable, records.today, minutes_for(done))
    listed = done + [task for day in calendar.days[:1] for task in day.tasks]
    _keep(store, records, _basis(records, timetable), listed, room)
    return listed


def of(store: Store, person: Person, visitor_bytes: int) -> Today:
    sitting = mock.under_way(store, person)  # One whose time has run out is counted first.
    with store.read() as connection:
        records = read(connection, person, store.now())
    if records.timetable:
        listed = _planned(store, records, records.timetable, visitor_bytes)
    else:
        listed = _due(store, records)
    entries = tuple(_entry(records, task) for task in listed)
    is_exam_day = person.exam_date == records.today
    if sitting or is_exam_day or any(entry.state == "to do" for entry in entries):
        return Today(records, entries, (), sitting)
    with store.read() as connection:
        return Today(records, entries, _beyond(connection, records), sitting)
