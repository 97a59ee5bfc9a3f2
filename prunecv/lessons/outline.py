"""The course by chapter: each one's lessons, formula sheet, exercises and sets.

Each list is made when a page asks for it, so a page that shows no exercise reads no question.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache, cached_property

from prunecv.catalogue.families import families
from prunecv.catalogue.sets import ProblemSet, bundled_sets
from prunecv.catalogue.syllabus import Topic, chapter_titles, syllabus
from prunecv.lessons.catalogue import lessons, references
from prunecv.lessons.lesson import Lesson
from prunecv.paths import PROBLEMS
from prunecv.questions.family import Family


@dataclass(frozen=True)
class ChapterOutline:
    slug: str
    title: str
    topic: Topic

    @cached_property
    def lessons(self) -> list[Lesson]:
        return [each for each in lessons().values() if each.chapter == self.slug]

    @cached_property
    def sheet(self) -> Lesson | None:
        shared = (each for each in references().values() if self.slug in each.sheet_of)
        return references().get(f"{self.slug}-formulas") or next(shared, None)

    @cached_property
    def families(self) -> list[Family]:
        return [each for each in families().values() if each.chapter == self.slug]

    @cached_property
    def sets(self) -> Mapping[str, ProblemSet]:
        return _sets_in(f"{self.slug}/sets")


def _sets_in(folder: str) -> Mapping[str, ProblemSet]:
    """The lessons' sets come first, in the order of the lessons."""
    filed = sorted(path.stem for path in (PROBLEMS / folder).glob("*.toml"))
    return {slug: bundled_sets()[slug] for slug in (*lessons(), *filed) if slug in filed}


@cache
def general_sets() -> Mapping[str, ProblemSet]:
    """The sets that belong to no one chapter."""
    return _sets_in("sets")


@cache
def chapters() -> Mapping[str, ChapterOutline]:
    """By slug, in teaching order."""
    topics, planned = syllabus().topics, syllabus().chapters
    return {
        slug: ChapterOutline(slug, title, topics[planned[slug].topic])
        for slug, title in chapter_titles().items()
    }


def by_topic(only: Collection[str] | None = None) -> list[tuple[Topic, list[ChapterOutline]]]:
    """The exam's topics in the syllabus's order, each with its chapters, or `only` some."""
    wanted = [each for slug, each in chapters().items() if only is None or slug in only]
    return [
        (topic, own)
        for topic in syllabus().topics.values()
        if (own := [each for each in wanted if each.topic == topic])
    ]
