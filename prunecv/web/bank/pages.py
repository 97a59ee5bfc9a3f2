"""The bank's list, and a question's page, file and exports."""

import secrets

from flask import Response, flash, g, request, url_for
from flask.typing import ResponseReturnValue

from prunecv.bank import editing, questions, sharing, uploading
from prunecv.bank.editing import Editor
from prunecv.bank.questions import Version
from prunecv.blocks.notation import counted
from prunecv.catalogue.sets import MAX_BYTES, ProblemSet
from prunecv.catalogue.statements import EVERY_BANK
from prunecv.classroom import from_bank
from prunecv.lessons import outline
from prunecv.parsing.errors import InputError
from prunecv.web import slow_lane, who
from prunecv.web.access import allow
from prunecv.web.bank.shared import QUESTION, asked_version, blueprint, reader, target
from prunecv.web.classroom.shared import GET_AND_POST
from prunecv.web.downloads import attachment
from prunecv.web.exports import export_page
from prunecv.web.forms import form_page, on_post, pressed, whole
from prunecv.web.rules import instructor

_LAST_PAGE = 10_000


def _upload() -> str:
    sent = [each for each in request.files.getlist("file") if each]
    if not sent:
        raise InputError("Choose a file first.")
    tried = slow_lane.run(
        uploading.tried, [(it.filename or "", it.read(MAX_BYTES + 1)) for it in sent]
    )
    first, *others = questions.create(who.store(), g.me, tried)
    faulty = sum(bool(report.fault) for _, report in tried)
    unfinished = f" {counted(faulty, 'has', 'have')} a fault to mend." * bool(faulty and others)
    flash(f"Added {counted(len(tried), 'question')}.{unfinished}")
    return url_for(".index") if others else url_for(".show", question_id=first)


@blueprint.route("", methods=GET_AND_POST)
@allow(instructor)
def index() -> ResponseReturnValue:
    def act() -> str:
        if pressed() != "share":
            return _upload()
        sharing.share_with_only(who.store(), g.me.id, [*map(whole, request.form.getlist("with"))])
        flash("Your choice of whom to share with is saved.")
        return url_for(".index")

    refusal, wanted = on_post(act), request.args.get("q", "")[:200]
    page = min(whole(request.args.get("page")) or 1, _LAST_PAGE)
    found = questions.search(who.store(), g.me, wanted, page)
    return form_page(
        "bank/index.html",
        refusal,
        found=found,
        wanted=wanted,
        page=page,
        has_more=found.count > page * questions.PAGE,
        target=target(),
        colleagues=sharing.colleagues(who.store(), g.me.id),
    )


@blueprint.get("/bundled")
@allow(instructor)
def bundled() -> ResponseReturnValue:
    chapters = {slug: it for slug, it in outline.chapters().items() if it.families}
    chosen = request.args.get("chapter", "")
    chosen = chosen if chosen in chapters else next(iter(chapters))
    return form_page(
        "bank/bundled.html", "", chapters=chapters, chosen=chosen, too_large=EVERY_BANK
    )


def _act_on(version: Version) -> str:
    store = who.store()
    if pressed() == "delete":
        questions.delete(store, g.me, g.question)
        flash("The question is deleted. Assignments keep their copies.")
        return url_for(".index")
    if pressed() == "update":
        row, started = from_bank.bring_up(store, g.me, whole(request.form.get("problem")), version)
        said = f"Problem {row.position} of “{row.assignment}” now has version {version.number}."
        flash(said + " Those who have opened it keep what they had, unless you re-mark." * started)
        if not started:
            return url_for(".show", question_id=version.question_id)
        ids = {"class_id": row.class_id, "assignment_id": row.assignment_id, "problem_id": row.id}
        return url_for("classes.marks", **ids)
    chosen = from_bank.add(store, g.me, whole(request.form.get("assignment")), version)
    flash(f"Added “{version.writing.title}”.")
    return url_for("classes.assignment", class_id=chosen.class_id, assignment_id=chosen.id)


@blueprint.route(QUESTION, methods=GET_AND_POST)
@allow(reader)
def show(question_id: int) -> ResponseReturnValue:
    store, version = who.store(), asked_version()
    refusal = on_post(lambda: _act_on(version))
    try:
        editor = slow_lane.run(editing.previewed, Editor(version.writing), secrets.randbelow(10**9))
    except InputError as error:
        editor = Editor(version.writing, fault=str(error))
    return form_page(
        "bank/show.html",
        refusal,
        version=version,
        editor=editor,
        history=questions.history(store, g.question),
        uses=from_bank.uses(store, g.me, question_id),
        assignments=from_bank.assignments_of(store, g.me),
        target=whole(request.args.get("to")),
    )


@blueprint.get(f"{QUESTION}.toml")
@allow(reader)
def download(question_id: int) -> Response:
    writing = asked_version().writing
    return attachment(writing.as_file().encode(), writing.title, "toml", "application/toml")


@blueprint.get(f"{QUESTION}/export")
@allow(reader)
def export(question_id: int) -> ResponseReturnValue:
    problem = asked_version().as_problem()
    back = (problem.title, url_for(".show", question_id=question_id))
    return export_page(ProblemSet(problem.title, "", (problem,)), back)
