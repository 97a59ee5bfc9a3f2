"""An instructor's pages for a class that has a course: its grades, and picking a deep link."""

from flask import flash, g, request, url_for
from flask.typing import ResponseReturnValue

from prunecv.blocks.notation import counted
from prunecv.classroom import own_account
from prunecv.lessons import outline
from prunecv.lti import courses, identities, outbox, picking, status
from prunecv.parsing.errors import InputError
from prunecv.store.database import Record
from prunecv.web import who
from prunecv.web.access import allow
from prunecv.web.classroom.shared import (
    CLASS,
    GET_AND_POST,
    blueprint,
    edit_class,
    full_link,
    read_timed_form,
)
from prunecv.web.forms import form_page, on_post, pressed, whole
from prunecv.web.lti.shared import page_for
from prunecv.web.rules import teacher


@blueprint.app_template_global()
def lms_course() -> Record | None:
    """The course of this page's class, if it has one."""
    return status.course_of(who.store(), g.klass.id)


@blueprint.app_template_global()
def signs_in_by_lms(person_id: int | None) -> bool:
    return person_id is not None and identities.is_known(who.store(), person_id)


@blueprint.route(f"{CLASS}/lms", methods=GET_AND_POST)
@allow(teacher)
def lms(class_id: int) -> ResponseReturnValue:
    shown, launch = whole(request.args.get("assignment")), request.args.get("launch")

    def act() -> str:
        onward = url_for(".lms", assignment=shown, launch=launch)
        with edit_class() as edit:
            match pressed():
                case "resend":
                    said = f"{counted(outbox.resend(edit, shown), 'grade')} will be sent again."
                case "sync":
                    courses.ask_for_sync(edit)
                    said = "The roster is being read. Reload this page in a few seconds."
                case "move":
                    moved = courses.move(edit, whole(request.form.get("class")))
                    onward = url_for(
                        ".lms_pick" if launch else ".lms", class_id=moved, launch=launch
                    )
                    said = "The course now opens this class."
                case "disconnect":
                    courses.disconnect(edit)
                    said = "The class is disconnected from its course."
                case _:
                    raise InputError("Use one of the page’s buttons.")
        flash(said)
        return onward

    problem, store = on_post(act), who.store()
    return form_page(
        "lti/course.html",
        problem,
        status=status.of_class(store, class_id, g.me, shown),
        shown=shown,
        launch=launch,
        can_link=not own_account.has_password(store, g.me),
    )


@blueprint.route(f"{CLASS}/lms/pick", methods=GET_AND_POST)
@allow(teacher)
def lms_pick(class_id: int) -> ResponseReturnValue:
    store, launch = who.store(), request.args.get("launch", "")
    picker = picking.picker(store, launch, g.me, class_id)
    if request.args.keys() & {"link", "lesson"}:
        chosen = (request.args.get(name, "") for name in ("link", "lesson"))
        reply = picking.reply(store, picker, full_link("/lti/launch"), *chosen)
        sites = picker.arrival.platform.sites
        return page_for(sites, "lti/returning.html", reply=reply, address=picker.return_url)

    def act() -> str:
        new = read_timed_form(picking.NewAssignment) if pressed() == "make" else None
        with edit_class() as edit:
            picked = picking.make(edit, new) if new else whole(request.form.get("assignment"))
            code = picking.choose(edit, picker.course, picked)
        return url_for(".lms_pick", launch=launch, link=code)

    chapters = outline.chapters().values()
    sets = {each.title: each.sets for each in chapters} | {
        "Across chapters": outline.general_sets()
    }
    return form_page(
        "lti/pick.html",
        on_post(act),
        launch=launch,
        assignments=picker.assignments,
        lessons={each.title: [(it.slug, it.title) for it in each.lessons] for each in chapters},
        sets={title: [(slug, it.title) for slug, it in own.items()] for title, own in sets.items()},
    )
