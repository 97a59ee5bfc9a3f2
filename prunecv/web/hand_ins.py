"""A student's side of hand-ins: uploading a file, fetching it back, and asking for a re-mark."""

from flask import Blueprint, Response, abort, flash, g, request, url_for
from flask.typing import ResponseReturnValue

from prunecv.classroom import hand_marking, own_work, remark_requests
from prunecv.classroom.hand_marking import Marking
from prunecv.parsing.errors import InputError
from prunecv.questions.file_kinds import FILE_KINDS, MOST_MEGABYTES
from prunecv.questions.model import HandInPart
from prunecv.store.database import Record
from prunecv.web import closed_book, who
from prunecv.web.access import allow
from prunecv.web.downloads import attachment
from prunecv.web.forms import ID, form_page, on_post, read_form, uploaded
from prunecv.web.rules import signed_in
from prunecv.work import files, papers
from prunecv.work.attempts import Answer

blueprint = Blueprint("hand_ins", __name__, url_prefix=f"/hand-ins/<{ID}:attempt_id>")
blueprint.add_app_template_global(remark_requests.may_ask, "may_ask_for_a_remark")


@blueprint.app_template_global()
def marking_of(answer: Answer) -> Marking | None:
    return hand_marking.marking_of(who.store(), answer)


@blueprint.app_template_global()
def remark_request(attempt_id: int) -> Record | None:
    return remark_requests.about(who.store(), attempt_id)


@blueprint.app_template_global()
def file_link(answer: Answer) -> tuple[str, str] | None:
    """The name and address of an answer's file, for its student or for the class's staff."""
    if not (named := files.named_in(answer.typed)):
        return None
    endpoint = "classes.handed_in_file" if request.blueprint == "classes" else "hand_ins.file"
    return named[0], url_for(endpoint, attempt_id=answer.attempt_id, file_id=named[1])


def own_attempt(attempt_id: int, **_: object) -> None:
    """Admits its student. During a closed-book test, only that test's own attempts are open."""
    signed_in()
    found = own_work.own_work(who.store(), attempt_id, g.me.id) or abort(404)
    g.assigned, g.stored = found.assigned, found.stored
    if g.me.sitting != found.stored.row.paper_id:
        closed_book.refuse_sitter()
    if found.assigned.state == "working":
        papers.check_place(found.assigned.window.room, request.remote_addr)


def download(attempt_id: int, file_id: int, name: str = "") -> Response:
    """As an attachment that can run nothing. `name` replaces the student's own."""
    file = own_work.file_of(who.store(), attempt_id, file_id) or abort(404)
    stem, _, ending = file.row.name.rpartition(".")
    return attachment(file.data, name or stem, ending, file.media_type)


def _its_page() -> str:
    row, assigned = g.stored.row, g.assigned
    if not row.position:
        return url_for("work.assignment", assignment_id=assigned.row.id)
    if assigned.row.kind == "test" and assigned.state == "working":
        return url_for("papers.question", paper_id=row.paper_id, position=row.position)
    return url_for("work.problem", assignment_id=assigned.row.id, position=row.position)


@blueprint.route("/<int(min=1, max=99):number>", methods=["GET", "POST"])
@allow(own_attempt)
def upload(attempt_id: int, number: int) -> ResponseReturnValue:
    stored = g.stored
    (part,) = stored.attempt.parts[number - 1 : number] or abort(404)
    if not (isinstance(part, HandInPart) and part.hand_in == "file" and stored.row.position):
        abort(404)

    def act() -> str:
        data = uploaded(MOST_MEGABYTES * 10**6)
        if data is None:
            raise InputError("Choose a file first.")
        sent = files.Upload(request.files["file"].filename or "", data)
        done = files.hand_in(who.store(), stored, number, sent, request.remote_addr)
        if done.submitted.attempt.to(number)[-1].held:
            flash("Your file is held. It counts only if your instructor accepts it.", "problem")
        else:
            flash("Your file is handed in. You can replace it until the end.")
        return _its_page()

    return form_page(
        "hand_ins/upload.html",
        on_post(act),
        part=part,
        answer=next(reversed(stored.attempt.to(number)), None),
        endings=",".join(end for kind in part.accept for end in FILE_KINDS[kind].endings),
        back=_its_page(),
    )


@blueprint.get(f"/files/<{ID}:file_id>")
@allow(own_attempt)
def file(attempt_id: int, file_id: int) -> ResponseReturnValue:
    return download(attempt_id, file_id)


@blueprint.route("/re-mark", methods=["GET", "POST"])
@allow(own_attempt)
def remark(attempt_id: int) -> ResponseReturnValue:
    def act() -> str:
        sent = read_form(remark_requests.Request)
        remark_requests.ask(who.store(), g.assigned, g.stored, sent)
        flash("Your request is sent. The reply will appear on this page.")
        return _its_page()

    return form_page("hand_ins/remark.html", on_post(act), back=_its_page())
