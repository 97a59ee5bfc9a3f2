"""Sitting a timed paper, one question at a time. Nothing here says whether an answer is right."""

from contextlib import suppress
from typing import NoReturn

from flask import Blueprint, abort, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from prunecv.classroom import record
from prunecv.store import tables
from prunecv.store.database import UNAVAILABLE, Record, find
from prunecv.study import attempts, mock, papers
from prunecv.web import who
from prunecv.web.access import allow, ask_to_sign_in
from prunecv.web.attempt import brought_back, typed_parts
from prunecv.web.forms import ID, whole
from prunecv.web.pages import wants_json

blueprint = Blueprint("papers", __name__, url_prefix=f"/papers/<{ID}:paper_id>")

QUESTION = "/<int(min=1, max=999):position>"


def _refuse() -> NoReturn:
    """Another's paper looks like none at all, and may be one's own after signing in."""
    if who.account():
        abort(404)
    ask_to_sign_in()


def own_paper(paper_id: int, **_: object) -> None:
    person = g.sitter = who.person()
    with who.store().read() as connection:
        g.paper = person and find(connection, tables.papers, id=paper_id, person_id=person.id)
    if not g.paper or g.paper.kind == "homework":
        _refuse()


def sitter(**_: object) -> None:
    """Saving confirms the sign-in and the paper's owner in a query that it must make anyway."""
    g.token = who.claimed() or _refuse()


def _afterwards(paper: Record) -> ResponseReturnValue:
    if paper.kind == "mock":
        return redirect(url_for("mock.report", paper_id=paper.id), 303)
    return redirect(url_for("work.assignment", assignment_id=paper.assignment_id), 303)


def _sitting(template: str, position: int | None, **page: object) -> ResponseReturnValue:
    store, paper = who.store(), g.paper
    if papers.is_over(paper, store.now()):
        return _afterwards(paper)
    with suppress(*UNAVAILABLE):  # The time spent on each question is not worth a refusal.
        papers.turn_to(store, paper.id, position)
    with store.read() as connection:
        outline = papers.outline(connection, paper.id)
    now = store.now()
    clock = {"seconds_left": papers.seconds_left(paper, now), "stamp": papers.stamp_of(now)}
    return render_template(
        template, paper=paper, position=position, outline=outline, **clock, **page
    )


@blueprint.get("")
@allow(own_paper)
def resume(paper_id: int) -> ResponseReturnValue:
    return redirect(url_for(".question", paper_id=paper_id, position=g.paper.viewing or 1))


@blueprint.get(QUESTION)
@allow(own_paper)
def question(paper_id: int, position: int) -> ResponseReturnValue:
    columns = tables.attempts.c
    with who.store().read() as connection:
        found = attempts.load(
            connection, columns.paper_id == paper_id, columns.position == position
        )
    stored = found[0] if found else abort(404)
    saved = {answer.part: answer for answer in stored.answers}
    return _sitting(
        "papers/question.html", position, stored=stored, saved=saved, unsaved=brought_back()
    )


def _changes() -> dict[int, tuple[str, int | None]]:
    """A field that still holds what the page was given must not undo another tab's answer."""
    form = request.form
    return {
        part: (text, whole(form.get(f"stamp-{part}")))
        for part, text in typed_parts(form).items()
        if form.get(f"was-{part}") != text
    }


@blueprint.post(QUESTION)
@allow(sitter)
def save(paper_id: int, position: int) -> ResponseReturnValue:
    form = request.form
    flagged = "flag" in form
    flag = flagged if form.get("was-flag", str(int(flagged))) != str(int(flagged)) else None
    try:
        saved = papers.save(
            who.store(), _changes(), flag, paper=paper_id, token=g.token, position=position
        )
    except papers.ClosedError as error:
        own_paper(paper_id)
        typed = {part: text for part, (text, _) in _changes().items() if text}
        if may_reopen := g.paper.kind == "test":
            record.note_too_late(who.store(), g.paper, g.sitter, position, typed)
        if wants_json():
            return {"error": str(error), "may_reopen": may_reopen}, 409
        if typed:
            flash(f"{error} Your last change was not saved.", "problem")
        return redirect(url_for(".resume", paper_id=paper_id), 303)
    except papers.MissingError:
        _refuse()
    if wants_json():
        return {
            "parts": {
                each.part: {"typed": each.typed, "note": each.note} for each in saved.answers
            },
            "flagged": saved.flagged,
            "seconds_left": saved.seconds_left,
        }
    if form.get("go") == "end":
        return redirect(url_for(".end", paper_id=paper_id), 303)
    onward = min(whole(form.get("go")) or position, 999)
    return redirect(url_for(".question", paper_id=paper_id, position=onward), 303)


@blueprint.get("/clock")
@allow(own_paper)
def clock(paper_id: int) -> dict[str, object]:
    """Extra time may have been granted, or the paper handed in from another tab."""
    now = who.store().now()
    return {"over": papers.is_over(g.paper, now), "seconds_left": papers.seconds_left(g.paper, now)}


@blueprint.route("/end", methods=["GET", "POST"])
@allow(own_paper)
def end(paper_id: int) -> ResponseReturnValue:
    if request.method == "GET":
        return _sitting("papers/end.html", None)
    if g.paper.kind == "mock":
        mock.finish(who.store(), g.paper)
    else:
        with who.store().write() as connection:
            papers.hand_in(connection, paper_id, who.store().now())
    return _afterwards(g.paper)
