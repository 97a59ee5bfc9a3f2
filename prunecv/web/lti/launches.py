"""The addresses that a platform uses, and linking an older account to one that it made."""

from flask import Response, flash, g, jsonify, make_response, redirect, request, url_for
from flask.blueprints import BlueprintSetupState
from flask.typing import ResponseReturnValue

from prunecv.blocks.notation import counted
from prunecv.classroom import own_account
from prunecv.lti import arriving, identities, keys, launching
from prunecv.lti.arriving import Admission
from prunecv.lti.launching import Arrival
from prunecv.lti.refusals import UNPROVEN
from prunecv.web import accounts, who
from prunecv.web.access import allow, anyone
from prunecv.web.classroom.shared import full_link
from prunecv.web.forms import read_form
from prunecv.web.lti.shared import blueprint, page_for
from prunecv.web.rules import signed_in

_FRAMES = ("iframe", "frame", "embed", "object")
# By whether it is for an instructor.
_BROKEN = {
    False: "That link is not ready. Ask your instructor to open it once.",
    True: "That link names no assignment of this class. Edit it in your LMS, and pick one. If it "
    "was copied from someone else’s course, they can add you to their class as an instructor.",
}


@blueprint.record_once
def _exempt(state: BlueprintSetupState) -> None:
    """These two forms come from the platform. The launch's state and signature protect them."""
    for view in (login, launch):
        state.app.extensions["csrf"].exempt(view)


@blueprint.get("/keys")
@allow(anyone)
def public_keys() -> Response:
    return jsonify(keys.published(who.store()))


@blueprint.get("/register/<token>")
@allow(anyone)
def register(token: str) -> Response:
    from prunecv.lti import registering

    platform = registering.register(who.store(), token, full_link(""), request.args)
    return page_for(platform.sites, "lti/registered.html", platform=platform)


@blueprint.route("/login", methods=["GET", "POST"])
@allow(anyone)
def login() -> Response:
    """In a frame the browser may keep no cookie, so the launch starts in a window of its own."""
    fields = {name: text for name, text in request.values.items() if name in launching.LOGIN_FIELDS}
    if request.headers.get("Sec-Fetch-Dest") in _FRAMES:
        sites = launching.asking_platform(who.store(), fields).sites
        return page_for(sites, "lti/framed.html", fields=fields)
    started = launching.start(who.store(), fields, full_link("/lti/launch"))
    response = make_response(redirect(started.address), {"Cache-Control": "no-store"})
    response.set_cookie(
        started.cookie_name,
        started.cookie,
        max_age=launching.LIFETIME,
        path=url_for(".enter"),
        secure=request.is_secure,
        httponly=True,
        samesite="Lax",
    )
    return response


@blueprint.route("/launch", methods=["GET", "POST"])
@allow(anyone)
def launch() -> ResponseReturnValue:
    return redirect(url_for(".enter", ticket=launching.accept(who.store(), request.form)), 303)


@blueprint.get("/enter")
@allow(anyone)
def enter() -> Response:
    store, earlier = who.store(), who.account()
    arrival = launching.redeem(store, request.args.get("ticket", ""), request.cookies)
    entry = arriving.enter(store, arrival)
    onward = _destination(arrival, entry)
    if entry.is_new_account and arriving.may_have_another(store, entry, earlier):
        onward = url_for(".account", next=onward)
    if not (earlier and earlier.id == entry.person.id):
        onward = accounts.enter(identities.sign_in(store, entry.person), onward)
    response = make_response(redirect(onward, 303))
    response.delete_cookie(launching.cookie_name(arrival.state), path=url_for(".enter"))
    return response


def _destination(arrival: Arrival, entry: Admission) -> str:
    class_id, role = entry.class_id, entry.role
    if arrival.launch.is_picking:
        return url_for("classes.lms_pick", class_id=class_id, launch=arrival.state)
    if entry.is_unproven:
        flash(f"You are here as an assistant. {UNPROVEN}")
    if entry.copied:
        flash(
            f"This course was copied, so its class has {counted(entry.copied, 'new draft')}. "
            "Give each its times, and publish it."
        )
    if entry.is_broken:
        flash(_BROKEN[entry.teaches], "problem")
    elif entry.is_hidden:
        flash("That assignment is not open to you yet. Your instructor has to publish it.")
    elif entry.lesson:
        return url_for("lessons.show", slug=entry.lesson)
    elif entry.assignment_id and role == "student":
        return url_for("work.assignment", assignment_id=entry.assignment_id)
    elif entry.assignment_id:
        page = "classes.assignment" if entry.teaches else "classes.results"
        return url_for(page, class_id=class_id, assignment_id=entry.assignment_id)
    return url_for("classes.lms" if entry.is_new_class else "classes.show", class_id=class_id)


@blueprint.route("/account", methods=["GET", "POST"])
@allow(signed_in)
def account() -> ResponseReturnValue:
    store, onward = who.store(), accounts.next_page()
    if own_account.has_password(store, g.me):
        return redirect(onward, 303)

    def act() -> str:
        given = read_form(accounts.Credentials)
        token = identities.link(store, g.me, given.username, given.password, who.browser())
        flash("Your accounts are now one, and your LMS opens it.")
        return accounts.enter(token, onward)

    return accounts.limited_form("lti/account.html", act, onward=onward)
