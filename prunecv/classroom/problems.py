"""An assignment's problems. Each is stored as its entry in a problem set."""

from collections.abc import Sequence
from dataclasses import replace
from operator import ne

from sqlalchemy import Connection, bindparam, select

from prunecv.catalogue.sets import MAX_PROBLEMS, Problem, ProblemSet, read_stored
from prunecv.classroom import times
from prunecv.classroom.assignments import clear_previews, is_started
from prunecv.classroom.record import Edit
from prunecv.parsing.errors import InputError, check_count
from prunecv.questions.drills import drill
from prunecv.questions.family import Variant
from prunecv.questions.model import ChoicePart
from prunecv.questions.schema import MAX_LEARNED
from prunecv.store.database import Record, add, change, lock
from prunecv.store.tables import assignments, overrides, problems

_OF_ASSIGNMENT = (
    select(problems).filter_by(assignment_id=bindparam("id")).order_by(problems.c.position)
)


def of(connection: Connection, assignment_id: int) -> list[Record]:
    return list(connection.execute(_OF_ASSIGNMENT, {"id": assignment_id}))


def problem(row: Record) -> Problem:
    return read_stored(row.entry)


def variant(row: Record, start: int) -> Variant:
    found = problem(row)
    if row.provokes and not (found.fixed or found.case):
        return drill(found.family, row.provokes, start)
    return found.variant(start)


def total(rows: Sequence[Record]) -> float:
    """A pool is worth as many of its problems as it draws, whichever of them are dropped."""
    pools = {row.pool: row.pool_draws * row.points for row in rows if row.pool}
    alone = (row.points for row in rows if not (row.pool or row.dropped))
    return float(sum(alone) + sum(pools.values()))


def as_set(assignment: Record, rows: Sequence[Record]) -> ProblemSet:
    return ProblemSet(assignment.title, assignment.notes, tuple(map(problem, rows)))


def _columns(given: Problem) -> dict[str, object]:
    return {
        "title": given.title,
        "points": float(given.points),
        "entry": given.as_stored(),
    }


def asking_the_same(edit: Edit, wanted: Problem, holding: str = "") -> list[Record]:
    """The class's problems that share its question, and so its learned mistakes.

    Those that are put as five choices are left out: a new mistake would change their choices.
    `holding` is a text that their entries must have.
    """
    name = '"question"' if wanted.is_own else f'"{wanted.family.slug}"'
    query = select(problems).join(assignments).where(assignments.c.class_id == edit.klass.id)
    query = query.where(*(problems.c.entry.contains(it, autoescape=True) for it in (name, holding)))
    if not wanted.family.is_literal:
        query = query.where(~assignments.c.five_choices)
    rows = edit.connection.execute(query.order_by(problems.c.id))
    return [row for row in rows if problem(row).is_same_question(wanted)]


def _with_what_was_learned(edit: Edit, new: Problem) -> Problem:
    known = (
        it for row in asking_the_same(edit, new, '"learned"') for it in problem(row).family.learned
    )
    every = tuple(dict.fromkeys([*new.family.learned, *known]))[:MAX_LEARNED]
    return new if every == new.family.learned else new.with_learned(every)


def append(edit: Edit, assignment_id: int, new: Sequence[Problem], **columns: object) -> None:
    assignment, count = edit.assignment(assignment_id), len(of(edit.connection, assignment_id))
    check_count(count + len(new), "problems", MAX_PROBLEMS)
    started = is_started(edit.connection, assignment)
    if started and assignment.kind == "test":
        raise InputError("Students have started this test, so no problem can be added to it.")
    for position, each in enumerate(new, start=count + 1):
        add(
            edit.connection,
            problems,
            assignment_id=assignment_id,
            position=position,
            **columns,
            **_columns(_with_what_was_learned(edit, each)),
        )
        if started:
            edit.note(f"Added problem {position}, “{each.title}”", assignment_id=assignment_id)
    clear_previews(edit.connection, assignment)


def update(edit: Edit, row: Record, new: Problem) -> None:
    """Students who have opened the problem keep it as it was. New points scale every mark."""
    assignment, old = edit.assignment(row.assignment_id), lock(edit.connection, problems, row.id)
    change(edit.connection, problems, row.id, **_columns(new))
    if _is_another(problem(old), new):
        change(edit.connection, problems, row.id, exposed_at=None)
    if old.points != float(new.points):
        scaled = overrides.c.points * float(new.points) / old.points
        edit.connection.execute(
            overrides.update().filter_by(problem_id=row.id).values(points=scaled)
        )
    clear_previews(edit.connection, assignment)
    if is_started(edit.connection, assignment) and _columns(new)["entry"] != old.entry:
        worth = f": from {times.points(old.points)} to {times.points(float(new.points))} points"
        edit.note(
            f"Edited problem {old.position}{worth * (old.points != float(new.points))}",
            assignment_id=assignment.id,
            told=old.points != float(new.points),
        )
    # A pool's problems stand in for each other, so they keep the same points.
    pooled = (it for it in of(edit.connection, assignment.id) if old.pool and it.pool == old.pool)
    if other := next((it for it in pooled if it.points != float(new.points)), None):
        update(edit, other, replace(problem(other), points=new.points))


def _is_another(old: Problem, new: Problem) -> bool:
    """Whether the old solution is of no use: both what it asks and its keys have changed."""
    if not (old.fixed and new.fixed):
        return True
    before, after = old.fixed.exercise, new.fixed.exercise
    keys = (
        [it.shown_key if isinstance(it, ChoicePart) else it.key for it in each.parts]
        for each in (before, after)
    )
    return before.prompt != after.prompt and ne(*keys)


def rearrange(edit: Edit, row: Record, by: int | None) -> None:
    """Moves the problem by some places, or with None, removes it."""
    assignment = edit.assignment(row.assignment_id)
    if is_started(edit.connection, assignment):
        raise InputError(
            "Students have started, so the order is fixed. You can drop a problem instead."
        )
    clear_previews(edit.connection, assignment)
    order = [each.id for each in of(edit.connection, assignment.id) if each.id != row.id]
    if by is not None:
        order.insert(max(0, lock(edit.connection, problems, row.id).position - 1 + by), row.id)
    elif assignment.published and not order:
        raise InputError("A published assignment needs a problem. Make it a draft first.")
    else:
        edit.connection.execute(problems.delete().filter_by(id=row.id))
    for position, problem_id in enumerate(order, start=1):
        change(edit.connection, problems, problem_id, position=position)
