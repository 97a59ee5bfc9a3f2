"""What is stored of a learner, read once for everything that a plan decides."""

import json
from dataclasses import dataclass
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from sqlalchemy import Connection, func, select

from prunecv.store.tables import answers, attempts, exercises, papers
from prunecv.study import course_progress, misses, review
from prunecv.study.course_progress import CourseProgress
from prunecv.study.misses import PLACEMENT, Miss
from prunecv.study.people import Person
from prunecv.study.plan import choices
from prunecv.study.plan.choices import Skips
from prunecv.study.plan.learner import Learner, describe
from prunecv.study.plan.tasks import FEWEST_MOCK_QUESTIONS, Task, Timetable
from prunecv.study.readiness.evidence import observations
from prunecv.study.review import Memory
from prunecv.study.unreached import is_unreached

_RECENT_PAPERS = 20


@dataclass(frozen=True)
class Records:
    """`placement` is the id of the latest placement test that they finished.

    `worked_today` are the families with an exercise that was finished today in parts, as a lesson's
    checks are not. `half_done` has the seed of one that was begun, for each other family.
    """

    person: Person
    today: date
    minutes: tuple[int, ...]
    skips: Skips
    course: CourseProgress
    misses: dict[str, Miss]
    memories: dict[str, Memory]
    worked_today: frozenset[str]
    half_done: dict[str, int | None]
    mocks_sat: tuple[date, ...]
    placement: int | None

    @property
    def timetable(self) -> Timetable | None:
        """None without a date, or once it has passed."""
        exam = self.person.exam_date
        return Timetable(exam, self.minutes) if exam and exam >= self.today else None

    @property
    def has_begun(self) -> bool:
        """An account may be only for teaching, or for class work."""
        return any(
            (self.person.exam_date, self.memories, self.misses, self.course != CourseProgress())
        )

    @property
    def missed(self) -> list[str]:
        """The families to retry after a mock exam."""
        found = (slug for slug, miss in self.misses.items() if not miss.in_placement)
        return [slug for slug in found if slug in self.memories]

    def is_done(self, task: Task) -> bool:
        if task.kind == "lesson":
            return task.slug in self.course.lessons_done
        if task.kind == "mock":
            return self.today in self.mocks_sat
        if task.kind == "new":
            return task.slug in self.worked_today
        memory = self.memories.get(task.slug)
        return bool(memory and memory.reviewed >= self.today) and task.slug not in self.half_done


def _worked_on(
    connection: Connection, person: Person, day: date
) -> tuple[frozenset[str], dict[str, int | None]]:
    """What is finished, and what is half done. A part is over once it has any answer."""
    own, midnight = attempts.c, datetime.combine(day, time(), ZoneInfo(person.time_zone))
    answered = select(func.count(answers.c.part.distinct())).where(answers.c.attempt_id == own.id)
    worked = (
        select(*own["family", "seed", "solution_seen"], answered.label("answered"))
        .filter_by(person_id=person.id, paper_id=None, five_choices=False)
        .where(own.listed_at >= midnight, own.mastery.is_not(None) | own.solution_seen)
        .add_columns(exercises.c.parts)
        .join_from(attempts, exercises)
        .order_by(own.id)
    )
    rows = connection.execute(worked).all()
    finished = frozenset(
        row.family
        for row in rows
        if row.solution_seen or row.answered == len(json.loads(row.parts))
    )
    return finished, {row.family: row.seed for row in rows if row.family not in finished}


def read(connection: Connection, person: Person, now: datetime) -> Records:
    today, missed = person.day_of(now), misses.outstanding(connection, person.id)
    finished = select(papers).filter_by(person_id=person.id, kind="mock")
    finished = finished.where(papers.c.finished_at.is_not(None)).order_by(papers.c.id.desc())
    reached = select(func.count()).where(attempts.c.paper_id == papers.c.id, ~is_unreached())
    finished = finished.where(reached.scalar_subquery() >= FEWEST_MOCK_QUESTIONS)
    mocks = finished.where(papers.c.title != PLACEMENT)
    worked, half_done = _worked_on(connection, person, today)
    return Records(
        person=person,
        today=today,
        minutes=choices.minutes_of(connection, person),
        skips=choices.skips_of(connection, person, today),
        course=course_progress.read(connection, person, now),
        misses=missed,
        memories=review.memories(connection, person, missed),
        worked_today=worked,
        half_done=half_done,
        mocks_sat=tuple(
            person.day_of(min(row.finished_at, row.ends_at))
            for row in connection.execute(mocks.limit(_RECENT_PAPERS))
        ),
        placement=connection.scalar(finished.filter_by(title=PLACEMENT).limit(1)),
    )


def learner_of(connection: Connection, records: Records) -> Learner:
    """It weighs their answers, so it costs more than the records do."""
    return describe(
        records.today,
        observations(connection, records.person),
        memories=records.memories,
        missed=records.missed,
        lessons_done=records.course.lessons_done,
        left_out=records.skips.for_good,
        mocks_sat=records.mocks_sat,
        exam=records.person.exam_date,
    )
