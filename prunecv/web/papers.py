"""Sitting a timed paper. Nothing here says whether an answer is right."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NoReturn

from flask import (
    Blueprint,
    abort,
    current_app,
    flash,
    g,
    jsonify,
    make_response,
    redirect,
    render_template,
    request,
    session,
    url_for,
)
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import generate_csrf

from prunecv.classroom import sitting
from prunecv.store.database import UNAVAILABLE, Record
from prunecv.study import mock
from prunecv.web import sheets, who
from prunecv.web.access import allow, ask_to_sign_in
from prunecv.web.attempt import brought_back, typed_parts
from prunecv.web.forms import ID, whole
from prunecv.web.pages import wants_json
from prunecv.work import papers
from prunecv.work.attempts import Attempt
from prunecv.work.submitting import Responses

blueprint = Blueprint("papers", __name__, url_prefix=f"/papers/<{ID}:paper_id>")

QUESTION = "/<int(min=1, max=999):position>"

_EPOCH, _MILLISECOND = datetime(1970, 1, 1, tzinfo=UTC), timedelta(milliseconds=1)
_HELD = "It is held for your instructor, who can accept it."


@blueprint.app_template_filter("stamp")
def stamp_of(moment: datetime | None) -> int:
    """A time as browsers count it."""
    return (moment - _EPOCH) // _MILLISECOND if moment else 0


def _claimed(field: str, now: datetime) -> datetime:
    """When the browser says that something happened."""
    stamp = whole(request.form.get(field))
    return _EPOCH + stamp * _MILLISECOND if stamp and stamp < stamp_of(now) else now


def _refuse() -> NoReturn:
    """Refuses the paper.

    Another's paper looks like none at all, and may be one's own after signing in.
    """
    if who.account():
        abort(404)
    ask_to_sign_in()


def _refuse_elsewhere(error: papers.ElsewhereError) -> NoReturn:
    """Refuses someone outside the exam room, and gives back whatever they have typed."""
    if wants_json():
        abort(make_response(jsonify(error=str(error)), 403))
    page = render_template(
        "errors/page.html",
        title="You are outside the exam room",
        advice=f"{error} Connect to that network again. Your clock is still running.",
        again=request.form.to_dict(flat=False),
        back=("Try again", request.script_root + request.path),
    )
    abort(make_response(page, 403))


def own_paper(paper_id: int, **_: object) -> None:
    sitter()
    g.paper = sitting.timed_paper(who.store(), paper_id, g.token) or _refuse()
    if g.paper.room and not papers.is_over(g.paper, who.store().now()):
        try:
            papers.check_place(g.paper.room, request.remote_addr)
        except papers.ElsewhereError as error:
            _refuse_elsewhere(error)


def sitter(**_: object) -> None:
    """The rule for saving an answer, which asks only for a token.

    Saving confirms the sign-in and the paper's owner in a query that it must make anyway.
    """
    g.token = who.claimed() or _refuse()


def _afterwards(paper: Record) -> ResponseReturnValue:
    if paper.kind == "mock":
        return redirect(url_for("mock.report", paper_id=paper.id), 303)
    return redirect(url_for("work.assignment", assignment_id=paper.assignment_id), 303)


def _sitting(position: int | None) -> ResponseReturnValue:
    """The paper's page.

    The page holds every question and the last page, so that it can be turned offline.
    """
    store, paper = who.store(), g.paper
    questions = sitting.questions(store, paper.id)
    if (position or 0) > len(questions):
        abort(404)
    if papers.is_over(paper, store.now()):
        return _afterwards(paper)
    if position != paper.viewing:
        with suppress(*UNAVAILABLE):  # The time spent on each question is not worth a refusal.
            papers.turn_to(store, paper.id, position, store.now())
    templates, unsaved = current_app.jinja_env, {position: brought_back()}
    pages = [
        sheets.as_it_stands(templates, store, it, unsaved.get(it.row.position, {}))
        for it in questions
    ]
    return render_template(
        "papers/sitting.html",
        paper=paper,
        position=position,
        outline=[each.row for each in questions],
        pages=pages,
        now=(now := store.now()),
        seconds_left=papers.seconds_left(paper, now),
    )


@blueprint.get("")
@allow(own_paper)
def resume(paper_id: int) -> ResponseReturnValue:
    return redirect(url_for(".question", paper_id=paper_id, position=g.paper.viewing or 1))


@blueprint.get(QUESTION)
@allow(own_paper)
def question(paper_id: int, position: int) -> ResponseReturnValue:
    return _sitting(position)


def _changes(now: datetime) -> Responses:
    """The answers that the form changes.

    A field that still holds what the page was given must not undo another tab's answer.
    """
    form = request.form
    typed = {at: text for at, text in typed_parts(form).items() if form.get(f"was-{at}") != text}
    return Responses(now, typed, {part: _claimed(f"stamp-{part}", now) for part in typed})


def _as_saved(attempt: Attempt, flagged: bool) -> dict[str, object]:
    parts = {
        each.part: {"typed": each.typed, "note": each.note, "stamp": stamp_of(each.typed_at)}
        for each in attempt.answers
    }
    return {"parts": parts, "flagged": flagged}


def _too_late(paper_id: int, said: str) -> ResponseReturnValue:
    waiting = session.get("_flashes", ())  # For the next page. They must fit in the cookie.
    if ("problem", said) not in waiting and len(waiting) < 3:
        flash(said, "problem")
    if wants_json():
        return {"error": said}, 409
    return redirect(url_for(".resume", paper_id=paper_id), 303)


@blueprint.post(QUESTION)
@allow(sitter)
def save(paper_id: int, position: int) -> ResponseReturnValue:
    store, form = who.store(), request.form
    now = store.now()  # The time of arrival: waiting for the database is not the sitter's fault.
    flagged = "flag" in form
    flag = flagged if form.get("was-flag", str(int(flagged))) != str(int(flagged)) else None
    where = {"paper": paper_id, "token": g.token, "position": position}
    try:
        done = papers.answer(store, changes := _changes(now), flag, request.remote_addr, **where)
    except papers.ElsewhereError as error:
        _refuse_elsewhere(error)
    except papers.ClosedError as error:
        return _too_late(
            paper_id, f"{error} Your last change to question {position} came after it."
        )
    except papers.MissingError:
        _refuse()
    latest = {each.part: each for each in done.submitted.attempt.answers}
    if done.is_over and done.paper.kind == "mock":
        mock.count_again(store, done.submitted.attempt.id)
    if any(latest[part].held == "late" for part in changes.typed if part in latest):
        return _too_late(paper_id, f"An answer arrived after your test had ended. {_HELD}")
    if wants_json():
        timing = {"over": done.is_over, "seconds_left": papers.seconds_left(done.paper, now)}
        return _as_saved(done.submitted.attempt, done.flagged) | timing
    if form.get("go") == "end":
        return redirect(url_for(".end", paper_id=paper_id), 303)
    onward = min(whole(form.get("go")) or position, 999)
    return redirect(url_for(".question", paper_id=paper_id, position=onward), 303)


@blueprint.post("/turn")
@allow(own_paper)
def turn(paper_id: int) -> dict[str, object]:
    """Notes a turn to another question, or with no position, to the last page.

    The reply has what is saved there, which another device may have changed.
    """
    position = min(whole(request.form.get("position")) or 0, 999) or None
    papers.turn_to(who.store(), paper_id, position, _claimed("stamp", who.store().now()))
    shown = sitting.question_at(who.store(), paper_id, position or 0)
    return _as_saved(shown.attempt, shown.row.flagged) if shown else {}


@blueprint.get("/clock")
@allow(own_paper)
def clock(paper_id: int) -> dict[str, object]:
    """The paper's time left.

    Extra time may have been granted, or the paper handed in from another tab.

    The token lets any page deliver what this browser still owes to the sitting that `started` then.
    """
    with suppress(*UNAVAILABLE):  # The live page is not worth a refusal.
        sitting.note_presence(who.store(), g.paper)
    now = who.store().now()
    return {
        "over": papers.is_over(g.paper, now),
        "seconds_left": papers.seconds_left(g.paper, now),
        "now": stamp_of(now),
        "started": g.paper.started_at.isoformat(),
        "token": generate_csrf(),
    }


@blueprint.route("/end", methods=["GET", "POST"])
@allow(own_paper)
def end(paper_id: int) -> ResponseReturnValue:
    if request.method == "GET":
        return _sitting(None)
    sitting.hand_in(who.store(), g.paper)
    return {} if wants_json() else _afterwards(g.paper)
