"""What the plan knows of a learner: their need of each family, and the lessons left."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from statistics import fmean

from prunecv.catalogue.families import families
from prunecv.catalogue.mock_paper import QUESTIONS, expected_shares
from prunecv.catalogue.outcomes import kinds
from prunecv.catalogue.syllabus import syllabus
from prunecv.lessons import Lesson, lessons
from prunecv.study.plan import tasks
from prunecv.study.readiness.estimate import belief_on
from prunecv.study.readiness.model import Observation
from prunecv.study.review import Memory

# A lesson is not planned for someone who knows this much of its exercises.
_KNOWN_ENOUGH = 0.7
# A topic is weak where its share right in papers is this far below that of the other topics.
_WEAKER_BY = 0.3
_WELL_KNOWN = 0.85
_LEAST_SHARE = 0.002


@dataclass(frozen=True)
class Need:
    """A family's `share` of the mock exam, and the chance that its questions are `known`.

    One without a `memory` is new. It `is_missed` until a mock exam's miss has been retried.
    """

    share: float
    known: float
    memory: Memory | None = None
    is_missed: bool = False

    @property
    def gap(self) -> float:
        return self.share * (1 - self.known)

    @property
    def is_well_known(self) -> bool:
        """If so, its review waits behind new work even when it is due."""
        return self.known >= _WELL_KNOWN


@dataclass(frozen=True)
class Learner:
    """`needs` are by family, and `lessons_known` are those that their answers make needless."""

    needs: Mapping[str, Need]
    lessons_left: frozenset[str]
    lessons_known: frozenset[str] = frozenset()
    weak_topics: frozenset[str] = frozenset()
    mocks_sat: tuple[date, ...] = ()


def topic_of(lesson: Lesson) -> str:
    return syllabus().chapters[lesson.chapter].topic


@cache
def taught_by() -> Mapping[str, tuple[str, ...]]:
    """The exam's families, by the lesson after which they can be answered.

    One that no lesson names, such as a chapter's statements, waits for its chapter's last
    lesson with exercises. A lesson without any goes beyond the exam, so nothing waits for it.
    """
    taught: dict[str, list[str]] = {slug: [] for slug in lessons()}
    for slug in dict.fromkeys(kind.family.slug for kind in kinds()):
        named = [each for each in lessons().values() if slug in each.families]
        chapter = families()[slug].chapter
        nearby = [each for each in lessons().values() if each.chapter == chapter and each.families]
        taught[(named[:1] or nearby or [*lessons().values()])[-1].slug].append(slug)
    return {slug: tuple(own) for slug, own in taught.items()}


def _paper_results(seen: Sequence[Observation]) -> dict[str, list[bool]]:
    """The latest, by topic. Papers ask about every topic alike, which practice does not."""
    results: dict[str, list[bool]] = {}
    for each in [each for each in seen if each.in_paper][-2 * QUESTIONS :]:
        results.setdefault(kinds()[each.kinds[0]].topic, []).append(each.is_right)
    return results


def _weak_topics(results: Mapping[str, list[bool]]) -> frozenset[str]:
    def is_weak(topic: str) -> bool:
        others = [each for other, own in results.items() if other != topic for each in own]
        return bool(others) and fmean(results[topic]) <= fmean(others) - _WEAKER_BY

    return frozenset(filter(is_weak, results))


def _estimates(seen: Sequence[Observation], today: date) -> dict[str, Need]:
    """Each family's share, and how well it is known."""
    shares: dict[str, float] = defaultdict(float)
    earned: dict[str, float] = defaultdict(float)
    for kind, known in zip(kinds(), belief_on(today, seen).known(), strict=True):
        share = max(expected_shares()[kind], _LEAST_SHARE)
        shares[kind.family.slug] += share
        earned[kind.family.slug] += share * float(known)
    return {slug: Need(share, earned[slug] / share) for slug, share in shares.items()}


def _only_in_papers(seen: Sequence[Observation]) -> set[str]:
    """The families that a paper has asked, and that were never practised."""
    met = {(kinds()[at].family.slug, each.in_paper) for each in seen for at in each.kinds}
    return {slug for slug, _ in met if (slug, False) not in met}


def describe(
    today: date,
    seen: Sequence[Observation] = (),
    *,
    memories: Mapping[str, Memory],
    missed: Collection[str] = (),
    lessons_done: Collection[str] = (),
    left_out: Collection[str] = (),
    mocks_sat: Sequence[date] = (),
    exam: date | None = None,
) -> Learner:
    """`left_out` are the items that were skipped for good. An extension is planned only if missed.

    A lesson counts as known only on direct evidence: a paper's, or that of all its exercises.
    What only a paper has asked is new work while its lesson is left, until the revision begins.
    """
    estimates, results = _estimates(seen, today), _paper_results(seen)
    weak = _weak_topics(results)

    def is_known(lesson: Lesson) -> bool:
        own, topic = taught_by()[lesson.slug], topic_of(lesson)
        is_shown = any(results.get(topic, ())) and topic not in weak
        return (
            bool(own)
            and (is_shown or all(slug in memories for slug in own))
            and fmean(estimates[slug].known for slug in own) >= _KNOWN_ENOUGH
        )

    undone = [each for slug, each in lessons().items() if slug not in lessons_done]
    wanted = [each for each in undone if tasks.lesson(each.slug).item not in left_out]
    known = frozenset(each.slug for each in wanted if is_known(each))
    left = frozenset(each.slug for each in wanted) - known
    if exam and today < exam - tasks.REVISION:
        unmet = {slug for lesson in left for slug in taught_by()[lesson]} & _only_in_papers(seen)
        memories = {slug: memory for slug, memory in memories.items() if slug not in unmet}
    return Learner(
        needs={
            slug: Need(estimate.share, estimate.known, memories.get(slug), slug in missed)
            for slug, estimate in (dict.fromkeys(missed, Need(0, 0)) | estimates).items()
            if tasks.exercise("new", slug).item not in left_out
        },
        lessons_left=left,
        lessons_known=known,
        weak_topics=weak,
        mocks_sat=tuple(mocks_sat),
    )
