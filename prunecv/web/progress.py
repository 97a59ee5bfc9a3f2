"""Progress: mastery, repeated mistakes, past attempts, and the learner's own data."""

from flask import (
    Blueprint,
    Response,
    abort,
    flash,
    g,
    redirect,
    render_template,
    request,
    session,
    url_for,
)
from flask.typing import ResponseReturnValue

from prunecv.catalogue.families import families
from prunecv.classroom.download import download as download_of
from prunecv.lessons import outline
from prunecv.study import personal, practice, progress
from prunecv.web import who
from prunecv.web.access import allow, anyone
from prunecv.web.downloads import attachment
from prunecv.web.forms import ID, whole
from prunecv.web.review import todays_list
from prunecv.work import attempts

blueprint = Blueprint("progress", __name__, url_prefix="/progress")


def own_attempt(attempt_id: int) -> None:
    """The rule for a past attempt.

    Someone else's attempt is refused just like one that never was.
    """
    person = who.person() or abort(404)
    g.attempt = progress.past_attempt(who.store(), person, attempt_id) or abort(404)


@blueprint.get("")
@allow(anyone)
def index() -> str:
    person, before = who.person(), whole(request.args.get("before"))
    today = todays_list()
    page = person and progress.overview(
        who.store(), person, before, even_if_empty=bool(request.args)
    )
    if page is None:
        return render_template("progress/empty.html", person=person, today=today)
    return render_template(
        "progress/index.html",
        person=person,
        today=today,
        families=families(),
        exam_topics=outline.by_topic(),
        **vars(page),
    )


@blueprint.route(f"/attempts/<{ID}:attempt_id>", methods=["GET", "POST"])
@allow(own_attempt)
def attempt(attempt_id: int) -> ResponseReturnValue:
    stored: attempts.Stored = g.attempt
    if request.method == "POST":
        practice.reveal(who.store(), stored)
        return redirect(url_for(".attempt", attempt_id=attempt_id, _anchor="solution"), 303)
    return render_template(
        "progress/attempt.html",
        person=who.person(),
        stored=stored,
        family=families().get(stored.row.family),
        can_resume=progress.can_resume(stored),
    )


@blueprint.get("/data.json")
@allow(anyone)
def download() -> Response:
    person = who.person() or abort(404, "Nothing is stored about this browser.")
    return attachment(
        download_of(who.store(), person), "prunecv-progress", "json", "application/json"
    )


@blueprint.route("/delete", methods=["GET", "POST"])
@allow(anyone)
def delete() -> ResponseReturnValue:
    person = who.person()
    if person and request.method == "GET":
        return render_template("progress/delete.html", person=person)
    if person:
        personal.delete(who.store(), person)
        session["forget"] = True
        flash("Your progress has been deleted.")
    return redirect(url_for(".index"), 303)
