"""How hard each problem of an assignment was, and how well it told strong students from weak."""

from collections import defaultdict
from dataclasses import dataclass
from math import sqrt
from statistics import correlation, fmean

from sqlalchemy import select

from prunecv.classroom.gradebook import Gradebook, with_waiting
from prunecv.store.database import Record, Store
from prunecv.store.tables import attempts, problems

FEWEST = 5
_EASY, _HARD, _GOOD, _FAIR = 0.85, 0.4, 0.3, 0.15
# The standard deviations that chance passes, downwards, about one time in twenty.
_BY_CHANCE = 1.645
# Sums of floats may differ in their last digits where the marks are the same.
_PLACES = 9


@dataclass(frozen=True)
class Item:
    """`mean` is the share of its points that its `students` earned, a blank counting as 0.

    `discrimination` is the correlation between that share and their share of the other problems'
    points. It is None with too few students, or where either share is the same for all.
    """

    problem: Record
    students: int
    mean: float
    discrimination: float | None

    @property
    def difficulty(self) -> str:
        return "easy" if self.mean >= _EASY else "hard" if self.mean < _HARD else "moderate"

    @property
    def verdict(self) -> str:
        if self.discrimination is None:
            return ""
        # With no link at all, a correlation has a standard deviation of 1/√(n − 1).
        if self.discrimination <= -max(_FAIR, _BY_CHANCE / sqrt(self.students - 1)):
            return "check its key"
        bands = (("good", _GOOD), ("fair", _FAIR))
        return next((word for word, least in bands if self.discrimination >= least), "weak")


def of_assignment(store: Store, book: Gradebook, assignment_id: int) -> list[Item]:
    """Of the book's students who have answered anything, each on the problems they were asked.

    A problem that is yet to be marked by hand is left out for that student.
    """
    rows = {row.id: row for row in book.problems[assignment_id]}
    by_person = {each.person_id: each.id for each in book.students}
    query = select(*attempts.c["person_id", "problem_id"]).join(problems)
    earned: defaultdict[int, dict[int, float | None]] = defaultdict(dict)
    with store.read() as connection:
        waiting = with_waiting(connection, book).waiting
        for person, key in connection.execute(
            query.where(problems.c.assignment_id == assignment_id)
        ):
            if person in by_person and key in rows and (by_person[person], key) not in waiting:
                earned[person][key] = book.earned(by_person[person], key, rows[key].points)
    marks = [
        {key: points or 0.0 for key, points in own.items()}
        for own in earned.values()
        if any(points is not None for points in own.values())
    ]
    items = []
    for key, row in rows.items():
        if theirs := [own for own in marks if key in own]:
            mean = fmean(own[key] / row.points for own in theirs)
            items.append(Item(row, len(theirs), mean, _discrimination(row, rows, theirs)))
    return items


def _discrimination(
    row: Record, rows: dict[int, Record], marks: list[dict[int, float]]
) -> float | None:
    shares, rests = [], []
    for own in marks:
        if others := [key for key in own if key != row.id and not rows[key].dropped]:
            rest = sum(own[key] for key in others) / sum(rows[key].points for key in others)
            shares.append(round(own[row.id] / row.points, _PLACES))
            rests.append(round(rest, _PLACES))
    if len(shares) < FEWEST or len({*shares}) == 1 or len({*rests}) == 1:
        return None
    return correlation(shares, rests)
