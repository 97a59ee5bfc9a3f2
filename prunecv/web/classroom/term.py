"""Running a term: sections' times, the weights of categories, and the ready-made term."""

from collections.abc import Iterable
from typing import Any

from flask import flash, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import Field, create_model

from prunecv.classroom import categories, class_pages, consequences, ready_made, sections
from prunecv.classroom.times import WallTime
from prunecv.classroom.windows import USUAL, OwnTimes
from prunecv.study.people import digest
from prunecv.web import who
from prunecv.web.access import allow
from prunecv.web.classroom.shared import (
    ASSIGNMENT,
    CLASS,
    GET_AND_POST,
    blueprint,
    edit_class,
    here,
    read_timed_form,
)
from prunecv.web.forms import form_page, on_post, pressed, read_form, whole
from prunecv.web.rules import teacher


def _field_names(section: str) -> tuple[str, str]:
    """They follow from the name, so a section that is added meanwhile shifts no other's times."""
    return f"opens_{digest(section)[:10]}", f"due_{digest(section)[:10]}"


def _typed_times(names: Iterable[str]) -> dict[str, OwnTimes]:
    """The times of those sections that were on the form."""
    sent = {it: _field_names(it) for it in names if _field_names(it)[1] in request.form}
    fields: dict[str, Any] = {
        name: (WallTime | None, Field(default=None, title=f"Section {section}, {label}"))
        for section, both in sent.items()
        for name, label in zip(both, ("opens", "due"), strict=True)
    }
    typed = dict(read_timed_form(create_model("Times", **fields)))
    return {section: OwnTimes(typed[opens], typed[due]) for section, (opens, due) in sent.items()}


@blueprint.route(f"{ASSIGNMENT}/sections", methods=GET_AND_POST)
@allow(teacher)
def section_times(class_id: int, assignment_id: int) -> ResponseReturnValue:
    store = who.store()
    saved = class_pages.section_times(store, class_id).get(assignment_id, {})
    own = dict.fromkeys(class_pages.section_names(store, class_id), USUAL) | saved

    def act() -> str:
        typed = _typed_times(own)
        with edit_class() as edit:
            sections.set_times(edit, assignment_id, typed, anyway="anyway" in request.form)
            said = consequences.of_reopening(edit, assignment_id)
        flash(f"The sections’ times are saved.{said}")
        return url_for(".assignment")

    rows = [(name, times, *_field_names(name)) for name, times in own.items()]
    return form_page("assignments/sections.html", on_post(act), rows=rows)


@blueprint.route(f"{CLASS}/weights", methods=GET_AND_POST)
@allow(teacher)
def weights(class_id: int) -> ResponseReturnValue:
    page = class_pages.weights_page(who.store(), class_id)
    category_id = whole(request.values.get("category"))

    def act() -> str:
        with edit_class() as edit:
            if pressed() == "remove":
                categories.remove(edit, category_id or 0)
            elif pressed() == "place":
                sent = {row.id: request.form.get(f"place-{row.id}") for row, _ in page.placed}
                categories.place(edit, {at: whole(it) for at, it in sent.items() if it is not None})
            else:
                categories.save(edit, read_form(categories.Details), category_id)
        flash("The weights are saved. Running grades follow them at once.")
        return here()

    edited = next((each for each in page.categories if each.id == category_id), None)
    return form_page("classes/weights.html", on_post(act), edited=edited, **vars(page))


@blueprint.route(f"{CLASS}/term", methods=GET_AND_POST)
@allow(teacher)
def ready_made_term(class_id: int) -> ResponseReturnValue:
    weeks = ready_made.weeks()

    def act() -> str:
        first_day = read_form(ready_made.FirstDay).first_day
        with edit_class() as edit:
            ready_made.make(edit, weeks, first_day)
        flash(f"Made {len(weeks)} weeks of drafts. Look them over, and then publish them.")
        return url_for(".show")

    return form_page("classes/term.html", on_post(act), weeks=weeks)
