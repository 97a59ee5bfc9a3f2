"""A student's side of an assignment: its overview, homework problems, and work that is over."""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from flask import Blueprint, abort, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from prunecv.classroom import gradebook, homework, problems, seats
from prunecv.classroom.homework import Standing
from prunecv.classroom.seats import Seat
from prunecv.exercises.family import MAX_SEED
from prunecv.store import tables
from prunecv.store.database import UNAVAILABLE, Record, change, find
from prunecv.study import attempts, papers
from prunecv.web import exercise_page, who
from prunecv.web.access import allow
from prunecv.web.attempt import PartView, brought_back, typed_parts
from prunecv.web.forms import ID, form_page, on_post, pressed, whole
from prunecv.web.pages import is_htmx
from prunecv.web.rules import seated

blueprint = Blueprint("work", __name__, url_prefix=f"/work/<{ID}:assignment_id>")

PROBLEM = "/<int(min=1, max=999):position>"


@dataclass(frozen=True)
class Press:
    """What the verdict's macro asks of an attempt. Homework's hints have their own button."""

    pressed: str
    has_more_hints: bool = False


def _overview(seat: Seat) -> str:
    return url_for("work.assignment", assignment_id=seat.row.id)


def _is_released(seat: Seat) -> bool:
    return seat.is_released or (seat.is_preview and "released" in request.args)


def _may_practise(seat: Seat, row: Record) -> bool:
    """Practice shows the solution, and with fixed numbers that is the assignment's own."""
    closes = seat.window.closes
    is_closed = seat.state == "over" and closes is not None and seat.now > closes
    return seat.is_released or seat.is_preview or (is_closed and not problems.problem(row).fixed)


@blueprint.route("", methods=["GET", "POST"])
@allow(seated)
def assignment(assignment_id: int) -> ResponseReturnValue:
    seat, store = g.seat, who.store()

    def act() -> str:
        if seat.is_preview and pressed() == "again":
            with store.write() as connection:
                connection.execute(
                    tables.papers.delete().filter_by(assignment_id=assignment_id, person_id=g.me.id)
                )
            return _overview(seat)
        paper_id = seats.open_paper(store, seat)
        if seat.row.kind == "test":
            return url_for("papers.resume", paper_id=paper_id)
        return url_for(".problem", assignment_id=assignment_id, position=1)

    refusal = on_post(act)
    with store.read() as connection:
        rows = problems.of(connection, assignment_id)
        own = seat.row.student_id
        book = (
            gradebook.read(connection, seat.row.class_id, assignment_id, own)
            if own and seat.shows_marks
            else None
        )
        outline = papers.outline(connection, seat.row.paper_id or 0)
    return form_page(
        "work/assignment.html",
        refusal,
        seat=seat,
        rows=rows if seat.state != "waiting" else [],
        total=problems.total(rows),
        count=len(rows),
        book=book,
        answered={each.position for each in outline if each.answered},
        practisable=[row for row in rows if _may_practise(seat, row)],
    )


def _views(standings: list[Standing], typed: dict[int, str], checked: bool) -> list[PartView]:
    """On a fresh page each part shows its best answer, with the verdict that it was given."""
    views = []
    for at, each in enumerate(standings, start=1):
        best = max(
            reversed(each.answers), key=lambda answer: answer.outcome == "correct", default=None
        )
        text = typed.get(at, best.typed if best else "")
        earlier = next(
            (answer.verdict for answer in reversed(each.answers) if answer.typed == text), None
        )
        views.append(PartView(at, each.part, text, (each.verdict if checked else None) or earlier))
    return views


def _check(**where: int | str) -> list[Standing]:
    """Answers that come with no button are all checked."""
    act, typed = pressed() or "all", typed_parts(request.form)
    wanted = {at: text for at, text in typed.items() if text.strip()} if act == "all" else {}
    return homework.check(
        who.store(), wanted or {(part := whole(act) or 1): typed.get(part, "")}, **where
    )


def _verdicts(standings: list[Standing]) -> ResponseReturnValue:
    views = _views(standings, typed_parts(request.form), checked=True)
    page = {"views": views, "standings": standings, "press": Press(pressed())}
    return render_template("work/checked.html", **page), {"HX-Reswap": "none"}


