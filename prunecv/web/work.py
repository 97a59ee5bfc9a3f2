"""A student's side of an assignment: its overview, homework problems, and work that is over."""

import secrets
from contextlib import suppress

from flask import Blueprint, abort, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from prunecv.classroom import opening, problems, student_pages
from prunecv.classroom.entry import Arrival
from prunecv.classroom.student_assignments import StudentAssignment
from prunecv.questions.family import MAX_SEED
from prunecv.web import closed_book, exercise_page, who
from prunecv.web.access import allow
from prunecv.web.attempt import brought_back, pressed_in, responses_in, typed_parts
from prunecv.web.forms import ID, form_page, on_post, pressed
from prunecv.web.pages import is_htmx
from prunecv.web.rules import assignee, signed_in
from prunecv.work import papers
from prunecv.work.attempts import Stored
from prunecv.work.pages import page_of
from prunecv.work.submitting import Submitted

blueprint = Blueprint("work", __name__, url_prefix=f"/work/<{ID}:assignment_id>")

PROBLEM = "/<int(min=1, max=999):position>"


def _overview(assigned: StudentAssignment) -> str:
    return url_for("work.assignment", assignment_id=assigned.row.id)


def _assignee_or_starting(assignment_id: int) -> None:
    """The rule for the overview. Starting confirms the assignee in a query that it makes anyway."""
    is_starting = request.method == "POST" and pressed() != "again"
    (signed_in if is_starting else assignee)(assignment_id=assignment_id)


@blueprint.route("", methods=["GET", "POST"])
@allow(_assignee_or_starting)
def assignment(assignment_id: int) -> ResponseReturnValue:
    def act() -> str:
        if pressed() == "again" and g.assigned.is_preview:
            student_pages.restart_preview(who.store(), g.assigned)
            return _overview(g.assigned)
        arrival = Arrival(request.form.get("access_code", ""), request.remote_addr)
        started = opening.start(who.store(), assignment_id, g.me.id, arrival)
        if started.before.row.kind != "test":
            return url_for(".problem", assignment_id=assignment_id, position=1)
        if started.before.row.paper_id:
            return url_for("papers.resume", paper_id=started.paper_id)
        return url_for("papers.question", paper_id=started.paper_id, position=1)

    if refusal := on_post(act):
        assignee(assignment_id)
    page = student_pages.assignment_page(who.store(), g.assigned)
    return form_page("work/assignment.html", refusal, assigned=g.assigned, **vars(page))


def _answer(**where: int | str) -> papers.Answered:
    return papers.answer(who.store(), responses_in(request.form, who.store().now()), None, **where)


def _verdicts(done: papers.Answered) -> ResponseReturnValue:
    page = page_of(
        done.submitted, done.terms, None, typed_parts(request.form), pressed_in(request.form)
    )
    return render_template("work/update.html", work=page), {"HX-Reswap": "none"}


def _assignee_outside_a_test(assignment_id: int) -> None:
    assignee(assignment_id)
    if g.me.sitting != g.assigned.row.paper_id:
        closed_book.refuse_sitter()


def _assignee_or_checking(assignment_id: int, **_: object) -> None:
    """The rule for a problem's page.

    A check confirms the sign-in and an open paper in a query that it must make anyway.
    """
    is_check = request.method == "POST" and is_htmx() and pressed() != "hint"
    g.token = is_check and "account" in session and who.claimed()
    if not g.token:
        _assignee_outside_a_test(assignment_id)


@blueprint.route(PROBLEM, methods=["GET", "POST"])
@allow(_assignee_or_checking)
def problem(assignment_id: int, position: int) -> ResponseReturnValue:
    if g.token:
        with suppress(papers.MissingError, papers.ClosedError):
            return _verdicts(_answer(homework=assignment_id, token=g.token, position=position))
        _assignee_outside_a_test(assignment_id)
    assigned, done = g.assigned, None
    is_open = assigned.row.kind == "homework" and assigned.state in ("ready", "working")
    if request.method == "POST" and not is_open:
        fresh = (
            " It has been reopened: ask for fresh numbers on its first page." * assigned.can_renew
        )
        raise papers.ClosedError(f"This was closed, so that answer was not recorded.{fresh}")
    if not (is_open or (assigned.row.paper_id and assigned.state == "over")):
        return redirect(_overview(assigned))
    paper_id = opening.open_paper(who.store(), assigned) if is_open else assigned.row.paper_id
    if request.method == "POST":
        try:
            done = _answer(paper=paper_id, person=g.me.id, position=position)
        except papers.MissingError:
            abort(404)
        if is_htmx() and pressed() != "hint":
            return _verdicts(done)
    return _problem_page(assigned, paper_id, position, done, is_open)


def _problem_page(
    assigned: StudentAssignment,
    paper_id: int,
    position: int,
    done: papers.Answered | None,
    is_open: bool,
) -> ResponseReturnValue:
    try:
        found = student_pages.problem_page(who.store(), assigned.row.id, paper_id, position)
    except student_pages.NoSuchProblemError:
        abort(404)
    if found is None:
        return redirect(_overview(assigned))
    stored, shared = found.stored, {"assigned": assigned, **vars(found)}
    if not is_open or (assigned.is_preview and "released" in request.args):
        return render_template(
            "work/finished.html", released=_is_released(assigned, stored), **shared
        )
    page = page_of(
        done.submitted if done else Submitted(stored.attempt),
        papers.terms_of(found.paper),
        stored.frozen.exercise,
        typed_parts(request.form) or brought_back(),
        pressed_in(request.form),
    )
    return render_template(
        "work/update.html" if is_htmx() else "work/problem.html", work=page, **shared
    )


def _is_released(assigned: StudentAssignment, stored: Stored) -> bool:
    """Whether to show the solution. An instructor chooses which of the two pages to preview."""
    if assigned.is_preview:
        return "released" in request.args
    return student_pages.reveal_if_released(who.store(), assigned, stored)


@blueprint.get(f"{PROBLEM}/practice")
@blueprint.route(f"{PROBLEM}/practice/<int(max={MAX_SEED // 2}):seed>", methods=["GET", "POST"])
@allow(assignee)
def practise(assignment_id: int, position: int, seed: int | None = None) -> ResponseReturnValue:
    """Private practice, which changes no grade."""
    row = student_pages.problem_to_practise(who.store(), g.assigned, position) or abort(404)
    if seed is None:
        fresh = secrets.randbelow(1_000_000_000)
        return redirect(
            url_for(".practise", assignment_id=assignment_id, position=position, seed=fresh)
        )
    return exercise_page.show(
        problems.variant(row, seed),
        title=row.title,
        source=(g.assigned.row.title, _overview(g.assigned)),
    )
