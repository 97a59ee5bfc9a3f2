"""The list of classes, a class's first page, and its settings."""

from datetime import date

from flask import abort, flash, g, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field

from prunecv.blocks.notation import counted
from prunecv.classroom import (
    assignments,
    class_pages,
    classes,
    invitations,
    student_pages,
)
from prunecv.study.people import time_zones
from prunecv.web import who
from prunecv.web.access import allow, anyone
from prunecv.web.classroom.shared import CLASS, GET_AND_POST, blueprint, edit_class, here
from prunecv.web.forms import form_page, on_post, pressed, read_form, whole
from prunecv.web.rules import instructor, member, teacher


class _Copy(BaseModel):
    source: int = Field(title="Class")
    first_due: date | None = Field(default=None, ge=date(2000, 1, 1), le=date(2090, 1, 1))


def _zones() -> list[tuple[str, str]]:
    return [(zone, zone.replace("_", " ")) for zone in sorted(time_zones())]


@blueprint.get("")
@allow(anyone)
def index(problem: str = "", link: str = "") -> ResponseReturnValue:
    me = who.account()
    if me is None:
        return render_template("classes/welcome.html", is_set_up=class_pages.is_set_up(who.store()))
    own = class_pages.class_list(who.store(), me)
    return form_page("classes/index.html", problem, me=me, zones=_zones(), link=link, **vars(own))


@blueprint.post("")
@allow(instructor)
def create() -> ResponseReturnValue:
    store = who.store()
    if pressed() == "invite":
        return index(link=invitations.invite_instructor(store))

    def act() -> str:
        return url_for(".show", class_id=classes.create(store, g.me, read_form(classes.Details)))

    return index(on_post(act))


@blueprint.get(CLASS)
@allow(member)
def show(class_id: int) -> str:
    store = who.store()
    if g.teaches or g.assists:
        first = class_pages.first_page(store, class_id, g.sections)
        return render_template("classes/show.html", **vars(first))
    page = student_pages.class_page(store, class_id, g.me.id)
    return render_template("work/class.html", **vars(page))


@blueprint.post(CLASS)
@allow(teacher)
def publish(class_id: int) -> ResponseReturnValue:
    def act() -> str:
        ticked = {whole(each) or 0 for each in request.form.getlist("draft")}
        with edit_class() as edit:
            count = assignments.publish_all(edit, ticked)
        flash(f"Published {counted(count, 'assignment')}. Each opens at its own time.")
        return here()

    refusal = on_post(act)
    first = class_pages.first_page(who.store(), class_id, g.sections)
    return form_page("classes/show.html", refusal, **vars(first))


@blueprint.route(f"{CLASS}/settings", methods=GET_AND_POST)
@allow(teacher)
def settings(class_id: int) -> ResponseReturnValue:
    page, links = class_pages.settings_page(who.store(), class_id, g.me), []

    def act() -> str | None:
        onward = here()
        with edit_class() as edit:
            match pressed():
                case "open" | "close" as wanted:
                    classes.set_joining(edit, wanted == "open")
                    said = (
                        "There is a new code."
                        if wanted == "open"
                        else "Joining by the code is closed."
                    )
                case "archive" | "reopen" as wanted:
                    classes.set_archived(edit, wanted == "archive")
                    said = (
                        "The class is archived."
                        if wanted == "archive"
                        else "The class is open again."
                    )
                case "add":
                    classes.add_teacher(edit, request.form.get("username", ""))
                    said = "The instructor is added, and can use your question bank."
                case "remove":
                    person_id = whole(request.form.get("person")) or 0
                    classes.remove_teacher(edit, person_id)
                    said, onward = (
                        "The instructor is removed.",
                        url_for(".index") if person_id == g.me.id else onward,
                    )
                case "invite":
                    links.append(invitations.invite_to_teach(edit))
                    return None
                case "copy":
                    wish = read_form(_Copy)
                    count = assignments.copy_all(
                        edit, page.taught.get(wish.source) or abort(404), wish.first_due
                    )
                    said, onward = (
                        f"Copied {counted(count, 'assignment')}, as drafts.",
                        url_for(".show"),
                    )
                case "delete":
                    classes.delete(edit, request.form.get("confirm", "").strip())
                    said, onward = "The class has been deleted.", url_for(".index")
                case _:
                    classes.set_details(edit, read_form(classes.Details))
                    said = "The class is saved."
        flash(said)
        return onward

    sources = [(each.id, each.title) for each in page.taught.values() if each.id != class_id]
    return form_page(
        "classes/settings.html",
        on_post(act),
        staff=page.staff,
        zones=_zones(),
        sources=sources,
        links=links,
    )
