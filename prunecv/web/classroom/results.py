"""Results: the gradebook, what the class misunderstands, and re-marking."""

from flask import Response, flash, g, render_template, request, url_for
from flask.typing import ResponseReturnValue

from prunecv.blocks.notation import counted
from prunecv.classroom import (
    adjustments,
    assignment_pages,
    class_pages,
    consequences,
    grade_files,
    misconceptions,
    remarking,
)
from prunecv.render.files import csv_file
from prunecv.web import who
from prunecv.web.access import allow
from prunecv.web.classroom.shared import (
    ASSIGNMENT,
    CLASS,
    GET_AND_POST,
    PROBLEM,
    blueprint,
    edit_class,
    only_instructors,
    shown_sections,
)
from prunecv.web.classroom.student_work import accept_held
from prunecv.web.downloads import attachment
from prunecv.web.forms import form_page, on_post, pressed, read_form, whole
from prunecv.web.rules import staff, teacher


@blueprint.get(f"{CLASS}/gradebook")
@allow(staff)
def grades(class_id: int) -> str:
    book = class_pages.grades(who.store(), class_id, shown_sections())
    moodle = grade_files.moodle_files(book)
    left_out = grade_files.left_out(book, moodle)
    running = class_pages.running_grades(who.store(), g.klass, book)
    return render_template(
        "results/gradebook.html", book=book, left_out=left_out, moodle=moodle, running=running
    )


@blueprint.get(f"{CLASS}/gradebook/<any(plain, canvas, moodle, brightspace):layout>.csv")
@allow(staff)
def grades_file(class_id: int, layout: str) -> Response:
    book = class_pages.grades(who.store(), class_id, shown_sections())
    name = f"{g.klass.title} {request.args.get('section', '')} grades {layout}"
    if layout == "moodle":
        in_points = "points" in request.args
        sheet = grade_files.moodle(book, request.args.get("match", ""), in_points=in_points)
        name += f" {'points' if in_points else 'percent'} by {sheet.header[0]}"
    elif layout == "plain":
        sheet = grade_files.plain(book, class_pages.running_grades(who.store(), g.klass, book))
    else:
        sheet = (grade_files.canvas if layout == "canvas" else grade_files.brightspace)(book)
    return attachment(csv_file(sheet), name, "csv", "text/csv")


@blueprint.get(f"{CLASS}/record")
@allow(teacher)
def changes(class_id: int) -> str:
    page = class_pages.record_page(who.store(), class_id, whole(request.args.get("before")))
    return render_template("results/record.html", **vars(page))


@blueprint.route(f"{ASSIGNMENT}/results", methods=GET_AND_POST)
@allow(staff)
def results(class_id: int, assignment_id: int) -> ResponseReturnValue:
    page = assignment_pages.results_page(who.store(), g.assignment, shown_sections())

    def act() -> str:
        if pressed() == "accept":
            return accept_held(whole(request.form.get("student")))
        only_instructors()
        named = request.form.get("mistake")
        chosen = page.to_follow_up(named)
        whom = counted(len(chosen[0].students), "student") if named else "the whole class"
        with edit_class() as edit:
            new = misconceptions.follow_up(edit, g.assignment, chosen, whole_class=not named)
            said = consequences.of_follow_up(edit, new, whom)
        flash(said)
        return url_for(".assignment", assignment_id=new)

    return form_page("results/assignment.html", on_post(act), **vars(page))


@blueprint.route(f"{PROBLEM}/marks", methods=GET_AND_POST)
@allow(teacher)
def marks(class_id: int, assignment_id: int, problem_id: int) -> ResponseReturnValue:
    plan = assignment_pages.remarking_preview(who.store(), g.assignment, g.problem)

    def act() -> str:
        reason = read_form(adjustments.Reason).reason
        with edit_class() as edit:
            if pressed() in ("drop", "count"):
                adjustments.set_dropped(edit, g.problem, pressed() == "drop", reason)
            else:
                chosen = assignment_pages.confirmed_changes(
                    plan, request.form.get("preview"), with_reworded="reworded" in request.form
                )
                remarking.apply(edit, g.problem, chosen, reason)
        flash("The grades are updated.")
        return url_for(".results")

    return form_page("results/marks.html", on_post(act), plan=plan)
