"""Laying out the days until the exam. It reads nothing but its arguments.

The plan is laid out afresh each day from what is left, which is how a missed day is spread over the
rest. Later days suppose that each task is done on its day, and that each review is passed.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from prunecv.catalogue.families import families
from prunecv.study import review
from prunecv.study.plan import new_work, pacing, tasks
from prunecv.study.plan.learner import Learner, Need
from prunecv.study.plan.tasks import REVIEW_MINUTES, Day, Task, Timetable, minutes_for

_MOST_DAYS = 364
_REST = timedelta(days=2)
# What is supposed of a family once it has been learnt.
_LEARNT = 0.5
# What is at stake even in a family that is well known, as a share of its marks.
_SLIPPING = 0.2


@dataclass(frozen=True)
class Calendar:
    """`unplaced` is the new work that there is no time for."""

    days: tuple[Day, ...]
    unplaced: tuple[Task, ...] = ()


def after(learner: Learner, day: Day) -> Learner:
    """The learner as they should be once that day's tasks are done."""
    needs = dict(learner.needs)
    for task in day.tasks:
        if task.is_exercise and (need := needs.pop(task.slug, None)) and need.share:
            memory = review.after_review(need.memory, day.day)
            needs[task.slug] = Need(need.share, max(need.known, _LEARNT), memory)
    read = {task.slug for task in day.tasks if task.kind == "lesson"}
    sat = [day.day for task in day.tasks if task.kind == "mock"]
    return replace(
        learner,
        needs=needs,
        lessons_left=learner.lessons_left - read,
        mocks_sat=(*learner.mocks_sat, *sat),
    )


def _reviews(learner: Learner, day: date) -> list[Task]:
    """Misses, then what is due, then practice. Each goes by the marks at stake and the wait."""
    ranked: list[tuple[int, float, str, tasks.TaskKind]] = []
    for slug, need in learner.needs.items():
        if need.memory and need.memory.reviewed < day:
            waited = day - need.memory.reviewed
            urgency = (need.gap + _SLIPPING * need.share) * waited.days**3
            if need.is_missed:
                ranked.append((0, -urgency, slug, "miss"))
            elif need.memory.due <= day and not need.is_well_known:
                ranked.append((1, -urgency, slug, "review"))
            elif waited >= _REST:
                ranked.append((2, -urgency, slug, "practice"))
    return [tasks.exercise(kind, slug) for _, _, slug, kind in sorted(ranked)]


def _leading(work: Sequence[Task], room: float, wanted: float) -> list[Task]:
    """The first tasks: as near the minutes `wanted` as can be, and within the `room`."""
    used, taken = 0, []
    for task in work:
        if used + task.minutes > room or used + task.minutes / 2 > wanted:
            break
        used += task.minutes
        taken.append(task)
    return taken


def _mixed(work: Sequence[Task]) -> list[Task]:
    return review.mixed(work, lambda task: families()[task.slug].chapter)


def _fill(reviews: Sequence[Task], new: Sequence[Task], room: int, pace: float) -> list[Task]:
    """New work gets its `pace`. The rest goes to what is due, more new work, and then practice."""
    fitting = (room - minutes_for(_leading(new, room, pace))) // REVIEW_MINUTES
    due = [task for task in reviews if task.kind != "practice"][:fitting]
    room -= minutes_for(due)
    learnt = _leading(new, room, room)
    extra = reviews[len(due) :][: (room - minutes_for(learnt)) // REVIEW_MINUTES]
    return [*_mixed(due), *learnt, *_mixed(extra)]


def _days(
    learner: Learner,
    new: Sequence[Task],
    loads: Mapping[date, int],
    mocks: Mapping[date, Task],
    exam: date,
) -> Iterator[Day]:
    for_learning = sum(load for day, load in loads.items() if day < exam - tasks.REVISION)
    for day, load in loads.items():
        share = min(minutes_for(new) / max(for_learning, 1), pacing.NEW_SHARE)
        work = _fill(_reviews(learner, day), new, load, share * load) if load else []
        planned = Day(day, (*work, *([mocks[day]] if day in mocks else [])))
        yield planned
        learner, for_learning = after(learner, planned), for_learning - load
        new = new[sum(not task.is_review for task in work) :]


def lay_out(learner: Learner, timetable: Timetable, start: date, spent: int = 0) -> Calendar:
    """From `start`, of which some minutes may be `spent` already, to the eve of the exam.

    It stops after a year. If a level load leaves new work over, every minute is used. If that does
    too, the heaviest gaps go first.
    """
    exam, new = timetable.exam, new_work.in_course_order(learner)
    dates = (start + timedelta(days=at) for at in range(min((exam - start).days, _MOST_DAYS)))
    room = {day: timetable.minutes[day.weekday()] for day in dates}
    if not room:
        return Calendar((), tuple(new))
    free = room | {start: max(0, room[start] - spent)}
    mocks = pacing.mock_exams(free, exam, minutes_for(new), learner.mocks_sat)
    taken = {day: room[day] - free[day] for day in room}
    taken |= {day: taken[day] + mock.minutes for day, mock in mocks.items()}

    def attempt(order: Sequence[Task], most: int) -> Calendar:
        loads = {day: max(0, min(room[day], most) - taken[day]) for day in room}
        days = tuple(_days(learner, order, loads, mocks, exam))
        placed = {task for day in days for task in day.tasks}
        return Calendar(days, tuple(task for task in order if task not in placed))

    for most in (pacing.level(room, learner, minutes_for(new)), pacing.MOST_MINUTES):
        if not (calendar := attempt(new, most)).unplaced:
            return calendar
    return attempt(new_work.heaviest_first(learner), pacing.MOST_MINUTES)
