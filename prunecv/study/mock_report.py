"""A finished mock exam, question by question and by the syllabus's topics and outcomes."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select

from prunecv.catalogue.families import families
from prunecv.catalogue.outcomes import outcome_of
from prunecv.catalogue.syllabus import Topic, syllabus
from prunecv.lessons import Lesson, lesson_for
from prunecv.questions.family import Family
from prunecv.store import tables
from prunecv.store.database import Store
from prunecv.study.unreached import is_unreached
from prunecv.work import attempts, papers
from prunecv.work.attempts import Stored


@dataclass(frozen=True)
class Result:
    """One question of a finished exam."""

    stored: Stored
    was_reached: bool

    @property
    def family(self) -> Family | None:
        return families().get(self.stored.row.family)

    @property
    def outcome(self) -> str:
        return outcome_of(self.family, self.stored.row.seed) if self.family else ""

    @property
    def lesson(self) -> Lesson | None:
        family, seed = self.family, self.stored.row.seed
        case = family.case_of(seed) if family and seed is not None else None
        return lesson_for(self.stored.row.family, case)

    @property
    def answer(self) -> attempts.Answer | None:
        return next((each for each in self.stored.answers if each.typed), None)

    @property
    def right(self) -> bool:
        return bool(self.answer and self.answer.credit)


def results(store: Store, paper_id: int) -> list[Result]:
    query = select(tables.attempts.c.id).filter_by(paper_id=paper_id).where(~is_unreached())
    with store.read() as connection:
        reached, asked = set(connection.scalars(query)), papers.questions(connection, paper_id)
    return [Result(each, each.row.id in reached) for each in asked]


@dataclass(frozen=True)
class Group:
    """Some of an exam's questions, under a title."""

    title: str
    results: Sequence[Result]

    @property
    def asked(self) -> int:
        return len(self.results)

    @property
    def missed(self) -> list[Result]:
        return [each for each in self.results if not each.right]

    @property
    def right(self) -> int:
        return self.asked - len(self.missed)

    @property
    def seconds_each(self) -> float:
        return float(sum(each.stored.row.seconds for each in self.results) / self.asked)


def by_topic(results: Sequence[Result]) -> list[tuple[Topic, Group, list[Group]]]:
    """Each topic that was asked, with its questions, and those of each outcome that was asked."""
    found = []
    for topic in syllabus().topics.values():
        own = [each for each in results if each.outcome in topic.outcomes]
        outcomes = [
            Group(it, [each for each in own if each.outcome == it]) for it in topic.outcomes
        ]
        if own:
            found.append((topic, Group(topic.title, own), [it for it in outcomes if it.asked]))
    return found


def by_style(results: Sequence[Result]) -> list[Group]:
    groups = (
        Group(
            title, [it for it in results if it.family and it.family.file.conceptual == conceptual]
        )
        for title, conceptual in (("Concepts", True), ("Calculations", False))
    )
    return [each for each in groups if each.asked]
