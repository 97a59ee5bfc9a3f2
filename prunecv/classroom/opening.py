"""Opening an assignment: drawing a person's paper, or fresh numbers for a further sitting."""

import secrets
from dataclasses import dataclass

from sqlalchemy import Connection, bindparam, select

from prunecv.classroom import drawing_ahead, entry, pools, problems, rooms, windows
from prunecv.classroom.drawing_ahead import Source, source_of
from prunecv.classroom.entry import Arrival
from prunecv.classroom.release import Schedule
from prunecv.classroom.student_assignments import StudentAssignment, drawn_for, find
from prunecv.parsing.errors import InputError
from prunecv.store import tables
from prunecv.store.database import Record, Store, add, change, hold, lock
from prunecv.store.tables import assignments, attempts, classes, people
from prunecv.work import papers
from prunecv.work.papers import ClosedError

_ITS_CLASS = select(assignments.c.class_id).filter_by(id=bindparam("assignment")).scalar_subquery()
# Students share the class's lock, which keeps out only an instructor's edit. It is taken first.
_LOCKS = select(
    select(classes.c.id).filter_by(id=_ITS_CLASS).with_for_update(read=True).scalar_subquery(),
    select(people.c.id)
    .filter_by(id=bindparam("person"))
    .with_for_update(key_share=True)
    .scalar_subquery(),
)
_Ready = dict[tuple[int, Source], papers.Question | None]


@dataclass(frozen=True)
class Started:
    """A paper, and its assignment as the person had it just `before`."""

    paper_id: int
    before: StudentAssignment


def _if_open(assigned: StudentAssignment | None) -> StudentAssignment:
    if assigned is None or not (assigned.state in ("ready", "working") or assigned.can_renew):
        raise ClosedError("The assignment is not open.")
    return assigned


def _to_draw(connection: Connection, assigned: StudentAssignment, seed: str) -> dict[int, Record]:
    """The problems that need drawing, by their places on the paper.

    The seed deals a new test. A make-up asks the same problems again, in the same places.
    """
    row, rows = assigned.row, problems.of(connection, assigned.row.id)
    if row.kind == "test" and not row.paper_id:
        return dict(enumerate(pools.deal(rows, row.shuffle_order, seed), start=1))
    drawn = drawn_for(connection, assigned)
    new = {it.position: it for it in rows if it.id not in drawn and not it.pool}
    return new | {
        drawn[it.id].position: it
        for it in rows
        if it.id in drawn and assigned.can_renew and _is_spent(assigned, it, drawn[it.id])
    }


def _is_spent(assigned: StudentAssignment, problem: Record, attempt: Record) -> bool:
    """Whether its solution was released, something else can be asked, and points are at stake."""
    can_differ = attempt.seed is not None or (attempt.exposed and not problem.exposed_at)
    is_finished = problem.dropped or (assigned.row.kind == "homework" and attempt.score == 1)
    return bool(can_differ and not is_finished)


def open_paper(store: Store, assigned: StudentAssignment, arrival: Arrival | None = None) -> int:
    """The id of a person's paper. It writes nothing if there is nothing left to draw."""
    if assigned.state == "working":
        with store.read() as connection:
            if not _to_draw(connection, assigned, seed=""):
                return int(assigned.row.paper_id)
    return start(store, assigned.row.id, assigned.person_id, arrival or Arrival()).paper_id


def start(store: Store, assignment_id: int, person_id: int, arrival: Arrival) -> Started:
    """Stores whatever has not been drawn for this person. A test's clock starts here.

    A question that was not drawn ahead is drawn between two transactions, so that nobody waits.
    """
    seed, ready = secrets.token_hex(), _Ready()
    while True:
        with store.write() as connection:
            hold(connection, _LOCKS, assignment=assignment_id, person=person_id)
            assigned = _if_open(find(connection, assignment_id, person_id, store.now()))
            if refusal := entry.refusal(connection, assigned, arrival):
                break  # A wrong code is counted, so this transaction must be kept.
            wanted = _to_draw(connection, assigned, seed)
            keys = {at: (row.id, source_of(row, assigned.row)) for at, row in wanted.items()}
            for key in keys.values():
                ready[key] = ready.get(key) or drawing_ahead.take(store, key[1])
            if not (missing := [at for at, key in keys.items() if not ready[key]]):
                asked = [(at, wanted[at], it) for at, key in keys.items() if (it := ready[key])]
                paper_id = _store(connection, assigned, asked)
                break
        for at in missing:
            ready[keys[at]] = drawing_ahead.draw(wanted[at], keys[at][1])
    if refusal:
        raise InputError(refusal)
    if assigned.window.room:
        rooms.forget(store)
    return Started(paper_id, assigned)


def _store(
    connection: Connection,
    assigned: StudentAssignment,
    asked: list[tuple[int, Record, papers.Question]],
) -> int:
    """Puts each problem's question at its place, and gives the paper's id."""
    assignment = assigned.row
    if not (asked or assignment.paper_id):
        raise ClosedError("The assignment has no problems yet.")
    if assigned.state == "working" and not asked:
        return int(assignment.paper_id)
    paper_id = _begin(connection, assigned, [row for _, row, _ in asked])
    schedule = Schedule(connection, assignment.class_id)
    placed = [
        papers.Placed(
            position,
            question,
            problem_id=row.id,
            exposed=not assigned.is_preview and schedule.is_exposed(row, assigned.now),
        )
        for position, row, question in asked
    ]
    if assignment.paper_id:
        lock(connection, tables.papers, paper_id)
    papers.add_questions(connection, paper_id, assigned.person_id, placed)
    return paper_id


def _begin(connection: Connection, assigned: StudentAssignment, wanted: list[Record]) -> int:
    """The paper's id. In a further sitting, the attempts that are replaced keep their marks."""
    row = assigned.row
    terms = {**windows.terms(row, assigned.window, assigned.now), "started_at": assigned.now}
    if not row.paper_id:
        terms["closed_book"] &= not assigned.is_preview
        if row.kind == "test":
            terms |= {"viewing": 1, "viewed_at": assigned.now}
        about = {"person_id": assigned.person_id, "assignment_id": row.id, "kind": row.kind}
        return add(connection, tables.papers, **about, **terms)
    if assigned.can_renew:
        own = attempts.update().filter_by(paper_id=row.paper_id)
        released = own.where(attempts.c.seed.is_not(None) | attempts.c.exposed)
        connection.execute(released.values(solution_seen=True))
        replaced = own.where(attempts.c.problem_id.in_([each.id for each in wanted]))
        connection.execute(replaced.values(position=None))
        afresh = dict.fromkeys(("finished_at", "released_at", "viewing", "viewed_at"))
        sitting = {"may_resit": False, "sitting": row.sitting + 1}
        change(connection, tables.papers, row.paper_id, **terms, **afresh, **sitting)
    return int(row.paper_id)
