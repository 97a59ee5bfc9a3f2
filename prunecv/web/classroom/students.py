"""A class's roster, and the page of one student."""

from flask import Response, flash, g, redirect, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel

from prunecv.blocks import Row, Sheet
from prunecv.blocks.notation import counted
from prunecv.classroom import adjustments, class_pages, roster, sections
from prunecv.classroom.accounts import Line
from prunecv.classroom.classes import spaced
from prunecv.parsing.errors import InputError
from prunecv.render.files import csv_file
from prunecv.web import who
from prunecv.web.access import allow
from prunecv.web.classroom.shared import (
    CLASS,
    GET_AND_POST,
    STUDENT,
    blueprint,
    edit_class,
    full_link,
    here,
    only_instructors,
    shown_sections,
)
from prunecv.web.downloads import attachment
from prunecv.web.forms import form_page, on_post, pressed, read_form, whole
from prunecv.web.rules import staff, teacher


class _Move(BaseModel):
    student: list[int]
    section: Line = ""


@blueprint.route(f"{CLASS}/students", methods=GET_AND_POST)
@allow(staff)
def students(class_id: int) -> ResponseReturnValue:
    def act() -> str:
        only_instructors()
        wish = read_form(_Move)
        with edit_class() as edit:
            if not (count := sections.move(edit, set(wish.student), wish.section)):
                raise InputError("Tick the students to move.")
        where = f"section {wish.section}" if wish.section else "no section"
        flash(f"Put {counted(count, 'student')} in {where}.")
        return here()

    problem = on_post(act)
    lines = class_pages.students(who.store(), class_id, shown_sections())
    shown = [each for each in lines if g.teaches or not each.removed]
    return form_page("classes/students.html", problem, students=shown)


@blueprint.post(f"{CLASS}/students/admit")
@allow(teacher)
def admit(class_id: int) -> ResponseReturnValue:
    """Admits those whom the page named, so that nobody who has joined since slips in unseen."""
    with edit_class() as edit:
        count = roster.admit(edit, {whole(each) or 0 for each in request.form.getlist("student")})
    flash(f"Admitted {counted(count, 'student')} to tests.")
    assignment_id = whole(request.form.get("assignment"))
    onward = url_for(".assignment", assignment_id=assignment_id) if assignment_id else None
    return redirect(onward or url_for(".students"), 303)


@blueprint.get(f"{CLASS}/students/links.csv")
@allow(teacher)
def personal_links(class_id: int) -> Response:
    rows = tuple(
        Row(
            (
                each.name,
                each.student_id,
                each.login,
                each.email,
                spaced(each.claim_code),
                full_link(f"/join/{each.claim_code}"),
            )
        )
        for each in class_pages.unclaimed_lines(who.store(), class_id)
    )
    sheet = Sheet("Links", ("Name", "Student ID", "Login", "Email", "Code", "Link"), rows)
    return attachment(csv_file(sheet), f"{g.klass.title} links", "csv", "text/csv")


@blueprint.route(CLASS + STUDENT, methods=GET_AND_POST)
@allow(staff)
def student(class_id: int, student_id: int) -> ResponseReturnValue:
    links = []

    def act() -> str | None:
        only_instructors()
        onward = here()
        with edit_class() as edit:
            match pressed():
                case "reset":
                    links.append(roster.reset_link(edit, student_id))
                    return None
                case "link":
                    line_id = whole(request.form.get("line")) or 0
                    roster.link(edit, student_id, line_id)
                    onward = url_for(".student", student_id=line_id)
                case "unlink":
                    roster.unlink(edit, student_id)
                case "remove" | "restore" as wanted:
                    roster.set_removed(edit, student_id, wanted == "remove")
                case "accommodate":
                    adjustments.accommodate(edit, student_id, read_form(adjustments.Accommodation))
                case "erase":
                    roster.erase(edit, student_id)
                    onward = url_for(".students")
                case _:
                    roster.set_details(edit, g.student, read_form(roster.Details))
        flash("The roster is updated.")
        return onward

    problem = on_post(act)
    page = class_pages.student_page(who.store(), class_id, student_id)
    free = [(each.id, f"{each.name} {each.student_id or each.email}") for each in page.unclaimed]
    return form_page("classes/student.html", problem, free=free, links=links, **vars(page))