def _press(seat: Seat, position: int) -> list[Standing] | None:
    store = who.store()
    where = {
        "paper": seat.row.paper_id or seats.open_paper(store, seat),
        "person": g.me.id,
        "position": position,
    }
    try:
        if pressed() == "hint":
            homework.take_hint(store, min((whole(request.form.get("hints")) or 0) + 1, 99), **where)
            return None
        return _check(**where)
    except papers.MissingError:
        abort(404)


def _seated_or_checking(assignment_id: int, **_: object) -> None:
    """A check confirms the sign-in and an open paper in a query that it must make anyway."""
    is_check = request.method == "POST" and is_htmx() and pressed() != "hint"
    g.token = is_check and "account" in session and who.claimed()
    if not g.token:
        seated(assignment_id)


@blueprint.route(PROBLEM, methods=["GET", "POST"])
@allow(_seated_or_checking)
def problem(assignment_id: int, position: int) -> ResponseReturnValue:
    if g.token:
        with suppress(papers.MissingError, papers.ClosedError):
            return _verdicts(_check(homework=assignment_id, token=g.token, position=position))
        seated(assignment_id)
    seat, store = g.seat, who.store()
    is_open = seat.row.kind == "homework" and seat.state in ("ready", "working")
    if request.method == "POST" and not is_open:
        raise papers.ClosedError("This assignment is closed, so that answer was not recorded.")
    standings = _press(seat, position) if request.method == "POST" else None
    typed = typed_parts(request.form) or brought_back()
    if standings and is_htmx():
        return _verdicts(standings)
    if not (is_open or (seat.row.paper_id and seat.state == "over")):
        return redirect(_overview(seat))
    paper_id = seats.open_paper(store, seat) if is_open else seat.row.paper_id
    with store.read() as connection:
        columns = tables.attempts.c
        found = attempts.load(
            connection, columns.paper_id == paper_id, columns.position == position
        )
        rows, paper = (
            problems.of(connection, assignment_id),
            find(connection, tables.papers, id=paper_id),
        )
    if not (found and paper):
        return redirect(_overview(seat)) if position <= len(rows) else abort(404)
    stored = found[0]
    page: dict[str, Any] = {
        "seat": seat,
        "stored": stored,
        "rows": rows,
        "row": rows[position - 1],
        "paper": paper,
    }
    if not is_open or _is_released(seat):
        return _finished(seat, page)
    exercise = stored.frozen.exercise
    shown = standings or homework.standings(
        stored.row.family, exercise.parts, stored.answers, paper.tries
    )
    page |= {
        "views": _views(shown, typed, bool(standings)),
        "standings": shown,
        "press": Press(pressed()),
    }
    return render_template("work/help.html" if is_htmx() else "work/problem.html", **page)


def _finished(seat: Seat, page: dict[str, Any]) -> str:
    released, attempt = _is_released(seat), page["stored"].row
    if released and not attempt.solution_seen and not seat.is_preview:
        # If an extension reopens the work, the instructor can see that the key had been shown.
        with suppress(*UNAVAILABLE), who.store().write() as connection:
            change(connection, tables.attempts, attempt.id, solution_seen=True)
    return render_template(
        "work/finished.html",
        released=released,
        practisable=_may_practise(seat, page["row"]),
        **page,
    )


@blueprint.get(f"{PROBLEM}/practice")
@blueprint.route(f"{PROBLEM}/practice/<int(max={MAX_SEED // 2}):seed>", methods=["GET", "POST"])
@allow(seated)
def practise(assignment_id: int, position: int, seed: int | None = None) -> ResponseReturnValue:
    """Private practice, which changes no grade."""
    with who.store().read() as connection:
        row = find(connection, tables.problems, assignment_id=assignment_id, position=position)
    if row is None or not _may_practise(g.seat, row):
        abort(404)
    if seed is None:
        fresh = secrets.randbelow(1_000_000_000)
        return redirect(
            url_for(".practise", assignment_id=assignment_id, position=position, seed=fresh)
        )
    return exercise_page.show(
        problems.variant(row, seed), title=row.title, source=(g.seat.row.title, _overview(g.seat))
    )
