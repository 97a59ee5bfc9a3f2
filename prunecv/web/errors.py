"""Failed requests, as a page, as a notice within the page, or as JSON."""

import logging

from flask import (
    Flask,
    Response,
    flash,
    jsonify,
    make_response,
    render_template,
    request,
    session,
    url_for,
)
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException, NotFound, ServiceUnavailable, UnprocessableEntity

from prunecv.parsing.errors import InputError
from prunecv.store.database import UNAVAILABLE
from prunecv.web import sizes
from prunecv.web.access import redirection
from prunecv.web.attempt import return_address, typed_parts
from prunecv.web.pages import is_htmx, wants_json

EXPLANATIONS = {
    400: ("That request was not understood", "Go back, reload the page and try again."),
    403: (
        "That page is not for this account",
        "Go back, or sign out under Account to use another.",
    ),
    404: ("There is no such page", "The link may be mistyped or cut short."),
    405: ("That page cannot do that", "Go back and use the page’s own buttons."),
    409: ("That was already sent", "It is not known how it ended. Go back and reload to see."),
    413: ("That is too large", ""),
    429: ("The server is busy", "Others’ large jobs are ahead of yours. Try again in a moment."),
    500: ("Something went wrong", "The fault is in prunecv, not in what you entered."),
    503: ("The database is out of reach", "Saved work is safe. Try again in a moment."),
}
NOT_SAVED = ("Not saved", "The server could not store that just now. Try again in a moment.")


def set_up(app: Flask) -> None:
    app.register_error_handler(HTTPException, _explain)
    app.register_error_handler(CSRFError, _out_of_date)
    app.register_error_handler(InputError, lambda error: _explain(UnprocessableEntity(str(error))))
    for kind in UNAVAILABLE:
        app.register_error_handler(kind, _unavailable)


def _out_of_date(error: CSRFError) -> Response:
    """Answers a form whose token is stale, as after signing in again in another tab.

    Answers come back on a fresh copy of the page.
    """
    if request.endpoint == "accounts.sign_out" and "account" not in session:
        return redirection(url_for("home.index"), "You are signed out.")
    if typed_parts(request.form) or (request.blueprint == "papers" and wants_json()):
        if not wants_json():
            flash(
                "That page was out of date, so your answers were not sent. Here they are again.",
                "problem",
            )
        return redirection(return_address(), "The page is out of date.")
    return _explain(error)


def _unavailable(error: Exception) -> Response:
    logging.getLogger("prunecv").error(
        "The database is unavailable: %s", getattr(error, "orig", error)
    )
    return _explain(ServiceUnavailable())


def _explain(error: HTTPException) -> Response:
    status = error.code or 500
    title, advice = EXPLANATIONS.get(status, (error.name, error.description or ""))
    again = {}
    if status == 503 and request.method == "POST":
        title, advice = NOT_SAVED
        if not (request.files or "password" in request.form):
            again = request.form.to_dict(flat=False)
    if status == 413:
        advice = sizes.allowed().advice
    if status == 422:
        title = "That could not be done"
    if status == 404 and error.description != NotFound.description:
        advice = error.description or advice
    if wants_json():
        # To a script, input that is too large is one more kind of bad input.
        return make_response(jsonify(error=f"{title}. {advice}"), 422 if status == 413 else status)
    page = "errors/notice.html" if is_htmx() else "errors/page.html"
    response = make_response(render_template(page, title=title, advice=advice, again=again), status)
    response.headers.extend(pair for pair in error.get_headers() if pair[0] != "Content-Type")
    if is_htmx():
        response.headers.update({"HX-Retarget": "#failure", "HX-Reswap": "innerHTML"})
    return response
