"""The classes' blueprint, its addresses, and the instructor's transaction."""

from contextlib import AbstractContextManager
from typing import Any, TypeVar
from urllib.parse import urlsplit

from flask import Blueprint, abort, current_app, g, request
from pydantic import BaseModel

from prunecv.classroom import assignment_pages, class_pages, windows
from prunecv.classroom.assistants import Sections
from prunecv.classroom.record import Edit, editing
from prunecv.classroom.release import Overview
from prunecv.store.database import Record
from prunecv.study.people import time_zones
from prunecv.web import who
from prunecv.web.forms import ID, read_form

Model = TypeVar("Model", bound=BaseModel)

blueprint = Blueprint("classes", __name__, url_prefix="/classes")

CLASS = f"/<{ID}:class_id>"
STUDENT = f"/students/<{ID}:student_id>"
ASSIGNMENT = f"{CLASS}/assignments/<{ID}:assignment_id>"
PROBLEM = f"{ASSIGNMENT}/problems/<{ID}:problem_id>"
GET_AND_POST = ["GET", "POST"]


@blueprint.url_defaults
def _stay_within(endpoint: str, values: dict[str, Any]) -> None:
    """Fills in a link's ids.

    A link names the class and assignment of the page that it is on, unless it says otherwise.
    """
    for name in ("class_id", "assignment_id"):
        current = (request.view_args or {}).get(name)
        if current and current_app.url_map.is_endpoint_expecting(endpoint, name):
            values.setdefault(name, current)


def here() -> str:
    return request.script_root + request.path


@blueprint.app_template_global()
def full_link(path: str) -> str:
    """An address to hand to someone else. `path` is from the app's root."""
    return (current_app.extensions["settings"].public_url or request.url_root).rstrip("/") + path


@blueprint.app_template_global()
def links_are_local() -> bool:
    """Whether `full_link` gives addresses that only the server's own computer can open."""
    return urlsplit(full_link("")).hostname in ("localhost", "127.0.0.1", "::1")


@blueprint.app_template_global()
def class_release() -> Overview:
    """How the release of this page's assignment stands."""
    return assignment_pages.release_overview(who.store(), g.assignment)


@blueprint.app_template_global()
def section_windows(assignment: Record) -> dict[str, windows.Window]:
    """The times of each section that has its own in this assignment."""
    return {name: windows.window(assignment, own) for name, own in _timed(assignment).items()}


@blueprint.app_template_global()
def class_window(assignment: Record) -> windows.Window:
    """From when its first section can work on it, until its last can no longer."""
    return windows.overall(assignment, _timed(assignment))


def _timed(assignment: Record) -> windows.BySection:
    if "section_times" not in g:
        g.section_times = class_pages.section_times(who.store(), g.klass.id)
    timed: windows.BySection = g.section_times.get(assignment.id, {})
    return timed


@blueprint.app_template_global()
def unadmitted() -> list[Record]:
    return class_pages.awaiting_admission(who.store(), g.klass.id) if g.teaches else []


@blueprint.app_template_global()
def own_sections() -> list[str]:
    """The sections that whoever is looking can choose between."""
    every = class_pages.section_names(who.store(), g.klass.id)
    return [name for name in every if g.sections is None or name in g.sections]


def shown_sections() -> Sections:
    """The section that the address asks for, or else all that whoever is looking may see."""
    allowed: Sections = g.sections
    if not (chosen := request.args.get("section")):
        return allowed
    return [chosen] if allowed is None or chosen in allowed else abort(404)


def only_instructors() -> None:
    """Refuses an assistant one action of a page that they may otherwise use."""
    if not g.teaches:
        abort(403)


def edit_class() -> AbstractContextManager[Edit]:
    return editing(who.store(), g.klass.id, g.me)


def read_timed_form(model: type[Model]) -> Model:
    """Reads a form that has dates and times.

    Times are in the zone that the form was shown in, even if the class's has changed since.
    """
    zone = request.form.get("in_zone", "")
    return read_form(model, {"zone": zone if zone in time_zones() else g.klass.time_zone})
