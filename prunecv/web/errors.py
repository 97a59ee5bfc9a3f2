"""Failed requests, as a page, as a notice within the page, or as JSON."""

from flask import Flask, Response, jsonify, make_response, render_template
from werkzeug.exceptions import HTTPException, NotFound

from prunecv.web.pages import is_htmx, wants_json

EXPLANATIONS = {
    400: ("That request was not understood", "Go back, reload the page and try again."),
    404: ("There is no such page", "The link may be mistyped or cut short."),
    405: ("That page cannot do that", "Go back and use the page’s own buttons."),
    413: ("That is too large", "A calculator takes up to 1 MB, and the lab up to 10 MB."),
    500: ("Something went wrong", "The fault is in prunecv, not in what you entered."),
}


def set_up(app: Flask) -> None:
    app.register_error_handler(HTTPException, _explain)


def _explain(error: HTTPException) -> Response:
    status = error.code or 500
    title, advice = EXPLANATIONS.get(status, (error.name, error.description or ""))
    if status == 404 and error.description != NotFound.description:
        advice = error.description or advice
    if wants_json():
        # To a script, input that is too large is one more kind of bad input.
        return make_response(jsonify(error=f"{title}. {advice}"), 422 if status == 413 else status)
    page = "errors/notice.html" if is_htmx() else "errors/page.html"
    response = make_response(render_template(page, title=title, advice=advice), status)
    response.headers.extend(pair for pair in error.get_headers() if pair[0] != "Content-Type")
    if is_htmx():
        response.headers.update({"HX-Retarget": "#failure", "HX-Reswap": "innerHTML"})
    return response
