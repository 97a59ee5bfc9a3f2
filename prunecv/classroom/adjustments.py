"""An instructor's exceptions: extra time, overrides and dropped problems. Each leaves a record."""

from dataclasses import replace
from datetime import timedelta

from pydantic import BaseModel, Field

from prunecv.classroom import clocks, times, windows
from prunecv.classroom.record import Edit
from prunecv.classroom.times import Points, TypedDecimal, WallTime
from prunecv.parsing.errors import InputError
from prunecv.store.database import Record, change, find, lock, put
from prunecv.store.tables import extensions, overrides, papers, problems, students

COMMENT = "Comment"


class Reason(BaseModel):
    reason: str = Field(max_length=500)


class Comment(BaseModel):
    comment: str = Field(max_length=2_000)


class Override(Reason):
    """Points that an instructor sets. Without points, the marks count again."""

    points: Points | None = None


class Extension(BaseModel):
    due_at: WallTime | None = Field(default=None, title="Due")
    extra_minutes: int = Field(default=0, ge=0, le=1_440)
    reopen: bool = False
    anywhere: bool = False
    reason: str = Field(default="", max_length=500)


class Accommodation(BaseModel):
    factor: TypedDecimal = Field(ge=1, le=5, decimal_places=2, title="Time on tests")


def accommodate(edit: Edit, student_id: int, new: Accommodation) -> None:
    """Multiplies a student's time on every test. One that has begun never gets shorter."""
    percent = int(new.factor * 100)
    if lock(edit.connection, students, student_id).time_percent != percent:
        change(edit.connection, students, student_id, time_percent=percent)
        windows.refresh_class(edit.connection, edit.klass.id, edit.now, student_id)
        edit.note(f"Time on every test: × {times.points(percent / 100)}", student_id=student_id)


def extend(edit: Edit, assignment_id: int, student_id: int, new: Extension) -> None:
    assignment, connection = edit.assignment(assignment_id), edit.connection
    own = windows.own_times(connection, assignment_id, student_id)
    usual = windows.window(assignment, windows.OwnTimes(section_due_at=own.section_due_at)).due
    if new.due_at and (usual is None or new.due_at < usual):
        raise InputError(
            "An extension must be later than the assignment’s own due time, so it needs one."
        )
    about = {"assignment_id": assignment_id, "student_id": student_id}
    old = find(connection, extensions, **about)
    if not (old or new.due_at or new.extra_minutes or new.reopen or new.anywhere):
        raise InputError("Give a due time or some extra minutes.")
    more = {"extra_minutes": new.extra_minutes, "anywhere": new.anywhere}
    put(connection, extensions, **about, due_at=new.due_at, **more)
    person_id = lock(connection, students, student_id).person_id
    paper = find(connection, papers, assignment_id=assignment_id, person_id=person_id)
    granted = [
        new.due_at and f"due {times.moment(new.due_at, edit.klass.time_zone)}",
        new.extra_minutes and f"{new.extra_minutes} extra minutes",
        "from outside the exam room" * new.anywhere,
    ]
    if paper and paper.kind == "test":
        paper = lock(connection, papers, paper.id)
        if paper.released_at:
            own = replace(own, extended_to=new.due_at, extra_minutes=new.extra_minutes)
            granted.append(_offer_make_up(edit, windows.window(assignment, own), paper, new))
        else:
            granted.append(_move_clock(edit, paper, old.extra_minutes if old else 0, new))
    windows.refresh(connection, assignment_id, edit.now, student_id)
    is_reopened = new.reopen and paper and paper.kind == "test" and not paper.released_at
    if paper and is_reopened and lock(connection, papers, paper.id).ends_at <= edit.now:
        raise InputError("The test’s time has run out. Give enough extra minutes to reopen it.")
    edit.note(
        f"Extension: {', '.join(each for each in granted if each) or 'none'}", new.reason, **about
    )


def _offer_make_up(edit: Edit, own: windows.Window, paper: Record, new: Extension) -> str:
    is_open = not own.is_closed(edit.now)
    if new.reopen and not is_open:
        raise InputError(
            "This student’s solutions are released, so they can only sit it again with fresh "
            "numbers. Give them a due time that is still to come."
        )
    may_resit = is_open and bool(new.due_at or new.reopen)
    change(edit.connection, papers, paper.id, may_resit=may_resit)
    return "a make-up with fresh numbers" * may_resit


def _move_clock(edit: Edit, paper: Record, old_minutes: int, new: Extension) -> str:
    """Moves the end of a test.

    Minutes that were given by mistake can be taken back, but not those already used.
    """
    moved = paper.ends_at + timedelta(minutes=new.extra_minutes - old_minutes)
    ends = max(moved, min(paper.ends_at, edit.now + clocks.NOTICE))
    finished = None if new.reopen else paper.finished_at
    change(edit.connection, papers, paper.id, ends_at=ends, finished_at=finished)
    return "test reopened" * new.reopen


def override(
    edit: Edit, problem_id: int, student_id: int, new: Override, before: float | None
) -> None:
    problem = lock(edit.connection, problems, problem_id)
    key = {"problem_id": problem_id, "student_id": student_id}
    if new.points is None:
        if not edit.connection.execute(overrides.delete().filter_by(**key)).rowcount:
            raise InputError(
                f"Type the points. Problem {problem.position} has no override to withdraw."
            )
        what = "override withdrawn"
    elif float(new.points) > problem.points:
        raise InputError(
            f"Problem {problem.position} is worth at most {times.points(problem.points)}."
        )
    else:
        put(edit.connection, overrides, **key, points=float(new.points))
        old = "no mark" if before is None else times.points(before)
        what = f"overridden, from {old} to {times.points(float(new.points))}"
    edit.note(
        f"Problem {problem.position}: {what}",
        new.reason,
        assignment_id=problem.assignment_id,
        student_id=student_id,
        told=True,
    )


def comment(edit: Edit, assignment_id: int, student_id: int, new: Comment) -> None:
    """A remark that changes no mark. The student is shown it with their marks."""
    edit.note(COMMENT, new.comment, assignment_id=assignment_id, student_id=student_id, told=True)


def set_dropped(edit: Edit, problem: Record, dropped: bool, reason: str) -> None:
    """Drops a problem, or counts it again.

    A dropped problem counts for nobody, and the assignment is out of fewer points. One in a pool
    gives its points to those who were asked it, since the others were asked another in its place.
    """
    change(edit.connection, problems, problem.id, dropped=dropped)
    what = f"Problem {problem.position}: {'dropped' if dropped else 'counted again'}"
    edit.note(what, reason, assignment_id=problem.assignment_id, told=True)
