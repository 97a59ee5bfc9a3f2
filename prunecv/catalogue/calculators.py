"""Every calculator, by slug, in the order that the pages list them."""

from collections.abc import Iterator, Mapping
from functools import cache

from prunecv.calculators.listing import Listing
from prunecv.calculators.model import Calculator
from prunecv.catalogue.chapters import imported, offered, offered_by
from prunecv.catalogue.syllabus import Topic, chapter_titles, syllabus


@cache
def listings() -> Mapping[str, Listing]:
    """What the chapters list. No calculator is imported for this."""
    found = offered("calculators", "CALCULATORS")
    return dict(sorted(found.items(), key=lambda pair: pair[1].number))


class _Calculators(Mapping[str, Calculator]):
    """Each is imported when it is first asked for, so that none delays the server's start."""

    def __getitem__(self, slug: str) -> Calculator:
        calculator: Calculator = imported(listings()[slug].module).CALCULATOR
        return calculator

    def __iter__(self) -> Iterator[str]:
        return iter(listings())

    def __len__(self) -> int:
        return len(listings())


CALCULATORS: Mapping[str, Calculator] = _Calculators()


@cache
def chapter_of() -> Mapping[str, str]:
    """The slug of each calculator's chapter."""
    return {
        slug: chapter
        for chapter in chapter_titles()
        for slug in offered_by(chapter, "calculators", "CALCULATORS")
    }


def by_topic() -> list[tuple[Topic, list[Calculator]]]:
    """The exam's topics that have calculators, each with its own."""
    topic_of = {slug: syllabus().chapters[own].topic for slug, own in chapter_of().items()}
    return [
        (topic, own)
        for name, topic in syllabus().topics.items()
        if (own := [each for slug, each in CALCULATORS.items() if topic_of[slug] == name])
    ]
