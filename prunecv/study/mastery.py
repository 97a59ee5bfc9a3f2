"""How well each family is known, and which mistakes keep coming back.

Only recent work counts, so a mended weakness fades and a long history costs no more to read.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from sqlalchemy import CompoundSelect, Connection, bindparam, select, union_all

from prunecv.catalogue.families import families, mistake_label
from prunecv.catalogue.statements import misjudged_subject
from prunecv.catalogue.syllabus import chapter_titles
from prunecv.lessons import Lesson, lesson_for
from prunecv.questions.family import Family
from prunecv.store.tables import answers, attempts

RECENT = 5
SECURE_ATTEMPTS, SECURE_SHARE = 3, 0.8
MISTAKE_WINDOW = 200


@dataclass(frozen=True)
class Skill:
    """How well one family is known. `recent` holds what the latest attempts counted for."""

    family: Family
    recent: tuple[float, ...]

    @property
    def average(self) -> float:
        return sum(self.recent) / len(self.recent) if self.recent else 0.0

    @property
    def share(self) -> float:
        """How full its bar is. One lucky answer does not fill the bar."""
        return sum(self.recent) / max(len(self.recent), SECURE_ATTEMPTS)

    @property
    def secure(self) -> bool:
        return len(self.recent) >= SECURE_ATTEMPTS and self.average >= SECURE_SHARE - 1e-9


@dataclass(frozen=True)
class ChapterMastery:
    slug: str
    title: str
    skills: tuple[Skill, ...]

    @property
    def counted(self) -> list[Skill]:
        """The skills that count towards it. An extension counts only once it has been tried."""
        return [skill for skill in self.skills if skill.recent or not skill.family.extension]

    @property
    def share(self) -> float:
        return sum(skill.share for skill in self.counted) / max(len(self.counted), 1)


@cache
def _latest_by_family() -> CompoundSelect[Any]:
    counted = (
        select(*attempts.c["family", "mastery"])
        .where(attempts.c.person_id == bindparam("person"), attempts.c.mastery.is_not(None))
        .order_by(attempts.c.listed_at.desc(), attempts.c.id.desc())
        .limit(RECENT)
    )
    return union_all(*(select(counted.filter_by(family=slug).subquery()) for slug in families()))


def by_chapter(connection: Connection, person_id: int) -> list[ChapterMastery]:
    rows = connection.execute(_latest_by_family(), {"person": person_id}).all()
    skills = [
        Skill(family, tuple(row.mastery for row in rows if row.family == slug))
        for slug, family in families().items()
    ]
    return [
        ChapterMastery(
            chapter, title, tuple(skill for skill in skills if skill.family.chapter == chapter)
        )
        for chapter, title in chapter_titles().items()
    ]


@dataclass(frozen=True)
class RepeatedMistake:
    """A mistake, and the family of each recent attempt that made it, the latest first."""

    name: str
    families: tuple[str, ...]

    @property
    def label(self) -> str:
        return mistake_label(self.name)

    @property
    def lesson(self) -> Lesson | None:
        return lesson_for(self.families[0], misjudged_subject(self.name))


def repeated_mistakes(connection: Connection, person_id: int) -> list[RepeatedMistake]:
    """The mistakes in recent attempts, the commonest first."""
    recent = (
        select(*attempts.c["id", "family", "listed_at"])
        .where(attempts.c.person_id == person_id, attempts.c.listed_at.is_not(None))
        .order_by(attempts.c.listed_at.desc(), attempts.c.id.desc())
        .limit(MISTAKE_WINDOW)
        .subquery()
    )
    made = (
        select(answers.c.mistake, recent)
        .join_from(recent, answers, answers.c.attempt_id == recent.c.id)
        .where(answers.c.mistake.is_not(None), ~answers.c.after_solution)
        .distinct()
        .order_by(recent.c.listed_at.desc(), recent.c.id.desc())
    )
    where: dict[str, list[str]] = {}
    for row in connection.execute(made):
        if row.family in families():
            where.setdefault(row.mistake, []).append(row.family)
    found = [RepeatedMistake(name, tuple(slugs)) for name, slugs in where.items()]
    return sorted(found, key=lambda repeated: -len(repeated.families))


def commonest_in(family: str, mistakes: Sequence[RepeatedMistake]) -> RepeatedMistake | None:
    made = (each for each in mistakes if family in each.families)
    return max(made, key=lambda each: each.families.count(family), default=None)
