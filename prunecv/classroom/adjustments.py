"""An instructor's exceptions: extensions, overrides and dropped problems. Each leaves a record."""

from decimal import Decimal
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field

from prunecv.classroom import times, windows
from prunecv.classroom.record import Edit
from prunecv.classroom.times import WallTime
from prunecv.reading.errors import InputError
from prunecv.store.database import Record, change, find, lock, put
from prunecv.store.tables import extensions, overrides, papers, problems, students

Points = Annotated[
    Decimal,
    BeforeValidator(lambda text: str(text).replace(",", ".")),
    Field(ge=0, le=1_000, decimal_places=2),
]


class Reason(BaseModel):
    reason: str = Field(max_length=500)


class Override(Reason):
    """Without points, the marks count again."""

    points: Points | None = None


class Extension(BaseModel):
    due_at: WallTime | None = Field(default=None, title="Due")
    extra_minutes: int = Field(default=0, ge=0, le=1_440)
    reopen: bool = False
    reason: str = Field(default="", max_length=500)


def extend(edit: Edit, assignment_id: int, student_id: int, new: Extension) -> None:
    usual = windows.window(edit.assignment(assignment_id)).due
    if new.due_at and (usual is None or new.due_at < usual):
        raise InputError(
            "An extension must be later than the assignment’s own due time, so it needs one."
        )
    about = {"assignment_id": assignment_id, "student_id": student_id}
    put(edit.connection, extensions, **about, due_at=new.due_at, extra_minutes=new.extra_minutes)
    windows.refresh(edit.connection, assignment_id, edit.now, student_id)
    granted = [
        new.due_at and f"due {times.moment(new.due_at, edit.klass.time_zone)}",
        new.extra_minutes and f"{new.extra_minutes} extra minutes",
    ]
    if new.reopen:
        person_id = lock(edit.connection, students, student_id).person_id
        if paper := find(edit.connection, papers, assignment_id=assignment_id, person_id=person_id):
            if paper.ends_at and paper.ends_at <= edit.now:
                raise InputError(
                    "The test’s time has run out. Give enough extra minutes to reopen it."
                )
            change(edit.connection, papers, paper.id, finished_at=None)
            granted.append("test reopened")
    edit.note(
        f"Extension: {', '.join(each for each in granted if each) or 'none'}", new.reason, **about
    )


def override(
    edit: Edit, problem_id: int, student_id: int, new: Override, before: float | None
) -> None:
    problem = lock(edit.connection, problems, problem_id)
    key = {"problem_id": problem_id, "student_id": student_id}
    if new.points is None:
        edit.connection.execute(overrides.delete().filter_by(**key))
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
    )


def set_dropped(edit: Edit, problem: Record, dropped: bool, reason: str) -> None:
    """A dropped problem counts for nobody, and the assignment is out of fewer points."""
    change(edit.connection, problems, problem.id, dropped=dropped)
    what = f"Problem {problem.position}: {'dropped' if dropped else 'counted again'}"
    edit.note(what, reason, assignment_id=problem.assignment_id)
