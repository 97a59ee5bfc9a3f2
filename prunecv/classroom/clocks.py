"""Clocks that run past a test's present times, since they started before those were changed.

No edit shortens one, because a mistyped date would end everybody's test. An instructor who means
it does so by a press of its own.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection

from prunecv.blocks.notation import counted
from prunecv.classroom import windows
from prunecv.classroom.record import Edit
from prunecv.store.database import Record, change
from prunecv.store.tables import papers

# A student whose time is cut keeps this long, in which their page learns of it.
NOTICE = timedelta(minutes=2)


@dataclass(frozen=True)
class Overrun:
    """A running clock, which `ends` later than it `would_end` if it were shortened now."""

    paper_id: int
    ends: datetime
    would_end: datetime


def overruns(connection: Connection, assignment: Record, now: datetime) -> list[Overrun]:
    if assignment.kind != "test":
        return []
    running = windows.opened(assignment).where(
        papers.c.finished_at.is_(None), papers.c.ends_at > now + NOTICE
    )
    found = []
    for paper in connection.execute(running):
        terms = windows.terms(assignment, windows.window(assignment, paper), paper.started_at)
        if terms["ends_at"] < paper.ends_at:
            found.append(Overrun(paper.id, paper.ends_at, max(terms["ends_at"], now + NOTICE)))
    return found


def shorten(edit: Edit, assignment_id: int) -> int:
    """Holds running clocks to the test's present times, and gives how many it has shortened."""
    found = overruns(edit.connection, edit.assignment(assignment_id), edit.now)
    for each in found:
        change(edit.connection, papers, each.paper_id, ends_at=each.would_end)
    if found:
        edit.note(f"Shortened {counted(len(found), 'running clock')}", assignment_id=assignment_id)
    return len(found)
