"""What a plan is made of: tasks, and the time that there is for them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from prunecv.blocks.notation import counted, listed
from prunecv.catalogue.families import families
from prunecv.catalogue.mock_paper import MINUTES_EACH
from prunecv.lessons import lessons

# "new" is a first exercise of its family, "miss" retries a mock exam's question, and "practice" is
# a review before it is due.
TaskKind = Literal["lesson", "new", "miss", "review", "practice", "mock"]

LESSON_MINUTES, NEW_MINUTES, REVIEW_MINUTES = 15, 10, MINUTES_EACH
FEWEST_MOCK_QUESTIONS = 5
# The last days before the exam, which are kept for revision if time allows.
REVISION = timedelta(days=14)


@dataclass(frozen=True)
class Task:
    """`slug` is a lesson's or a family's. A mock exam has none."""

    kind: TaskKind
    slug: str
    minutes: int

    @property
    def is_exercise(self) -> bool:
        return self.kind not in ("lesson", "mock")

    @property
    def is_review(self) -> bool:
        return self.is_exercise and self.kind != "new"

    @property
    def item(self) -> str:
        """What skipping it skips. No two tasks of a day have the same."""
        return f"{'exercise' if self.is_exercise else self.kind}/{self.slug}"

    @property
    def questions(self) -> int:
        return self.minutes // MINUTES_EACH

    @property
    def exists(self) -> bool:
        """A stored task may outlive its content."""
        return self.kind == "mock" or self.slug in (families() if self.is_exercise else lessons())

    @property
    def title(self) -> str:
        if self.kind == "mock":
            return f"Mock exam of {self.questions} questions"
        if self.kind == "lesson":
            return f"Lesson {lessons()[self.slug].number}: {lessons()[self.slug].title}"
        return families()[self.slug].title


def lesson(slug: str) -> Task:
    return Task("lesson", slug, LESSON_MINUTES)


def exercise(kind: TaskKind, slug: str) -> Task:
    return Task(kind, slug, NEW_MINUTES if kind == "new" else REVIEW_MINUTES)


def mock_exam(questions: int) -> Task:
    return Task("mock", "", questions * MINUTES_EACH)


def of_item(item: str) -> Task | None:
    """The lesson or the exercise that an item names, if there is one."""
    kind, _, slug = item.partition("/")
    task = {"lesson": lesson(slug), "exercise": exercise("new", slug)}.get(kind)
    return task if task and task.exists else None


def minutes_for(work: Iterable[Task]) -> int:
    return sum(task.minutes for task in work)


@dataclass(frozen=True)
class Timetable:
    """The exam's date, and the minutes that each weekday has, from Monday."""

    exam: date
    minutes: tuple[int, ...]


@dataclass(frozen=True)
class Day:
    day: date
    tasks: tuple[Task, ...]

    @property
    def minutes(self) -> int:
        return minutes_for(self.tasks)

    @property
    def summary(self) -> list[str]:
        """Its lessons and its mock exam, and its exercises counted."""
        new = sum(task.kind == "new" for task in self.tasks)
        reviews = sum(task.is_review for task in self.tasks)
        read = [task for task in self.tasks if task.kind == "lesson"]
        numbers = [str(lessons()[task.slug].number) for task in read]
        return [
            *([f"Lessons {listed(numbers)}"] if len(read) > 2 else (it.title for it in read)),
            *(task.title for task in self.tasks if task.kind == "mock"),
            *([counted(new, "new exercise")] if new else []),
            *([counted(reviews, "review")] if reviews else []),
        ]
