"""Choosing a bundled family or set: a menu of chapters, and a menu of what one chapter holds.

`templates/macros/picker.html` shows it. A page then lists one chapter, however many there are.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from flask import request

from prunecv.catalogue.families import families
from prunecv.catalogue.sets import ProblemSet
from prunecv.lessons import outline
from prunecv.questions.family import Family

ACROSS = "across"


@dataclass(frozen=True)
class Picker:
    """`chapters` has the titles by slug. `families` and `sets` are those of `chapter`."""

    chapters: Mapping[str, str]
    chapter: str
    families: Sequence[Family]
    sets: Mapping[str, ProblemSet]


def picker(near: str = "") -> Picker:
    """It opens at the request's `chapter`, or else at that of the family or set called `near`."""
    chapters = outline.chapters()
    titles = {ACROSS: "Across chapters"} | {slug: each.title for slug, each in chapters.items()}
    asked = request.values.get("chapter", "")
    slug = asked if asked in titles else _chapter_of(near)
    if slug == ACROSS:
        unfiled = [each for each in families().values() if each.chapter not in chapters]
        return Picker(titles, slug, unfiled, outline.general_sets())
    return Picker(titles, slug, chapters[slug].families, chapters[slug].sets)


def first_set() -> str:
    """The slug of the set that the course starts with."""
    return next(slug for chapter in outline.chapters().values() for slug in chapter.sets)


def _chapter_of(source: str) -> str:
    holding = (
        slug
        for slug, chapter in outline.chapters().items()
        if any(each.slug == source for each in chapter.families) or source in chapter.sets
    )
    return next(holding, ACROSS)
