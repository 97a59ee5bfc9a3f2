"""Every lesson and reference page, found by looking in the folders of `problems/`."""

from collections.abc import Mapping
from functools import cache

from prunecv.catalogue.families import families
from prunecv.catalogue.statements import EVERY_BANK, asks_statements
from prunecv.catalogue.syllabus import chapter_titles
from prunecv.lessons.lesson import Lesson, read_lesson
from prunecv.paths import PROBLEMS


@cache
def _pages() -> list[Lesson]:
    folders = {slug: slug for slug in chapter_titles()} | {"reference": ""}
    return [
        read_lesson(path.stem, path.read_text(encoding="utf-8"), chapter)
        for folder, chapter in folders.items()
        for path in sorted((PROBLEMS / folder).glob("*.md"))
    ]


@cache
def lessons() -> Mapping[str, Lesson]:
    """By slug, in teaching order."""
    ordered = sorted(_pages(), key=lambda page: page.number)
    return {page.slug: page for page in ordered if page.number}


@cache
def references() -> Mapping[str, Lesson]:
    """The pages for looking things up, by slug."""
    return {page.slug: page for page in _pages() if not page.number}


def lesson_for(family: str, case: str | None = None) -> Lesson | None:
    """The lesson that teaches the family with this slug, or else the first of its chapter.

    Statements go by their `case`, which is their subject. A mix from every chapter has no lesson.
    """
    if family not in families():
        return None
    if asks_statements(families()[family]):
        named = (each for each in lessons().values() if case in each.subjects)
    else:
        named = (each for each in lessons().values() if family in each.families)
    chapter = None if family == EVERY_BANK else families()[family].chapter
    nearby = (it for it in lessons().values() if it.chapter == chapter)
    return next(named, None) or next(nearby, None)
