"""Signing in and out, one-time links, joining a class, and the account's own page."""

import re

from flask import Blueprint, abort, flash, g, make_response, redirect, request, session, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field

from prunecv.classroom import accounts, passwords, roster
from prunecv.classroom.accounts import NewAccount, NewPassword
from prunecv.reading.errors import InputError
from prunecv.store import tables
from prunecv.store.database import find
from prunecv.study import people, personal
from prunecv.web import who
from prunecv.web.access import allow, anyone
from prunecv.web.forms import form_page, on_post, pressed, read_form
from prunecv.web.rules import signed_in

blueprint = Blueprint("accounts", __name__)

_LOCAL = re.compile(r"/(?![/\\])[!-~]*")


class _Credentials(BaseModel):
    username: str = Field(max_length=200)
    password: str = Field(max_length=200)


def _onward() -> str:
    wanted = request.args.get("next", "")
    return wanted if _LOCAL.fullmatch(wanted) else url_for("classes.index")


def _enter(token: str, onward: str) -> str:
    """Where to go once signed in. Computers get shared, so a visitor's progress is only offered."""
    if "account" in session:
        people.sign_out(who.store(), session["account"])
    session["account"], session.permanent = token, True
    session.pop("solved", None)
    return url_for(".adopt", next=onward) if who.visitor() else onward


@blueprint.route("/sign-in", methods=["GET", "POST"])
@allow(anyone)
def sign_in() -> ResponseReturnValue:
    def act() -> str:
        given = read_form(_Credentials)
        try:
            return _enter(
                accounts.sign_in_with(who.store(), given.username, given.password), _onward()
            )
        except passwords.TooManyTriesError as error:
            abort(make_response(form_page("accounts/sign_in.html", str(error))[0], 429))

    if request.method == "GET" and who.account():
        return redirect(_onward())
    return form_page("accounts/sign_in.html", on_post(act))


@blueprint.post("/sign-out")
@allow(anyone)
def sign_out() -> ResponseReturnValue:
    if "account" in session:
        people.sign_out(who.store(), session["account"])
    for key in session.keys() - {"visitor", "_permanent"}:
        del session[key]
    flash("You are signed out.")
    return redirect(_onward() if "next" in request.args else url_for("home.index"), 303)


@blueprint.route("/account/adopt", methods=["GET", "POST"])
@allow(signed_in)
def adopt() -> ResponseReturnValue:
    visitor = who.visitor()
    if visitor is None:
        return redirect(_onward(), 303)

    def act() -> str:
        personal.adopt(who.store(), visitor, g.me)
        del session["visitor"]
        flash("That progress is now in your account.")
        return _onward()

    return form_page("accounts/adopt.html", on_post(act), onward=_onward())


@blueprint.route("/account", methods=["GET", "POST"])
@allow(signed_in)
def own() -> ResponseReturnValue:
    def act() -> str:
        store, chosen = who.store(), None if pressed() == "delete" else read_form(NewPassword)
        try:
            passwords.check(store, g.me.username, request.form.get("current", "").strip()[:200])
        except passwords.TooManyTriesError:
            raise
        except InputError:
            raise InputError("That is not your current password.") from None
        if chosen is None:
            accounts.delete(store, g.me.id)
            session.pop("account")
            flash("Your account has been deleted.")
            return url_for("home.index")
        session["account"] = accounts.set_password(store, g.me.id, chosen)
        flash("Your password is changed, and your other sign-ins have ended.")
        return url_for(".own")

    return form_page("accounts/own.html", on_post(act))


@blueprint.route("/link/<token>", methods=["GET", "POST"])
@allow(anyone)
def link(token: str) -> ResponseReturnValue:
    store = who.store()
    with store.read() as connection:
        found = accounts.find_link(connection, token, store.now()) or abort(404, accounts.USED)
        account = found.person_id and find(connection, tables.people, id=found.person_id)

    def act() -> str:
        if account:
            signed = accounts.set_password(store, account.id, read_form(NewPassword), found)
        else:
            signed = accounts.become_instructor(store, found, read_form(NewAccount))
        return _enter(signed, url_for("classes.index"))

    return form_page("accounts/link.html", on_post(act), purpose=found.purpose, account=account)


@blueprint.get("/join")
@allow(anyone)
def by_code() -> ResponseReturnValue:
    problem = ""
    if code := request.args.get("code"):
        try:
            with who.store().read() as connection:
                klass, line = roster.invited(connection, code)
            return redirect(url_for(".join", code=line.claim_code if line else klass.join_code))
        except InputError as error:
            problem = str(error)
    return form_page("accounts/code.html", problem)


@blueprint.route("/join/<code>", methods=["GET", "POST"])
@allow(anyone)
def join(code: str) -> ResponseReturnValue:
    store, account = who.store(), who.account()
    with store.read() as connection:
        try:
            klass, line = roster.invited(connection, code)
        except InputError as error:
            abort(404, str(error))
        own = account and find(
            connection, tables.students, class_id=klass.id, person_id=account.id, removed=False
        )
    home = url_for("classes.show", class_id=klass.id)
    if own and not line:
        return redirect(home, 303)

    def act() -> str:
        _, token = roster.join(store, code, account or read_form(NewAccount))
        flash(f"You have joined {klass.title}.")
        return _enter(token, home) if token else home

    return form_page("accounts/join.html", on_post(act), klass=klass, line=line, account=account)
