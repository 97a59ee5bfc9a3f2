"""Simulated learners, whose true knowledge is known.

They do not follow the readiness model. Their knowledge is a probability, drawn from beta
distributions. It rises with each lesson and exercise, and fades more slowly after each review.
"""

from dataclasses import dataclass, field
from datetime import date, timedelta

import numpy as np

from prunecv.catalogue.mock_paper import QUESTIONS, expected_shares
from prunecv.catalogue.outcomes import kinds
from prunecv.lessons import lessons
from prunecv.study import review
from prunecv.study.plan import layout, placement
from prunecv.study.plan.learner import describe, taught_by
from prunecv.study.plan.tasks import Day
from prunecv.study.readiness import estimate
from prunecv.study.readiness.evidence import GUESS_IN_PARTS
from prunecv.study.readiness.model import Observation

START = date(2027, 3, 1)
SHARES = np.array([expected_shares()[kind] for kind in kinds()])
FAMILIES = np.array([kind.family.slug for kind in kinds()])
OUTCOMES = np.array([kind.outcome for kind in kinds()])


class Simulated:
    """`start` is about the share that they know at first, and `topics` overrides it for some."""

    def __init__(self, seed, start=None, topics=None):
        self.dice = dice = np.random.default_rng(seed)
        start = dice.uniform(0.02, 0.9) if start is None else start

        def about(mean, firmness):
            mean = np.clip(mean, 0.01, 0.99)
            return dice.beta(firmness * mean, firmness * (1 - mean))

        names = sorted({kind.topic for kind in kinds()})
        by_topic = {name: about(start, 12) for name in names} | (topics or {})
        self.base = about(np.array([by_topic[kind.topic] for kind in kinds()]), 6)
        self.learnt = np.zeros(len(kinds()))
        self.half_life = np.full(len(kinds()), dice.uniform(10, 40))
        self.rate = dice.uniform(0.1, 0.4)
        self.day, self.seen = START, []

    @property
    def known(self):
        return self.base + (1 - self.base) * self.learnt

    @property
    def right(self):
        """Each kind's true chance in a five-choice question."""
        return 0.2 + 0.8 * self.known

    def wait(self, days=1):
        self.learnt *= 0.5 ** (days / self.half_life)
        self.day += timedelta(days=days)

    def _learn(self, which, amount):
        self.learnt[which] += min(amount, 1) * (1 - self.learnt[which])

    def read(self, lesson):
        self._learn(np.isin(FAMILIES, taught_by()[lesson]), 1.5 * self.rate)

    def answer(self, at, in_paper=False):
        guess = 0.2 if in_paper or kinds()[at].subject else GUESS_IN_PARTS
        is_right = bool(self.dice.random() < guess + (1 - guess) * self.known[at])
        self.seen.append(Observation((int(at),), self.day, is_right, guess, in_paper))
        self._learn(at, self.rate)
        self.half_life[at] *= 1.6
        return FAMILIES[at], is_right

    def practise(self, family):
        return self.answer(self.dice.choice(np.flatnonzero(family == FAMILIES)))

    def sit_mock(self, questions=QUESTIONS):
        asked = self.dice.choice(len(SHARES), questions, p=SHARES)
        return [self.answer(at, in_paper=True) for at in asked]

    def sit_placement(self):
        asked = [self.dice.choice(np.flatnonzero(it == OUTCOMES)) for it in placement.outcomes()]
        return [self.answer(at, in_paper=True) for at in asked]

    def study(self, days):
        """A lesson a day with its exercises, and five reviews of what has been met."""
        order, met = [*lessons()], []
        for at in range(days):
            own = taught_by()[order[at]] if at < len(order) else ()
            if own:
                self.read(order[at])
            met += own
            for family in (*own, *self.dice.choice(met, min(5, len(met)), replace=False)):
                self.practise(family)
            self.wait()


@dataclass
class Follower:
    """A simulated learner who does what the plan says. `days` is the calendar as it turned out."""

    learner: Simulated
    memories: dict = field(default_factory=dict)
    read: set = field(default_factory=set)
    missed: set = field(default_factory=set)
    mocks: list = field(default_factory=list)
    days: list = field(default_factory=list)

    def _record(self, family, is_right):
        memory = self.memories.get(family)
        self.memories[family] = review.after_review(memory, self.learner.day, float(is_right))
        self.missed.discard(family)

    def take_placement(self):
        for family, is_right in self.learner.sit_placement():
            if is_right:
                self._record(family, True)

    def calendar(self, timetable):
        described = describe(
            self.learner.day,
            self.learner.seen,
            memories=self.memories,
            missed=self.missed,
            lessons_done=self.read,
            mocks_sat=self.mocks,
            exam=timetable.exam,
        )
        return layout.lay_out(described, timetable, self.learner.day)

    def _do(self, task):
        if task.kind == "lesson":
            self.learner.read(task.slug)
            self.read.add(task.slug)
        elif task.kind == "mock":
            results = self.learner.sit_mock(task.questions)
            for result in results:
                self._record(*result)
            self.missed |= {family for family, is_right in results if not is_right}
            self.mocks.append(self.learner.day)
        else:
            self._record(*self.learner.practise(task.slug))

    def follow(self, timetable, days):
        for _ in range(days):
            self.days.append(self.calendar(timetable).days[0])
            for task in self.days[-1].tasks:
                self._do(task)
            self.learner.wait()

    def stay_away(self, days):
        for _ in range(days):
            self.days.append(Day(self.learner.day, ()))
            self.learner.wait()


def _studied(days, mocks=0, away=0):
    def live(learner):
        learner.study(days)
        for _ in range(mocks):
            learner.sit_mock()
            learner.wait()
        learner.wait(away)

    return live


HISTORIES = {
    "The placement test": Simulated.sit_placement,
    "One mock exam": _studied(0, mocks=1),
    "Ten days of lessons": _studied(10),
    "Six weeks of study": _studied(42),
    "Six weeks, and two mock exams": _studied(42, mocks=2),
    "The same, then 90 days away": _studied(42, mocks=2, away=90),
}


@dataclass(frozen=True)
class Calibration:
    """The shares of truths that lay in their intervals. The rest is in marks out of 35."""

    expected_score: float
    outcomes: float
    next_paper: float
    bias: float
    error: float
    width: float


def calibration(history, seeds):
    rows = []
    for seed in seeds:
        learner = Simulated(seed)
        HISTORIES[history](learner)
        found = estimate.assess(learner.seen, learner.day, with_trend=False)
        overall, truth = found.overall, learner.right @ SHARES
        inside = [
            each.estimate.low
            <= np.average(learner.right, weights=SHARES * (each.title == OUTCOMES))
            <= each.estimate.high
            for each in found.gaps
        ]
        paper = learner.dice.binomial(QUESTIONS, truth)
        rows.append(
            (
                overall.low <= truth <= overall.high,
                np.mean(inside),
                found.one_paper[0] <= paper <= found.one_paper[1],
                QUESTIONS * (overall.mean - truth),
                QUESTIONS * abs(overall.mean - truth),
                QUESTIONS * (overall.high - overall.low),
            )
        )
    return Calibration(*np.mean(rows, axis=0))


def written(days):
    """A calendar as text: each day's minutes, and a letter for each task."""
    letters = {"lesson": "L", "new": "n", "miss": "!", "review": "r", "practice": "p", "mock": "M"}
    return "\n".join(
        f"{day.day:%a %d %b} {day.minutes:4} {''.join(letters[it.kind] for it in day.tasks)}"
        for day in days
    )
