"""Every lesson and reference page, found by looking in `problems/lessons`."""

from collections.abc import Mapping
from functools import cache

from prunecv.lessons.lesson import Lesson, read_lesson
from prunecv.paths import PROBLEMS


@cache
def _pages() -> list[Lesson]:
    paths = sorted((PROBLEMS / "lessons").glob("*.md"))
    return [read_lesson(path.stem, path.read_text(encoding="utf-8")) for path in paths]


@cache
def lessons() -> Mapping[str, Lesson]:
    """By slug, in teaching order."""
    ordered = sorted(_pages(), key=lambda page: page.number)
    return {page.slug: page for page in ordered if page.number}


@cache
def references() -> Mapping[str, Lesson]:
    """The pages for looking things up, by slug."""
    return {page.slug: page for page in _pages() if not page.number}


def lesson_for(family: str) -> Lesson | None:
    """The lesson that teaches the family with this slug."""
    return next((lesson for lesson in lessons().values() if family in lesson.families), None)
