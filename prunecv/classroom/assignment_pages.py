"""What an instructor is shown of one assignment: its problems, its results, a student's work."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from prunecv.classroom import (
    assignments,
    clocks,
    gradebook,
    holds,
    misconceptions,
    problems,
    record,
    release,
    remarking,
    windows,
)
from prunecv.classroom.assistants import Sections
from prunecv.classroom.gradebook import Gradebook
from prunecv.classroom.holds import Held
from prunecv.classroom.misconceptions import Misconception
from prunecv.classroom.windows import Window
from prunecv.parsing.errors import InputError
from prunecv.store import tables
from prunecv.store.database import Record, Store, find
from prunecv.work import attempts
from prunecv.work.attempts import Stored

_COMMONEST_MISTAKES = 3


def has_started(store: Store, assignment: Record) -> bool:
    """Whether a student has opened it, after which its editors warn of what a change does."""
    with store.read() as connection:
        return assignments.is_started(connection, assignment)


@dataclass(frozen=True)
class ProblemList:
    """An assignment's problems in order, and whether a student has `started` on them."""

    rows: list[Record]
    started: bool


def problem_list(store: Store, assignment: Record) -> ProblemList:
    with store.read() as connection:
        rows = problems.of(connection, assignment.id)
        return ProblemList(rows, assignments.is_started(connection, assignment))


def overruns(store: Store, assignment: Record) -> list[clocks.Overrun]:
    with store.read() as connection:
        return clocks.overruns(connection, assignment, store.now())


def counted_problems(store: Store, assignment: Record) -> list[Record]:
    """The problems that are not dropped, for a file or an export."""
    kept = [row for row in problem_list(store, assignment).rows if not row.dropped]
    if not kept:
        raise InputError("The assignment has no problems yet.")
    return kept


def release_overview(store: Store, assignment: Record) -> release.Overview:
    with store.read() as connection:
        return release.overview(connection, assignment, store.now())


@dataclass(frozen=True)
class ResultsPage:
    """The class's grades, the mistakes that it `made`, and the answers that are `held`."""

    book: Gradebook
    made: list[Misconception]
    held: list[Held]
    now: datetime

    def to_follow_up(self, name: str | None) -> list[Misconception]:
        """The mistake of that name, or else the commonest few."""
        if name:
            chosen = [each for each in self.made if each.name == name]
        else:
            chosen = self.made[:_COMMONEST_MISTAKES]
        if not chosen:
            raise InputError("Nobody has made that mistake here.")
        return chosen


def results_page(store: Store, assignment: Record, sections: Sections = None) -> ResultsPage:
    with store.read() as connection:
        book = gradebook.read(connection, assignment.class_id, assignment.id, sections=sections)
        made = misconceptions.in_assignment(connection, assignment.id, book.students)
        # Accepting takes what had arrived by `now`, so it is read before the list.
        now = store.now()
        held = holds.in_assignment(connection, assignment, sections=sections)
        return ResultsPage(book, made, held, now)


def remarking_preview(store: Store, assignment: Record, problem: Record) -> remarking.Plan:
    with store.read() as connection:
        return remarking.plan(connection, assignment, problem)


def confirmed_changes(
    plan: remarking.Plan, fingerprint: str | None, with_reworded: bool
) -> list[remarking.Change]:
    """The changes that the instructor has agreed to, having seen a preview of that fingerprint."""
    if fingerprint != plan.fingerprint:
        raise InputError("The answers or the key have changed since the preview. Look at it again.")
    chosen = [each for each in plan.changes if with_reworded or not each.reworded]
    if not chosen:
        raise InputError("Everyone saw the earlier wording. Tick the box to re-mark them anyway.")
    return chosen


@dataclass(frozen=True)
class WorkPage:
    """One student's work. `rows` are their problems, and `drawn` their attempts, latest first."""

    book: Gradebook
    rows: Sequence[Record]
    paper: Record | None
    drawn: list[Stored]
    held: list[Held]
    extension: Record | None
    window: Window
    changes: list[Record]
    now: datetime


def work_page(store: Store, assignment: Record, student: Record) -> WorkPage:
    about = {"assignment_id": assignment.id, "student_id": student.id}
    with store.read() as connection:
        book = gradebook.read(connection, assignment.class_id, **about)
        paper = find(
            connection, tables.papers, assignment_id=assignment.id, person_id=student.person_id
        )
        drawn = attempts.load(connection, tables.attempts.c.paper_id == paper.id) if paper else []
        now = store.now()
        held = holds.in_assignment(connection, assignment, student.id)
        extension = find(connection, tables.extensions, **about)
        changes = record.entries(connection, None, **about)
        own = windows.own_times(connection, assignment.id, student.id)
    theirs = book.drawn | book.overrides.keys()
    rows = book.problems[assignment.id]
    return WorkPage(
        book=book,
        rows=[it for it in rows if not (it.pool and paper) or (student.id, it.id) in theirs],
        paper=paper,
        drawn=sorted(drawn, key=lambda each: -each.row.id),
        held=held,
        extension=extension,
        window=windows.window(assignment, own),
        changes=changes,
        now=now,
    )
